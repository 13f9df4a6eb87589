"""The successful cases that are mined, with what every stage asks of them all."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from statistics import median_low
from typing import TYPE_CHECKING

from wellworn.mining.match import Touches
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.text.tasks import case_text

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from wellworn.text.likeness import NearestTexts


@dataclass
class Pool:
    cases: Sequence[Case]
    vectors: "NDArray[np.float32]"
    """The meaning of each case's task."""
    lineage: Mapping[str, Hashable]
    min_cases: int
    distance: float | None = None

    @cached_property
    def touches(self) -> Touches:
        return Touches(self.cases)

    @cached_property
    def today(self) -> datetime:
        """The middle one of the newest few, since one wrong clock must not make all the rest look old."""
        return median_low(sorted(case.time for case in self.cases if case.time)[-5:] or [LONG_AGO])

    @cached_property
    def commits(self) -> dict[str, Case]:
        return {case.id: case for case in self.cases if case.origin == "history"}

    @cached_property
    def titles(self) -> "NearestTexts":
        from wellworn.text.likeness import NearestTexts

        rows = [row for row, case in enumerate(self.cases) if case.id in self.commits]
        return NearestTexts({case.id: case_text(case) for case in self.commits.values()}, self.vectors[rows])
