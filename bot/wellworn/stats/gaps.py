"""Gaps: kinds of task that are frequent or often fail, and that no skill covers."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SAME_KIND_DISTANCE = 0.3
COVERED = 0.55
FREQUENT = 5
OFTEN_FAILING = 2
FAILURE_WEIGHT = 3
MAX_GAPS = 10
MAX_TASK = 100


class Occasion(NamedTuple):
    """A case, or a request that recall could not answer."""

    task: str
    witness: Hashable
    failed: bool
    covered: bool
    """Whether it used a skill, or followed a merged pattern."""


@dataclass(frozen=True)
class Gap:
    task: str
    """The most typical one."""
    times: int
    failures: int


def find_gaps(
    occasions: Sequence[Occasion], vectors: "NDArray[np.float32]", skills: "NDArray[np.float32]"
) -> tuple[Gap, ...]:
    """Worst first. `skills` has a row for each skill's description and each entry's title."""
    from wellworn.mining.linkage import cut_tree

    kinds: dict[int, list[int]] = defaultdict(list)
    for row, label in enumerate(cut_tree(vectors, [SAME_KIND_DISTANCE])[0].tolist()):
        kinds[label].append(row)
    gaps = []
    for rows in kinds.values():
        own = [occasions[row] for row in rows]
        times, failures = len({one.witness for one in own}), len({one.witness for one in own if one.failed})
        if times < FREQUENT and not (failures >= OFTEN_FAILING and 2 * failures >= times):
            continue
        centre = vectors[rows].mean(axis=0)
        described = len(skills) and (skills @ centre).max() >= COVERED * float(centre @ centre) ** 0.5
        if not described and 2 * sum(one.covered for one in own) < len(own):
            typical = own[int((vectors[rows] @ centre).argmax())].task.strip().partition("\n")[0]
            gaps.append(Gap(typical[:MAX_TASK], times, failures))
    return tuple(sorted(gaps, key=lambda gap: (-gap.times - FAILURE_WEIGHT * gap.failures, gap.task))[:MAX_GAPS])
