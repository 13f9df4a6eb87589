"""A new pattern goes to a stable share of sessions first."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from wellworn.entries.chances import Chance
from wellworn.model.delivery import Outcome
from wellworn.model.hashes import digest
from wellworn.model.pattern import Pattern
from wellworn.model.rates import Rate, difference, rate
from wellworn.model.settings.upkeep import UpkeepSettings

HASH_DIGITS = 8


def admits(pattern: Pattern, session: str | None, settings: UpkeepSettings, now: datetime) -> bool:
    """Whether this session may be given the pattern. A caller that names no session is in no trial."""
    if not session or not on_trial(pattern, settings, now):
        return True
    # The pattern's id is part of the draw, so that the same sessions do not try every new pattern.
    draw = int(digest("canary", pattern.id, session, length=HASH_DIGITS), 16) / (1 << 4 * HASH_DIGITS)
    return draw < settings.canary_share


def on_trial(pattern: Pattern, settings: UpkeepSettings, now: datetime) -> bool:
    if pattern.pinned or pattern.merged_at is None:
        return False
    return now - pattern.merged_at < timedelta(days=settings.canary_days)


def clearly_worse(given: Rate, others: Rate) -> bool:
    """Whether the whole 95% interval of the difference lies below zero."""
    gap = difference(given, others)
    return gap is not None and gap.high < 0


def split_outcomes(
    known: Iterable[Chance], feedback: Iterable[Outcome], given_to: Collection[str], since: datetime
) -> tuple[Rate, Rate]:
    """Success in the sessions that were given a pattern since then, and in all other sessions of its kind of task.

    A session counts once. Evidence in its case goes before its own feedback.
    """
    given = {outcome.session: outcome.success for outcome in feedback if outcome.time >= since}
    others = []
    for chance in known:
        if chance.session in given_to and chance.session:
            if chance.time >= since:
                given[chance.session] = chance.success
        elif not chance.from_history:
            others.append(chance.success)
    return rate(given.values()), rate(others)
