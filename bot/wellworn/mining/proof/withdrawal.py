"""A pattern after some of its cases are withdrawn."""

from collections.abc import Collection
from typing import TypeVar

from wellworn.mining.thresholds import HIGH_RISK_WITNESSES, MIN_WITNESSES
from wellworn.model.claim import Step
from wellworn.model.pattern import Pattern

Proved = TypeVar("Proved", bound=Step)


def without_cases(pattern: Pattern, ids: Collection[str]) -> Pattern:
    """Its text stays. Nothing else names or quotes those cases, and they count for no step."""
    held = ((claim, _without(claim, ids)) for claim in pattern.held)
    return pattern.but(
        cases=tuple(case for case in pattern.cases if case not in ids),
        witnesses=tuple(witness for witness in pattern.witnesses if witness.case not in ids),
        steps=tuple(_without(step, ids) for step in pattern.steps),
        held=tuple(left for claim, left in held if left.cases or not claim.cases),
        revised=pattern.revised and without_cases(pattern.revised, ids),
    )


def unproved_steps(pattern: Pattern) -> list[Step]:
    reproduced = (step for step in pattern.steps if not step.approved_by)
    return [step for step in reproduced if step.witnesses < (HIGH_RISK_WITNESSES if step.risk else MIN_WITNESSES)]


def _without(step: Proved, ids: Collection[str]) -> Proved:
    left = tuple(case for case in step.cases if case not in ids)
    lost = len(step.cases) - len(left)
    return step.but(cases=left, witnesses=max(0, step.witnesses - lost), of=max(0, step.of - lost))
