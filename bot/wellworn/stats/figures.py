"""The figures that tell a team whether wellworn is earning its keep."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean

from wellworn.model.base import LONG_AGO
from wellworn.model.delivery import Outcome
from wellworn.model.proposal import Proposal
from wellworn.model.rates import Difference, Rate, rate
from wellworn.model.status import Status
from wellworn.model.usage import Usage
from wellworn.stats.gaps import Gap
from wellworn.stats.mistakes import Mistakes

BANDS = 5


@dataclass(frozen=True)
class ProposalCounts:
    opened: int
    merged: int
    rejected: int
    waiting: int
    """Open now, whenever they were opened."""


@dataclass(frozen=True)
class RecallFigures:
    hits: Rate
    """Requests that got a pattern."""
    tokens: int
    """Of all that agents were given, estimated from its length."""


@dataclass(frozen=True)
class PatternFigures:
    id: str
    title: str
    status: Status
    deliveries: int
    tokens: int
    given: Rate
    """Success in sessions that were given it."""
    not_given: Rate
    """Success in other sessions of its kind of task."""
    difference: Difference | None


@dataclass(frozen=True)
class Band:
    confidence: float
    """The mean, before each feedback."""
    success: Rate


@dataclass(frozen=True)
class Calibration:
    brier: float | None
    """The mean squared error of confidence as a forecast of success. Lower is better."""
    baseline: float | None
    """The same for always forecasting the overall success rate."""
    bands: tuple[Band, ...]


@dataclass(frozen=True)
class Stats:
    repository: str
    since: datetime | None
    until: datetime
    statuses: dict[str, int]
    """How many patterns have each status now."""
    proposals: ProposalCounts
    recall: RecallFigures
    entry_tokens: int
    """What the learned entries add to the skills."""
    patterns: tuple[PatternFigures, ...]
    calibration: Calibration
    mistakes: Mistakes
    gaps: tuple[Gap, ...]


def count_proposals(proposals: Sequence[Proposal], since: datetime) -> ProposalCounts:
    closed = Counter(proposal.state for proposal in proposals if (proposal.closed_at or LONG_AGO) >= since)
    opened = sum((proposal.opened_at or LONG_AGO) >= since for proposal in proposals)
    waiting = sum(proposal.state == "open" for proposal in proposals)
    return ProposalCounts(opened, closed["merged"], closed["rejected"], waiting)


def count_recall(usage: Usage) -> RecallFigures:
    return RecallFigures(rate(number < usage.answered for number in range(usage.requests)), usage.tokens.total())


def calibration(feedback: Iterable[Outcome]) -> Calibration:
    bands: dict[int, list[Outcome]] = defaultdict(list)
    for outcome in feedback:
        bands[min(BANDS - 1, int(outcome.confidence * BANDS))].append(outcome)
    outcomes = [outcome for band in bands.values() for outcome in band]
    if not outcomes:
        return Calibration(None, None, ())
    usual = fmean(outcome.success for outcome in outcomes)
    return Calibration(
        fmean((outcome.confidence - outcome.success) ** 2 for outcome in outcomes),
        usual * (1 - usual),
        tuple(
            Band(fmean(outcome.confidence for outcome in band), rate(outcome.success for outcome in band))
            for _, band in sorted(bands.items())
        ),
    )
