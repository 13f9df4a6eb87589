"""Makes a lesson's pattern from the verdicts on its claims."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from wellworn.cases.independence import Group, group, testimony
from wellworn.mining.proof.judge import Today
from wellworn.mining.selection.draft import with_evidence
from wellworn.mining.selection.worth import Worth
from wellworn.mining.thresholds import SURE_Z
from wellworn.model.case import Case
from wellworn.model.claim import Cause, Held, Step
from wellworn.model.pattern import Pattern
from wellworn.model.rates import wilson
from wellworn.model.status import Status
from wellworn.model.trigger import Trigger

WORTH_A_LOOK = (Cause.HIGH_RISK, Cause.ONE_ORIGIN)
"""A person may release such a claim, so its lesson is listed as a candidate."""


@dataclass(frozen=True)
class School:
    """What every kind of lesson is proved with."""

    today: Today
    lineage: Mapping[str, Hashable]

    def witnesses(self, cases: Iterable[Case]) -> list[Group]:
        return group(list({case.id: case for case in cases}.values()), self.lineage)


def lesson(
    trigger: Trigger, title: str, when: str, verdicts: Sequence[Step | Held], followed: Sequence[Group]
) -> Pattern | None:
    """Still without id and text. `followed` has the cases of each witness that made a claim."""
    held = [one for one in verdicts if isinstance(one, Held)]
    steps = [one for one in verdicts if not isinstance(one, Held)]
    if not steps and not any(one.cause in WORTH_A_LOOK for one in held):
        return None
    witnesses = {case for step in steps or held for case in step.cases}
    followed = [cases for cases in followed if cases[0].id in witnesses]
    sure = fmean(wilson(step.share, step.of, SURE_Z)[0] for step in steps or held)
    pattern = Pattern(
        id="",
        markdown="",
        trigger=trigger,
        title=title,
        when=when,
        status=Status.DETECTED if steps else Status.CANDIDATE,
        lacks=None if steps else f"its step was left out: {held[0].because}",
        steps=tuple(steps),
        held=tuple(held),
        rank=round(Worth(sure, 1, len(followed)).value, 3),
    )
    return with_evidence(pattern, list(map(testimony, followed)), [case for cases in followed for case in cases])
