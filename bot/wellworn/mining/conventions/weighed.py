"""A rule of a known kind, with what it is worth."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from posixpath import splitext

from wellworn.mining.conventions.rule import Rule
from wellworn.mining.conventions.sense import Kind
from wellworn.mining.ledger import Changes, Ledger, newest, rows
from wellworn.mining.selection.worth import Worth
from wellworn.mining.thresholds import (
    ALWAYS,
    LONGER_CHANGES,
    RECENT,
    SECOND_HAND,
    TRIED_CHANGES,
)
from wellworn.model.duty import When
from wellworn.model.file_roles import BUILT, PROSE, SOURCE_LOCALE
from wellworn.model.shapes import unnamed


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
        # Where every change has a changelog entry, a newcomer still would not write one.
        is_news = rule.is_bound or self.kind is Kind.CHANGELOG
        anyway = 0.0 if is_news else (ledger.touching[rule.need.path] & others).bit_count() / (others.bit_count() + 1)
        sure = rule.sure * max(0.0, rule.sure - anyway) * (SECOND_HAND if self.is_from_output or self._is_built else 1)
        return Worth(sure, self.kind.value, ledger.weight(ledger.together(rule.when, rule.need.path))).value

    @cached_property
    def always_holds(self) -> bool:
        """A busy trigger's newest changes span a few weeks, in which nobody may have had a reason to do without."""
        longer = newest(self.fired, LONGER_CHANGES) if self.rule.tried.bit_count() == TRIED_CHANGES else 0
        kept = longer & self.ledger.touched(self.rule.need.path)
        is_optional = self.kind is Kind.TESTS or (self.kind is Kind.OWN_TEST and not self.rule.when.adds)
        is_habit = self.kind is Kind.GENERATED or kept.bit_count() >= ALWAYS.share * longer.bit_count()
        return self.rule.always_holds and is_habit and not is_optional and not self.always_for

    @property
    def registers(self) -> bool:
        return self.kind is Kind.REGISTRATION and not PROSE.search(self.rule.need.path)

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
        is_copy = self.kind is Kind.SET and not SOURCE_LOCALE.search(when.path)
        return -round(self.worth * exactness, 3), is_copy, f"{when.path} {need.path}".count("**"), when, need
