"""What repeats or contradicts a convention. Paths decide, and never the nearness of words."""

from wellworn.entries.duties import duties_of
from wellworn.model.duty import Duty, Need, When
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import PLACEHOLDER, covers, unnamed


def duties(pattern: Pattern) -> list[Duty]:
    return duties_of(pattern.id, pattern.title, pattern.markdown)


def checks_all_of(entry: Pattern, convention: Pattern) -> bool:
    """Whether `check` would ask for nothing more with the convention than it does with the entry alone."""
    theirs = duties(entry)
    asked = [(duty.when, need) for duty in duties(convention) for need in duty.needs]
    return bool(asked) and all(any(_asks(duty, when, need) for duty in theirs) for when, need in asked)


def _asks(duty: Duty, when: When, need: Need) -> bool:
    own = duty.when
    is_titled = not own.titled or (bool(when.titled) and set(when.titled) <= set(own.titled))
    is_excepted = any(covers(shape, when.path) for shape in own.excepting)
    if not covers(own.path, when.path) or own.adds > when.adds or not is_titled or is_excepted:
        return False
    # A rule that only usually holds may always hold for a narrower trigger.
    is_narrower = (unnamed(own.path), own.adds, own.titled) != (unnamed(when.path), when.adds, when.titled)
    return any(
        (covers(other.path, need.path) and other.every if need.every else covers(need.path, other.path))
        and _is_bound(own, other) >= _is_bound(when, need)
        and not (is_narrower and other.usually > need.usually)
        for other in duty.needs
    )


def _is_bound(when: When, need: Need) -> bool:
    return not set(PLACEHOLDER.findall(when.path)).isdisjoint(PLACEHOLDER.findall(need.path))
