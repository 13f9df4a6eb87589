"""Of the many rules that say much the same, keeps the best, and joins those of one trigger."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import splitext

from wellworn.mining.conventions.ledger import Changes, Ledger
from wellworn.mining.conventions.rule import Rule
from wellworn.mining.conventions.sense import Kind, kind_of
from wellworn.mining.selection.worth import Worth
from wellworn.mining.thresholds import EXPLAINED, LEAST_WORTH, NEARLY_ALL, SECOND_HAND, TITLES_COVER
from wellworn.model.file_roles import BUILT
from wellworn.model.shapes import unnamed


@dataclass(frozen=True, eq=False)
class Weighed:
    rule: Rule
    kind: Kind
    ledger: Ledger
    is_from_output: bool
    """Whether its trigger is generated, so that another rule may name the true cause."""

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


def weigh(rules: Sequence[Rule], ledger: Ledger, is_generated: Callable[[str], bool]) -> list[Weighed]:
    """Those that make sense and are as exact as they can be, best first."""
    sensible = [
        Weighed(rule, kind, ledger, is_generated(unnamed(rule.when.path)))
        for rule in rules
        if (kind := kind_of(rule, ledger, is_generated))
    ]
    same_need: dict[tuple[str, bool], list[Weighed]] = defaultdict(list)
    for one in sensible:
        same_need[unnamed(one.rule.need.path), one.rule.need.every].append(one)
    replaced = [one for one in sensible if one.rule.replaces]
    exact = (
        one
        for others in same_need.values()
        for one in others
        if _title_helps(one, others) and not _is_too_wide(one, others) and not _has_moved(one, replaced)
    )
    return sorted(exact, key=lambda one: one.order)


def choose(sensible: Sequence[Weighed]) -> list[Weighed]:
    chosen: list[Weighed] = []
    for one in sensible:
        if one.worth >= LEAST_WORTH and not _is_explained(one, chosen):
            chosen.append(one)
    return chosen


def _is_too_wide(one: Weighed, same_need: list[Weighed]) -> bool:
    """Whether a part of its trigger accounts for nearly all the changes that keep it."""
    when, kept = one.rule.when, one.rule.kept
    return any(
        (other.rule.when.adds, bool(other.rule.when.titled)) == (when.adds, bool(when.titled))
        and (other.fired & kept).bit_count() >= NEARLY_ALL * kept.bit_count()
        and other.causes < one.causes
        for other in same_need
    )


def _has_moved(one: Weighed, replaced: list[Weighed]) -> bool:
    """A rarer trigger may not have come up since."""
    return any(
        other.rule.replaces == one.rule.need.path and not other.causes.isdisjoint(one.causes) for other in replaced
    )


def _title_helps(one: Weighed, same_need: list[Weighed]) -> bool:
    """Narrowing must make it hold, or make it a warning and still cover most of the changes that keep it."""
    untitled = one.rule.when._replace(titled=())
    wide = next((other.rule for other in same_need if other.rule.when == untitled), None)
    if not one.rule.when.titled or not wide:
        return True
    covered = (wide.kept & one.fired).bit_count() / wide.kept.bit_count()
    return one.rule.always_holds and not wide.always_holds and covered >= TITLES_COVER


def _is_explained(one: Weighed, better: list[Weighed]) -> bool:
    """Whether better rules ask for its files in the same changes, or its trigger is only what they ask for."""
    explained = 0
    for other in better:
        if not other.fired & one.rule.kept:
            continue
        is_sharper = other.kind is Kind.TESTS and one.kind is not Kind.TESTS
        asks_the_same = not is_sharper and not other.needed.isdisjoint(one.needed)
        is_echo = not is_sharper and one.causes <= other.needed and not one.rule.when.adds
        is_reverse = not other.needed.isdisjoint(one.causes) and not other.causes.isdisjoint(one.needed)
        if asks_the_same or is_reverse or (is_echo and one.kind is not Kind.GENERATED):
            explained |= other.fired
    return (explained & one.rule.kept).bit_count() >= EXPLAINED * one.rule.kept.bit_count()
