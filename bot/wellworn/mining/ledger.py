"""Which changes touched which shapes. A set of changes is a number, with the lowest bit for the newest."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property, reduce
from itertools import chain
from operator import or_
from posixpath import basename, dirname
from statistics import median_low

from wellworn.cases.independence import recency
from wellworn.mining.obligation import Existing, causes, type_of
from wellworn.mining.path_shapes import shapes_of
from wellworn.mining.thresholds import HALF_LIFE_DAYS, MOST_OF_A_MERGE, MOST_OF_A_RUN, SWEEP, TRIED_CHANGES
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.model.duty import Change, When
from wellworn.model.file_roles import TEST
from wellworn.model.shapes import PLACEHOLDER, is_open, unnamed
from wellworn.model.tree import FileTree, spread
from wellworn.text.conditions import as_shape

MAX_FILES = 1000
Changes = int


def rows(changes: Changes) -> Iterator[int]:
    """Newest first."""
    while changes:
        lowest = changes & -changes
        yield lowest.bit_length() - 1
        changes ^= lowest


def newest(changes: Changes, count: int) -> Changes:
    rest = changes
    for _ in range(min(count, changes.bit_count())):
        rest &= rest - 1
    return changes ^ rest


class Ledger:
    def __init__(
        self,
        cases: Sequence[Case],
        tree: FileTree,
        arrivals: Mapping[str, str] | None = None,
        *,
        with_sweeps: bool = False,
    ) -> None:
        self.arrivals = arrivals or {}
        """For a change from a long-lived branch, the merge that brought it."""
        everything = sorted(cases, key=recency, reverse=True)
        self.tree, self.cases = tree, [case for case in everything if with_sweeps or not _is_sweep(case)]
        self.changes = [case.change for case in self.cases]
        self.all: Changes = (1 << len(self.cases)) - 1
        self.touching: dict[str, Changes] = defaultdict(int)
        self.files: dict[str, set[str]] = defaultdict(set)
        """The paths of each shape that were changed."""
        self._causing: dict[tuple[str, bool], Changes] = defaultdict(int)
        self._typed: dict[str, Changes] = defaultdict(int)
        self._born = _births(everything, {case.id for case in self.cases})
        self._since: dict[str, Changes] = {}
        self._distinct: dict[str, list[str]] = {}
        self._shapes_in: dict[int, Counter[str]] = {}
        self._causes: dict[tuple[str, bool, int], list[str]] = {}
        self._samples: dict[str, list[str]] = {}
        self._enter()
        self._entered = [When(*key) for key in self._causing]

    def _enter(self) -> None:
        by_path: dict[str, dict[str, Changes]] = defaultdict(lambda: {"add": 0, "modify": 0, "delete": 0})
        for row, (case, change) in enumerate(zip(self.cases, self.changes, strict=True)):
            self._typed[type_of(case.task)] |= 1 << row
            moved = {basename(path) for path, action in change.files.items() if action == "delete"}
            for path, action in change.files.items():
                by_path[path]["modify" if action == "add" and basename(path) in moved else action] |= 1 << row
        # An entry could not name any other path so that it is read back.
        by_path = {path: did for path, did in by_path.items() if as_shape(path) == path and not is_open(path)}
        self._changed = FileTree(by_path.keys())
        for path, did in by_path.items():
            added, changed, is_test = did["add"], did["add"] | did["modify"], TEST.search(path)
            for shape in shapes_of(path):
                self.touching[shape] |= changed | did["delete"]
                self.files[shape].add(path)
                if not is_test or TEST.search(shape):
                    self._causing[shape, False] |= changed
                    self._causing[shape, True] |= added

    def triggers(self, fewest: int) -> list[When]:
        """Those that this many changes set off."""
        often = [when for when in self._entered if self._causing[when.path, when.adds].bit_count() >= fewest]
        return sorted(when for when in often if when.path in self._shapes_of(min(self.files[when.path])))

    def shapes_in(self, row: int) -> Counter[str]:
        """How many files of each shape a change has."""
        if row not in self._shapes_in:
            self._shapes_in[row] = Counter(chain.from_iterable(map(self._shapes_of, self.changes[row].files)))
        return self._shapes_in[row]

    def _shapes_of(self, path: str) -> list[str]:
        """Of several that have stood for the same files, only the most exact."""
        if path not in self._changed.files:
            return []
        if path not in self._distinct:
            by_files = {(len(self.files[shape]), self.touching[shape]): shape for shape in reversed(shapes_of(path))}
            self._distinct[path] = list(by_files.values())
        return self._distinct[path]

    def files_of(self, shape: str) -> set[str]:
        """Those that were changed."""
        if (bare := unnamed(shape)) not in self.files:
            self.files[bare] = set(self._changed.matching(bare))
        return self.files[bare]

    def changes_of(self, ids: Iterable[str]) -> Changes:
        wanted = set(ids)
        return sum(1 << row for row, case in enumerate(self.cases) if case.id in wanted)

    def span_of(self, changes: Changes) -> Changes:
        """All changes back to the oldest of these."""
        return (1 << changes.bit_length()) - 1

    def is_alive(self, changes: Changes) -> bool:
        """Whether one is from the last two years."""
        return bool(changes & self._ages[1][0])

    def spans_weeks(self, changes: Changes, fewest: int) -> bool:
        """Whether they fall in this many weeks, or more."""
        weeks = set[int]()
        for row in rows(changes):
            weeks.add(_week(self.cases[row]))
            if len(weeks) >= fewest:
                break
        return len(weeks) >= fewest

    def weight(self, changes: Changes) -> float:
        """How many they are, with older ones counting for less."""
        return sum((changes & younger).bit_count() * share for younger, share in self._ages)

    @cached_property
    def today(self) -> datetime:
        """The middle one of the newest few, since one wrong clock must not make all the rest look old."""
        return median_low([case.time or LONG_AGO for case in self.cases[:5]] or [LONG_AGO])

    @cached_property
    def _ages(self) -> list[tuple[Changes, float]]:
        """Each is the changes of less than so many half-lives. A change is in all from its own on, and they add up."""
        days = [(self.today - (case.time or LONG_AGO)).days for case in self.cases]
        return [
            ((1 << bisect_left(days, lives * HALF_LIFE_DAYS / 2)) - 1, 0.3 * 0.7 ** (lives - 1))
            for lives in range(1, 13)
        ]

    def causing(self, when: When) -> Changes:
        """The changes that set it off."""
        key = when.path if len(set(names := PLACEHOLDER.findall(when.path))) < len(names) else unnamed(when.path)
        if (key, when.adds) not in self._causing:
            near = rows(self.touched(when.path))
            self._causing[key, when.adds] = sum(1 << row for row in near if self.causes(when, row))
        changes = self._causing[key, when.adds]
        return changes & sum(self._typed.get(word, 0) for word in when.titled) if when.titled else changes

    def to_try(self, changes: Changes) -> Changes:
        """The newest, but only a few of one author's day or one merge, so that a burst does not hide all else."""
        chosen, runs = 0, Counter[object]()
        for row in rows(changes):
            runs[run := self._runs[row]] += 1
            merge = self.arrivals.get(self.cases[row].id)
            runs[merge] += runs[run] <= MOST_OF_A_RUN
            if runs[run] <= MOST_OF_A_RUN and (merge is None or runs[merge] <= MOST_OF_A_MERGE):
                chosen |= 1 << row
                if chosen.bit_count() == TRIED_CHANGES:
                    break
        return chosen

    @cached_property
    def _runs(self) -> list[object]:
        return [case.pull_request or (case.actor, (case.time or LONG_AGO).date()) for case in self.cases]

    def together(self, when: When, shape: str) -> Changes:
        """Those that set it off and touched the shape."""
        return self.causing(when) & self.touched(shape)

    def touched(self, shape: str) -> Changes:
        if (bare := unnamed(shape)) not in self.touching:
            self.touching[bare] = reduce(or_, (self.touching[path] for path in self.files_of(bare)), 0)
        return self.touching[bare]

    def causes(self, when: When, row: int) -> list[str]:
        if (key := (when.path, when.adds, row)) not in self._causes:
            files, own = self.changes[row].files, self.files_of(when.path)
            near = {path: action for path, action in files.items() if path in own or action == "delete"}
            self._causes[key] = causes(when, Change(near))
        return self._causes[key]

    def exists(self, shape: str) -> bool:
        """Whether one of its changed files is still there."""
        return any(path in self.tree.files for path in self.files_of(shape))

    def sample(self, shape: str) -> list[str]:
        """A few of its files that were changed and still exist."""
        if shape not in self._samples:
            self._samples[shape] = spread(path for path in self.files_of(shape) if path in self.tree.files)
        return self._samples[shape]

    @cached_property
    def length(self) -> int:
        """In weeks with a change."""
        return len(set(map(_week, self.cases)))

    def since_birth(self, shape: str) -> Changes:
        """The changes that could have touched a file of this shape."""
        if shape not in self._since:
            births = [self._born.get(path, len(self.cases)) for path in self.files.get(shape, ())]
            self._since[shape] = (1 << max(births, default=len(self.cases))) - 1
        return self._since[shape]

    def before(self, row: int) -> Existing:
        """Of today's files, those that were there before this change."""
        return lambda shape: [path for path in self.tree.matching(shape) if self._born.get(path, row + 2) > row + 1]


def _week(case: Case) -> int:
    return (case.time or LONG_AGO).toordinal() // 7


def _is_sweep(case: Case) -> bool:
    """A reformatting or a move touches everything, and shows no convention. Many files of one set are no sweep."""
    if len(case.files) <= SWEEP:
        return False
    places = (len({part(file.path) for file in case.files}) for part in (dirname, basename))
    return len(case.files) > MAX_FILES or min(places) > SWEEP


def _births(everything: Sequence[Case], entered: set[str]) -> dict[str, int]:
    """For each file whose oldest known change created it, how many entered changes are no older than that one."""
    born, count = {}, 0
    for case in everything:
        count += case.id in entered
        for file in case.files:
            if file.action == "add":
                born[file.path] = count
            else:
                born.pop(file.path, None)
    return born
