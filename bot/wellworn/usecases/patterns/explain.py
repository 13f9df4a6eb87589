"""Looking patterns up: all of them, or one with its evidence."""

from collections.abc import Collection
from dataclasses import dataclass

from wellworn.gates.passages import Passage
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.store import cases, patterns
from wellworn.usecases.workspace import Workspace


@dataclass(frozen=True)
class Explanation:
    pattern: Pattern
    """With its gates as they stand now."""
    cases: dict[str, Case]
    """Its witnesses' cases, where they are still stored."""
    cause: Passage | None = None
    """The line of a guide that causes a lesson's error."""


def list_patterns(workspace: Workspace, statuses: Collection[Status] = ()) -> list[Pattern]:
    """Best first, with candidates last."""
    return sorted(patterns.load(workspace.store, statuses), key=lambda pattern: pattern.status is Status.CANDIDATE)


def explain(workspace: Workspace, pattern_id: str) -> Explanation:
    from wellworn.usecases.measures.gates import Gates

    pattern = patterns.get(workspace.store, pattern_id)
    witnessed = cases.find(workspace.store, [witness.case for witness in pattern.witnesses])
    gates = Gates(workspace)
    return Explanation(pattern.but(gates=gates.of(pattern)), witnessed, gates.cause_of(pattern))
