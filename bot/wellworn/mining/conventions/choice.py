"""Of the many rules that say much the same, keeps the best, and joins those of one trigger."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from posixpath import basename, splitext

from wellworn.mining.conventions.ledger import Changes, Ledger, newest, rows
from wellworn.mining.conventions.rule import Rule
from wellworn.mining.conventions.sense import TESTING, Facts, Kind, kind_of
from wellworn.mining.selection.worth import Worth
from wellworn.mining.thresholds import (
    EXPLAINED,
    LEAST_WORTH,
    MIN_WITNESSES,
    MOST_ABOUT_TESTS,
    RECENT,
    REST_SHARE,
    SECOND_HAND,
    TRIED_CHANGES,
)
from wellworn.model.duty import When
from wellworn.model.file_roles import BUILT
from wellworn.model.shapes import fixed_folder, unnamed


@dataclass(frozen=True, eq=False)
class Weighed:
    rule: Rule
    kind: Kind
    ledger: Ledger
    is_from_output: bool
    """Whether its trigger is generated, so that another rule may name the true cause."""
    always_for: tuple[str, ...] = ()
    """The types of change for which it nearly always holds, if it only usually does for all."""

    @cached_property
    def causes(self) -> set[str]:
        return self.ledger.files_of(self.rule.when.path)

    @cached_property
    def needed(self) -> set[str]:
        return self.ledger.files_of(self.rule.need.path)

    @cached_property
    def fired(self) -> Changes:
        return self.ledger.causing(self.rule.when)

    @cached_property
    def trigger(self) -> When:
        return self.rule.when._replace(path=unnamed(self.rule.when.path))

    @cached_property
    def changed(self) -> set[tuple[int, str]]:
        """The needed files of each of its latest changes."""
        latest = islice(rows(self.rule.tried), RECENT)
        return {(row, path) for row in latest for path in self.needed.intersection(self.ledger.changes[row].files)}

    @cached_property
    def worth(self) -> float:
        rule, ledger = self.rule, self.ledger
        others = ledger.span_of(rule.tried) & ~ledger.causing(rule.when._replace(adds=False, titled=()))
        anyway = (
            0.0 if rule.is_bound else (ledger.touching[rule.need.path] & others).bit_count() / (others.bit_count() + 1)
        )
        sure = rule.sure * max(0.0, rule.sure - anyway) * (SECOND_HAND if self.is_from_output or self._is_built else 1)
        return Worth(sure, self.kind.value, ledger.weight(ledger.together(rule.when, rule.need.path))).value

    @property
    def _is_built(self) -> bool:
        return self.kind is Kind.TWIN and bool(BUILT.search(self.rule.when.path))

    @property
    def is_from_source(self) -> bool:
        """Whether it needs a file of its trigger's name that looks made from it, like `page.html` from `page.md`."""
        cause, need = splitext(self.rule.when.path), splitext(self.rule.need.path)
        return cause[0] == need[0] and bool(BUILT.search(need[1])) and not BUILT.search(cause[1])

    @property
    def order(self) -> tuple[object, ...]:
        """Of equals, the most exact."""
        when, need = self.rule.when, self.rule.need
        exactness = 1 - 0.01 * math.log(len(self.needed) or 1) * (not self.rule.is_bound and not need.every)
        exactness -= 0.01 * math.log(len(self.causes) or 1)
        return -round(self.worth * exactness, 3), f"{when.path} {need.path}".count("**"), when, need


def weigh(rules: Sequence[Rule], ledger: Ledger, facts: Facts) -> list[Weighed]:
    """Those that make sense and are as exact as they can be, best first."""
    kinds = ((rule, kind_of(rule, ledger, facts)) for rule in rules)
    weighed = [
        Weighed(rule, kind, ledger, unnamed(rule.when.path) in facts.mostly_outputs) for rule, kind in kinds if kind
    ]
    sensible = list(_with_titles(weighed))
    like_need: dict[tuple[str, bool], list[Weighed]] = defaultdict(list)
    outputs: dict[When, list[Weighed]] = defaultdict(list)
    for one in sensible:
        like_need[unnamed(basename(one.rule.need.path)), one.rule.need.every].append(one)
        outputs[one.trigger] += [one] * (one.kind is Kind.GENERATED)
    replaced = [one for one in sensible if one.rule.replaces]
    exact = (
        one
        for others in like_need.values()
        for one in others
        if not _is_too_wide(one, others) and not _has_moved(one, replaced)
        if one.kind is not Kind.GENERATED or not _is_a_small_part(one, outputs[one.trigger])
    )
    return sorted(exact, key=lambda one: one.order)


def choose(sensible: Sequence[Weighed]) -> list[Weighed]:
    chosen: list[Weighed] = []
    for one in sensible:
        if one.worth >= LEAST_WORTH and not _is_explained(one, chosen):
            others = [other for other in chosen if not _is_a_special_case(other, one)]
            if one.kind not in TESTING or sum(other.kind in TESTING for other in others) < MOST_ABOUT_TESTS:
                chosen = [*others, one]
    return chosen


def _is_a_special_case(one: Weighed, wider: Weighed) -> bool:
    return one.kind is wider.kind and one.needed <= wider.needed and not one.fired & ~wider.fired


def _is_too_wide(one: Weighed, like_need: list[Weighed]) -> bool:
    """Whether a part of its trigger accounts for most changes that keep it, and the rest do not bear it out."""
    kept, touched = one.rule.kept, one.ledger.touched(one.rule.need.path)
    for other in like_need:
        if 2 * (other.fired & kept).bit_count() > kept.bit_count() and _is_a_part(other, one):
            rest = newest(one.fired & ~other.fired, TRIED_CHANGES)
            if (rest & touched).bit_count() < max(MIN_WITNESSES, REST_SHARE * rest.bit_count()):
                return True
    return False


def _is_a_part(one: Weighed, whole: Weighed) -> bool:
    """A folder inside its trigger, or only the new files."""
    ours, theirs = one.rule.when, whole.rule.when
    if (
        bool(ours.titled) != bool(theirs.titled)
        or ours.adds < theirs.adds
        or (one.kind is Kind.GENERATED and ours.adds > theirs.adds)
    ):
        return False
    is_deeper = len(fixed_folder(ours.path)) > len(fixed_folder(theirs.path))
    return (is_deeper or ours.adds > theirs.adds) and one.causes <= whole.causes and one.needed <= whole.needed


def _is_a_small_part(one: Weighed, outputs: list[Weighed]) -> bool:
    """One command writes a whole folder. Its files are named only where they are most of what changes in it."""
    depth = len(fixed_folder(one.rule.need.path))
    return any(
        len(one.changed) < EXPLAINED * len(other.changed)
        or (one.changed == other.changed and len(fixed_folder(other.rule.need.path)) > depth)
        for other in outputs
        if one.changed <= other.changed and other.rule.share >= one.rule.share
    )


def _has_moved(one: Weighed, replaced: list[Weighed]) -> bool:
    """A rarer trigger may not have come up since."""
    return any(
        other.rule.replaces == one.rule.need.path and not other.causes.isdisjoint(one.causes) for other in replaced
    )


def _with_titles(rules: list[Weighed]) -> Iterator[Weighed]:
    """A rule is narrowed by title only if it does not hold without. If it does, titles may make it a warning."""
    titled = {(one.rule.when._replace(titled=()), one.rule.need): one for one in rules if one.rule.when.titled}
    for one in rules:
        if not one.rule.when.titled:
            narrow = titled.pop((one.rule.when, one.rule.need), None)
            is_surer = narrow and narrow.rule.always_holds and not one.rule.always_holds
            yield replace(one, always_for=narrow.rule.when.titled) if narrow and is_surer else one
    yield from titled.values()


def _is_explained(one: Weighed, better: list[Weighed]) -> bool:
    """Whether better rules ask for its files in the same changes, or its trigger is only what they ask for."""
    explained = 0
    for other in better:
        if not other.fired & one.rule.kept:
            continue
        is_sharper = other.kind in TESTING and one.kind not in TESTING
        are_tests = other.kind in TESTING and one.kind in TESTING
        asks_the_same = are_tests or (not is_sharper and not other.needed.isdisjoint(one.needed))
        is_echo = not is_sharper and one.causes <= other.needed and not one.rule.when.adds
        is_reverse = not other.causes.isdisjoint(one.needed) and (
            other.rule.when.adds or not other.needed.isdisjoint(one.causes)
        )
        if asks_the_same or is_reverse or (is_echo and one.kind is not Kind.GENERATED):
            explained |= other.fired
    return (explained & one.rule.kept).bit_count() >= EXPLAINED * one.rule.kept.bit_count()
