"""Conventions that name the same command."""

from collections.abc import Sequence

from wellworn.model.duty import When
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import covers

SAME_COMMAND = "a better convention names the same command for these files"


def with_each_command_once(patterns: Sequence[Pattern]) -> list[Pattern]:
    """Whoever runs it for the wider trigger has made the narrower one's files too."""
    ready = [one for one in patterns if one.is_convention and not (one.aside or one.lacks) and _command_of(one)]
    said: list[Pattern] = []
    for one in ready:
        others = (other for other in ready if other is not one and other not in said)
        said += [one] * any(_says_it_too(other, one) for other in others)
    return [one.but(aside=SAME_COMMAND) if one in said else one for one in patterns]


def _command_of(convention: Pattern) -> str | None:
    commands = {step.made_with if step.generated else None for step in convention.steps}
    return commands.pop() if len(commands) == 1 else None


def _says_it_too(wider: Pattern, one: Pattern) -> bool:
    theirs = [when for when in wider.trigger.whens if not (when.excepting or when.titled)]

    def is_within(when: When) -> bool:
        return any(covers(own.path, when.path) and own.adds <= when.adds for own in theirs)

    return _command_of(wider) == _command_of(one) and all(map(is_within, one.trigger.whens))
