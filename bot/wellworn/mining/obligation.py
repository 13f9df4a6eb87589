"""Whether a change sets off a duty, and what it then lacks. `check`, mining, audit and the backtest all ask here."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from posixpath import basename

from wellworn.model.duty import FEATURE, FIX, Change, Lack, Need, When
from wellworn.model.file_roles import TEST
from wellworn.model.shapes import PLACEHOLDER, filled, fitting, is_open, matcher, values_in

Existing = Callable[[str], Collection[str]]
"""The files of a shape that were there before the change."""

FIRST_WORD = re.compile(r"[^\W\d_]+")
TYPES = {**dict.fromkeys(("fixes", "fixed", "bugfix"), FIX), "feature": FEATURE, "adds": "add", "added": "add"}


def type_of(title: str) -> str:
    """Its first word: `fix` for "fix(api): …", "[Fix #12] …" and "Fixes a crash"."""
    word = found[0].lower() if (found := FIRST_WORD.search(title[:80])) else ""
    return TYPES.get(word, word)


def is_titled_for(when: When, change: Change) -> bool | None:
    """None if that matters, and the change has no title yet."""
    if not when.titled:
        return True
    return any(type_of(title) in when.titled for title in change.titles) if change.titles else None


def causes(when: When, change: Change) -> list[str]:
    """The changed files that set it off. A test beside the code is not the code, and a file that moved is not new."""
    takes_tests = not is_open(when.path) or TEST.search(when.path)
    moved = {basename(path) for path, action in change.files.items() if action == "delete"} if when.adds else ()
    return [
        path
        for path, action in change.files.items()
        if (action == "add" if when.adds else action != "delete")
        and values_in(when.path, path) is not None
        and (takes_tests or not TEST.search(path))
        and basename(path) not in moved
        and path not in change.inherited
        and not any(matcher(shape).fullmatch(path) for shape in when.excepting)
    ]


def asked(when: When, need: Need, change: Change, caused: Sequence[str], existing: Existing) -> dict[str, str]:
    """Each shape that the need asks of this change, with its first cause. An old file with no twin needs none."""
    if set(PLACEHOLDER.findall(need.path)).isdisjoint(PLACEHOLDER.findall(when.path)):
        return {need.path: caused[0]} if caused else {}
    shapes: dict[str, str] = {}
    for cause in caused:
        shape = filled(need.path, values_in(when.path, cause) or {})
        if change.files[cause] == "add" or set(existing(shape)) - {cause}:
            shapes.setdefault(shape, cause)
    return shapes


def unmet(need: Need, shapes: dict[str, str], change: Change, existing: Existing) -> Iterator[Lack]:
    for shape, cause in shapes.items():
        if need.every:
            if left := sorted(path for path in existing(shape) if path not in change.files):
                yield Lack(need, left[0] if len(left) == 1 else shape, cause, tuple(left))
        elif not _touches(change, shape, cause):
            known = set(existing(shape)) - {cause} if shape != need.path else ()
            yield Lack(need, next(iter(known)) if len(known) == 1 else shape, cause)


def for_its_type(needs: Sequence[Need], change: Change) -> list[Need]:
    """What is usual for any change may be a must for a fix."""
    types = set(map(type_of, change.titles))
    return [need if types.isdisjoint(need.always_for) else need._replace(usually=False) for need in needs]


def lacks(when: When, needs: Sequence[Need], change: Change, existing: Existing) -> list[Lack]:
    """Whatever its title is."""
    caused, needs = causes(when, change), for_its_type(needs, change)
    return [
        lack for need in needs for lack in unmet(need, asked(when, need, change, caused, existing), change, existing)
    ]


def _touches(change: Change, shape: str, cause: str) -> bool:
    if not is_open(shape):
        return shape in change.files
    return any(path != cause for path in fitting(shape, change.files))
