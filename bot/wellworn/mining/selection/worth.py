"""What a pattern is worth: how sure its steps are, times how much they tell, times how often they are needed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from wellworn.cases.independence import Group
from wellworn.mining.claims import KINDS, file
from wellworn.mining.match import covered, match
from wellworn.mining.pool import Pool
from wellworn.mining.thresholds import HALF_LIFE_DAYS, LEAST_WORTH, RECENT, SURE_Z
from wellworn.mining.triggers import Gathering, trigger_kind
from wellworn.model.claim import Step
from wellworn.model.pattern import Pattern
from wellworn.model.rates import wilson
from wellworn.model.status import Status
from wellworn.model.trigger import Trigger

OBVIOUS = "anyone would take its steps unprompted"
UNSURE = "it needs more recent cases, or similar changes that take these steps more often"


@dataclass(frozen=True)
class Worth:
    sure: float
    """How surely work with the trigger takes the steps, from 0 to 1."""
    news: float
    """How many of the steps a newcomer could have missed."""
    cases: float
    """How many independent cases took them, with older ones counting for less."""

    @property
    def value(self) -> float:
        return self.sure * math.log(1 + self.news) * math.log(2 + self.cases)


def judged(pattern: Pattern, gathering: Gathering, pool: Pool) -> Pattern:
    """The pattern with its worth as its rank. It is only a candidate if that is too little."""
    own = set(pattern.cases)
    followed = [[case for case in cases if case.id in own] for cases in gathering.groups]
    worth = worth_of(gathering.trigger, pattern.steps, followed, pool)
    lacks = pattern.lacks or (None if worth.news else OBVIOUS)
    if not lacks and worth.value < LEAST_WORTH:
        lacks = UNSURE
    rank = round(worth.value, 3)
    return pattern.but(rank=rank, lacks=lacks, status=Status.CANDIDATE if lacks else Status.DETECTED)


def worth_of(trigger: Trigger, steps: Sequence[Step], followed: Sequence[Group], pool: Pool) -> Worth:
    """`followed` has each witness's cases that took the steps, newest first."""
    followers = [cases[0] for cases in followed if cases]
    if not steps or not followers:
        return Worth(0.0, news(steps), 0.0)
    weights = [0.5 ** (max(0, (pool.today - (case.time or pool.today)).days) / HALF_LIFE_DAYS) for case in followers]
    trials = trigger_kind(trigger).trials(pool, followers)
    touching = {step.path: pool.touches.of(step) for step in file.KIND.of(steps)}

    def sure(step: Step) -> float:
        """A lower bound of the chance that work with this trigger takes the step."""
        touched = touching.get(step.path)
        rate = fmean(case.id in touched for case in trials) if trials and touched else step.share
        return wilson(rate, sum(weights[:RECENT]), SURE_Z)[0]

    # Cases that were gathered by their files share some by design. The steps must also be most of what they did.
    whole = math.sqrt(fmean(covered(steps, case) for case in followers[:RECENT])) if trials and touching else 1.0
    return Worth(fmean(map(sure, steps)) * whole, news(steps), sum(weights))


def news(steps: Sequence[Step]) -> float:
    return sum(kind.news(kind.of(steps)) for kind in KINDS)


def following(steps: Sequence[Step], groups: Sequence[Group]) -> list[Group]:
    """Of each group, the cases that are not known to have done otherwise."""
    return [[case for case in cases if match(steps, case).followed is not False] for cases in groups]
