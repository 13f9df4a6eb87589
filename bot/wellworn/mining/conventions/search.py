"""Finds the rules that history bears out, whether or not their trigger is the cause."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from posixpath import basename, splitext

from wellworn.mining.conventions.rule import Rule, tried_out
from wellworn.mining.conventions.sense import may_be_a_cause
from wellworn.mining.ledger import Changes, Ledger, newest, rows
from wellworn.mining.path_shapes import NAME, is_plain, named, siblings_of, twins_of
from wellworn.mining.thresholds import (
    CROWD,
    FEWEST_CHANGES,
    LATEST_CHANGES,
    MIN_WITNESSES,
    MOST_WITH_ONE_VALUE,
    TRIED_CHANGES,
    USUALLY,
)
from wellworn.model.duty import FEATURE, FIX, Need, When
from wellworn.model.file_roles import FRAGMENT, SOURCE_LOCALE, TEST
from wellworn.model.shapes import ANY_DEPTH, is_open, values_in

FOR_USERS = (FIX, FEATURE, "add", "perf", "breaking")
"""Types of change that users notice."""
RARELY = 1 - USUALLY.share
MOST_CAUSES, MOST_TWINS = 3, 12


def search(ledger: Ledger) -> Iterator[Rule]:
    for when in _triggers(ledger):
        yield from _Search(when, ledger).rules()


def _triggers(ledger: Ledger) -> Iterator[When]:
    for when in ledger.triggers(FEWEST_CHANGES):
        path, files = when.path, ledger.files[when.path]
        is_vague = path.endswith(ANY_DEPTH) or (is_open(path) and len(files) < MIN_WITNESSES)
        if is_vague or not may_be_a_cause(path) or not ledger.is_alive(ledger.causing(when)) or not ledger.exists(path):
            continue
        yield when
        if is_open(path) and not when.adds and not TEST.search(path):
            counts = {word: ledger.causing(when._replace(titled=(word,))).bit_count() for word in FOR_USERS}
            if sum(counts.values()) >= TRIED_CHANGES // 2:
                yield when._replace(titled=tuple(word for word, count in counts.items() if count >= MIN_WITNESSES))


class _Search:
    """For one trigger. A rule must hold in most of its latest changes, so those show all that is worth trying."""

    def __init__(self, when: When, ledger: Ledger) -> None:
        self.when, self.ledger, self.changes = when, ledger, ledger.causing(when)

    @cached_property
    def tried(self) -> Changes:
        return self.ledger.to_try(self.changes)

    @cached_property
    def latest(self) -> list[int]:
        return list(islice(rows(self.tried), LATEST_CHANGES))

    def rules(self) -> Iterator[Rule]:
        path = self.when.path
        if is_open(path) and not self._really_varies():
            return
        if is_open(path) and not self.when.titled and is_plain(path):
            yield from self._twins()
        if TEST.search(path) or (not is_open(path) and self._is_in_a_crowd(path) and not SOURCE_LOCALE.search(path)):
            return
        for shape in _in_most(self.ledger.shapes_in(row) for row in self.latest):
            if shape != path and (rule := self._companion(shape)):
                yield rule
                if not self.when.titled and self._is_whole_set(shape):
                    yield from self._if_holding(tried_out(self.when, Need(shape, every=True), self.ledger, rule.tried))

    def _really_varies(self) -> bool:
        """A folder in which one file gets nearly all the changes stands for that file."""
        busiest = (
            self.ledger.touching[path]
            for row in self.latest
            for path in self.ledger.causes(self.when, row)[:MOST_CAUSES]
        )
        return self.when.adds or all(_share(changes, self.tried) <= MOST_WITH_ONE_VALUE for changes in busiest)

    def _companion(self, shape: str) -> Rule | None:
        """A change from before the file existed does not count against it."""
        kept, born = self.tried & self.ledger.touching[shape], self.tried & self.ledger.since_birth(shape)
        if kept.bit_count() < USUALLY.share * born.bit_count() and not self.when.adds:
            return None
        is_fragment = FRAGMENT.search(shape)
        tried = self.tried if is_fragment else born
        rule = Rule(self.when, Need(shape), tried, tried & kept)
        found = next(self._if_holding(rule), None)
        if is_open(shape):
            return found if found and (is_fragment or len(self.ledger.sample(shape)) > 1) else None
        found = found or self._moved(Rule(self.when, rule.need, self.tried, rule.kept))
        return found if found and shape in self.ledger.tree.files and not self._is_in_a_crowd(shape) else None

    def _twins(self) -> Iterator[Rule]:
        """A twin at any depth is tried only if there is no more exact one."""
        when, exact = self.when._replace(path=named(self.when.path)), set[str]()
        shapes = _in_most(self._twins_in(when, row) for row in self.latest)
        for shape in sorted(shapes, key=lambda shape: (ANY_DEPTH in shape, -len(shape))):
            if (file := basename(shape)) in exact and ANY_DEPTH in shape:
                continue
            if NAME in shape and len(self._names) < MIN_WITNESSES:
                continue
            rule = tried_out(when, Need(shape), self.ledger, self.tried)
            if found := next(self._if_holding(rule), None) or self._moved(rule):
                exact.add(file)
                yield found

    @cached_property
    def _names(self) -> set[str]:
        return {basename(path) for row in rows(self.tried) for path in self.ledger.causes(self.when, row)[:1]}

    def _twins_in(self, when: When, row: int) -> set[str]:
        """A test is the cause only of what is expected of it, which lies beside it."""
        change, found = self.ledger.changes[row], set[str]()
        for cause in self.ledger.causes(self.when, row)[:MOST_CAUSES]:
            values = values_in(when.path, cause) or {}
            near = [path for path in change.files if path != cause and any(name in path for name in values.values())]
            if TEST.search(when.path):
                near = [path for path in near if path.startswith(f"{splitext(cause)[0]}.")]
                found.update(f"{splitext(when.path)[0]}{path.removeprefix(splitext(cause)[0])}" for path in near)
            else:
                found.update(shape for path in near[:MOST_TWINS] for shape in twins_of(path, values))
        return found

    def _moved(self, rule: Rule) -> Rule | None:
        """The rule since it took over, if the changes before that all edited a file which those since leave alone."""
        if not self.when.adds:
            return None
        missed = rule.tried ^ rule.kept
        since = rule.tried & ((missed & -missed) - 1)
        before = newest(rule.tried ^ since, 2 * LATEST_CHANGES)
        if (
            since.bit_count() < MIN_WITNESSES
            or before.bit_count() < FEWEST_CHANGES
            or _share(rule.kept, before) > RARELY
        ):
            return None
        for path in _in_most(self.ledger.changes[row].files for row in islice(rows(before), LATEST_CHANGES)):
            touching = self.ledger.touching[path]
            if _share(touching, before) >= USUALLY.share and _share(touching, since) <= RARELY:
                return Rule(rule.when, rule.need, since, since, replaces=path)
        return None

    def _if_holding(self, rule: Rule) -> Iterator[Rule]:
        if rule.kept.bit_count() >= FEWEST_CHANGES and rule.holds:
            yield rule

    def _typical_count(self, shape: str) -> int:
        return sorted(self.ledger.shapes_in(row)[shape] for row in self.latest)[len(self.latest) // 2]

    def _is_in_a_crowd(self, path: str) -> bool:
        return any(self._typical_count(shape) >= CROWD and self._is_whole_set(shape) for shape in siblings_of(path))

    def _is_whole_set(self, shape: str) -> bool:
        if ANY_DEPTH in shape or (count := self._typical_count(shape)) <= MIN_WITNESSES:
            return False
        return 2 * count > len(self.ledger.tree.matching(shape))


def _in_most(latest: Iterable[Collection[str]]) -> list[str]:
    return sorted(shape for shape, count in Counter(chain(*latest)).items() if 2 * count > LATEST_CHANGES)


def _share(part: Changes, whole: Changes) -> float:
    return (part & whole).bit_count() / whole.bit_count()
