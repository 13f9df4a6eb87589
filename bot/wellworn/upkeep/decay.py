"""Confidence decays when there were chances to show a pattern and none did. Time alone changes nothing."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from wellworn.entries.chances import Chance
from wellworn.model.base import LONG_AGO
from wellworn.model.pattern import Pattern

KEPT_PER_CHANCE = 0.9
MOST_CHANCES = 12


def missed_chances(pattern: Pattern, known: Sequence[Chance], now: datetime, days: int) -> list[Chance]:
    """The successes that did without the pattern since its last support, once that is `days` old."""
    support = [chance.time for chance in known if chance.success and chance.match.followed]
    last = max(
        [*support, pattern.last_seen or LONG_AGO] if support or pattern.last_seen else [pattern.merged_at or now]
    )
    if pattern.pinned or now - last < timedelta(days=days):
        return []
    return [chance for chance in known if chance.time > last and chance.success and chance.match.followed is False]


def share_kept(missed: int) -> float:
    return KEPT_PER_CHANCE ** min(missed, MOST_CHANCES)
