"""A rule is a trigger and one thing that it needs, with how it has fared."""

from dataclasses import dataclass
from functools import cached_property

from wellworn.mining.ledger import Changes, Ledger, newest, rows
from wellworn.mining.obligation import asked, unmet
from wellworn.mining.thresholds import ALWAYS, LAPSED, LATEST_CHANGES, SURE_Z, TRIED_CHANGES, USUALLY
from wellworn.model.duty import Need, When
from wellworn.model.rates import wilson
from wellworn.model.shapes import PLACEHOLDER

MOST_CAUSES = 12


@dataclass(frozen=True)
class Rule:
    when: When
    need: Need
    tried: Changes
    """The newest changes that it applied to."""
    kept: Changes
    """Those of them that had what it needs."""
    replaces: str | None = None
    """The file that such changes needed before the convention moved."""

    @property
    def share(self) -> float:
        return self.kept.bit_count() / (self.tried.bit_count() or 1)

    @cached_property
    def sure(self) -> float:
        return wilson(self.share, self.tried.bit_count(), SURE_Z)[0] if self.tried else 0.0

    @property
    def holds(self) -> bool:
        """Usually, and still: a convention that has lapsed keeps a good share for a long time."""
        if self.share < USUALLY.share or self.sure < USUALLY.sure:
            return False
        run = (self.tried & ((self.kept & -self.kept) - 1)).bit_count()
        if run > 1 and (1 - self.kept.bit_count() / (self.tried.bit_count() - run + 1)) ** run < LAPSED:
            return False
        return 2 * (self.kept & newest(self.tried, LATEST_CHANGES)).bit_count() > LATEST_CHANGES

    @property
    def always_holds(self) -> bool:
        return self.share >= ALWAYS.share and self.sure >= ALWAYS.sure

    @property
    def is_bound(self) -> bool:
        return PLACEHOLDER.search(self.need.path) is not None


def tried_out(when: When, need: Need, ledger: Ledger, among: Changes = 0) -> Rule:
    """By just what `check` would say of each change. A rule that few of them could have kept is none."""
    tried = kept = 0
    for looked_at, row in enumerate(rows(among or ledger.to_try(ledger.causing(when))), 1):
        change, existing = ledger.changes[row], ledger.before(row)
        if shapes := asked(when, need, change, ledger.causes(when, row)[:MOST_CAUSES], existing):
            tried |= 1 << row
            kept |= (not any(unmet(need, shapes, change, existing))) << row
        if looked_at >= TRIED_CHANGES // 4 and tried.bit_count() < USUALLY.share * looked_at:
            return Rule(when, need, 0, 0)
        if (tried ^ kept).bit_count() > (1 - USUALLY.share) * TRIED_CHANGES:
            break
    return Rule(when, need, tried, kept)
