"""What repeats or contradicts a convention. Paths decide, and never the nearness of words."""

import re
from collections.abc import Iterable, Sequence
from posixpath import basename, splitext

from wellworn.entries.duties import duties_of
from wellworn.gates.passages import Passage
from wellworn.model.duty import Duty, Need, When
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import PLACEHOLDER, covers, fixed_folder, is_open, unnamed
from wellworn.text.conditions import as_shape
from wellworn.text.mentions import Mention, includes, mentions

MAX_STATEMENT = 600
"""A longer passage may name a convention's files for any reason."""
ASKS = re.compile(
    r"\b(?:must|should|needs?|requires?|always|remember|after|when(?:ever)?|then|if|every|each|also|sync|regenerate)\b",
    re.IGNORECASE,
)
REGENERATES = re.compile(r"\b(?:re-?)?generate\b", re.IGNORECASE)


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


def stated_in(convention: Pattern, written: Iterable[Passage]) -> Passage | None:
    """The shortest passage that asks for something, and names the trigger and most of what it needs."""
    short = (one for one in written if not one.entry and len(one.text) <= MAX_STATEMENT and ASKS.search(one.text))
    own = duties(convention)
    found = (one for one in short if any(_states(mentions(one.text), one.text, duty) for duty in own))
    return min(found, key=lambda one: len(one.text), default=None)


def _states(named: Sequence[Mention], text: str, duty: Duty) -> bool:
    wanted = [one for one in named if not one.ruled_out]
    said = [need for need in duty.needs if any(_names(one, need.path) or _runs(one, need) for one in wanted)]
    says_to_regenerate = all(need.generated for need in duty.needs) and REGENERATES.search(text)
    if 2 * len(said) <= len(duty.needs) and not says_to_regenerate:
        return False
    others = [one for one in wanted if not any(_names(one, need.path) for need in said)]
    suffix = splitext(duty.when.path)[1] if is_open(duty.when.path) else ""
    is_by_suffix = bool(suffix) and re.search(rf"(?<![\w/*]){re.escape(suffix)}\b|`\*{re.escape(suffix)}`", text)
    return bool(is_by_suffix) or any(_names(one, duty.when.path) for one in others)


def _names(one: Mention, shape: str) -> bool:
    if one.text.rstrip("/") == fixed_folder(shape) and is_open(shape):
        return True
    if not one.is_path or not (theirs := as_shape(one.text)):
        return False
    return covers(shape, theirs) or ("*" not in one.text and one.text == basename(shape))


def _runs(one: Mention, need: Need) -> bool:
    commands = (need.made_with or "").split(" && ")
    return one.is_code and includes(one.text, commands[-1])
