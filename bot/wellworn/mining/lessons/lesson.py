"""Makes a lesson's pattern from the verdicts on its claims."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean

from wellworn.cases.independence import Group, group, testimony
from wellworn.mining.claims import correction
from wellworn.mining.proof.judge import Bar, Today, judge
from wellworn.mining.selection.draft import with_evidence
from wellworn.mining.selection.worth import Worth
from wellworn.mining.thresholds import SURE_Z
from wellworn.model.case import Case
from wellworn.model.claim import Cause, Claim, Held, Step, hold
from wellworn.model.pattern import Pattern
from wellworn.model.rates import wilson
from wellworn.model.status import Status
from wellworn.model.trigger import ERROR, Trigger

WORTH_A_LOOK = (Cause.HIGH_RISK, Cause.ONE_ORIGIN)
"""A person may release such a claim, so its lesson is listed as a candidate."""


@dataclass(frozen=True)
class School:
    """What every kind of lesson is proved with."""

    today: Today
    lineage: Mapping[str, Hashable]
    lost: Callable[[str, datetime], str | None] = lambda command, since: None
    """A task, script or folder of this command, which the repository had at that time and has no more."""

    def witnesses(self, cases: Iterable[Case]) -> list[Group]:
        return group(list({case.id: case for case in cases}.values()), self.lineage)

    def judge(self, claimed: Sequence[Sequence[Claim]], heard: list[Case], bar: Bar) -> dict[str, Step | Held]:
        return {key: self._if_it_lasts(one, heard) for key, one in judge(claimed, heard, self.today, bar).items()}

    def _if_it_lasts(self, step: Step, heard: Sequence[Case]) -> Step | Held:
        times = sorted(case.time for case in heard if case.time and case.id in step.cases)
        if isinstance(step, Held) or step.kind == correction.KIND.name or not times:
            return step
        # The last session may have run in a checkout that was already behind.
        gone = self.lost(step.text or "", times[-1]) or self.lost(step.text or "", times[0])
        return hold(step, Cause.OUT_OF_DATE, f"{gone} no longer exists") if gone else step


def lesson(
    trigger: Trigger, title: str, when: str, verdicts: Sequence[Step | Held], followed: Sequence[Group]
) -> Pattern | None:
    """Still without id and text. `followed` has the cases of each witness that made a claim."""
    held = [one for one in verdicts if isinstance(one, Held)]
    steps = [one for one in verdicts if not isinstance(one, Held)]
    if not steps and not any(one.cause in WORTH_A_LOOK for one in held):
        return None
    if trigger.kind == ERROR and any(one.cause is Cause.OUT_OF_DATE for one in held):
        return None  # No session got past the error with the other steps alone.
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
