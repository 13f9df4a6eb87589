"""Finds where one person wrote the same lines twice, or came back to rework their own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from wellworn.cases.diffs import parse_diff
from wellworn.model.case import Case

SOON_AFTER = timedelta(days=7)
FEWEST_LINES = 5
"""Fewer could be a recipe that the person followed twice, and one maintainer's repeated work must count."""
SHARE = 0.5
"""Of the larger change, so that a sweeping one does not tie together all the small ones that it touches."""
SHORTEST_LINE = 12


class _Written(NamedTuple):
    case: Case
    time: datetime
    lines: int


def overlaps(cases: Iterable[Case]) -> Iterator[tuple[Case, Case]]:
    """Pairs of one actor's cases, the earlier first. Two commits are never one: each of them landed."""
    long_enough = (case for case in cases if case.actor and (case.diff or "").count("\n") > FEWEST_LINES)
    dated = sorted(((case.time, case) for case in long_enough if case.time), key=lambda pair: pair[0])
    written: list[_Written] = []
    last_writer: dict[str | None, dict[int, int]] = defaultdict(dict)
    for time, case in dated:
        (added, removed), writers = _lines(case.diff or ""), last_writer[case.actor]
        for number, shared in Counter(writers[line] for line in added | removed if line in writers).items():
            earlier = written[number]
            is_much = shared >= max(FEWEST_LINES, SHARE * earlier.lines, SHARE * len(added))
            if is_much and time - earlier.time <= SOON_AFTER and {case.origin, earlier.case.origin} != {"history"}:
                yield earlier.case, case
        writers.update(dict.fromkeys(added, len(written)))
        written.append(_Written(case, time, len(added)))


def _lines(diff: str) -> tuple[set[int], set[int]]:
    """The added and the removed, each with its file. They are hashed, since all of a store's are held at once."""
    added: set[int] = set()
    removed: set[int] = set()
    for file in parse_diff(diff):
        for found, lines in ((added, file.added), (removed, file.removed)):
            found.update(hash((file.path, line)) for line in map(str.strip, lines) if len(line) >= SHORTEST_LINE)
    return added, removed
