"""Looking patterns up: all of them, or one with its evidence."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.store import cases, patterns
from wellworn.usecases.workspace import Workspace

if TYPE_CHECKING:
    from wellworn.usecases.measures.gates import Gates


@dataclass(frozen=True)
class Explanation:
    pattern: Pattern
    """With its gates as they stand now."""
    cases: dict[str, Case]
    """Those that its steps count, where they are still stored."""
    gates: "Gates"
    """What measured it, with the guides read."""


def list_patterns(workspace: Workspace, statuses: Collection[Status] = ()) -> list[Pattern]:
    """Best first, with candidates last."""
    return sorted(patterns.load(workspace.store, statuses), key=lambda pattern: pattern.status is Status.CANDIDATE)


def explain(workspace: Workspace, pattern_id: str) -> Explanation:
    from wellworn.usecases.measures.gates import Gates

    pattern = patterns.get(workspace.store, pattern_id)
    counted, gates = cases.find(workspace.store, pattern.counted_cases), Gates(workspace)
    return Explanation(pattern.but(gates=gates.of(pattern)), counted, gates)
