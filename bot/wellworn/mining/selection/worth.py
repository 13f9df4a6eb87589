"""Whether a pattern from history is a recipe, or only files that happened to change together.

Commits are clustered by the files that they touch, so any cluster shares some. The test of a recipe is that the
task alone foretells them.
"""

from collections.abc import Sequence
from datetime import timedelta
from statistics import fmean, median, median_low

import numpy as np
from numpy.typing import NDArray

from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.stats.scoring import coverage, precision, predicted_files
from wellworn.text.likeness import Likeness
from wellworn.text.subjects import intent_of
from wellworn.text.tasks import case_text

NEIGHBOURS = 7
TRIED = 12
MIN_FORETOLD = 0.65
MIN_FORETOLD_NEW_FILE = 0.4
MIN_EXPLAINED = 0.4
FORGOTTEN_AFTER = timedelta(days=2 * 365)


class Vetting:
    def __init__(self, cases: Sequence[Case], vectors: NDArray[np.float32], min_cases: int) -> None:
        rows = [row for row, case in enumerate(cases) if case.origin == "history"]
        self.commits, self.min_cases = [cases[row] for row in rows], min_cases
        self.rows = {case.id: row for row, case in enumerate(self.commits)}
        self.likeness = Likeness([case_text(case) for case in self.commits], vectors[rows])
        # The middle one of the newest few, since one wrong clock must not make all the rest look old.
        self.today = median_low([case.time or LONG_AGO for case in self.commits[:5]] or [LONG_AGO])

    def vetted(self, pattern: Pattern) -> Pattern:
        """The pattern, ranked by how well its task foretells it. It is a candidate if that is too little."""
        followers = self.rows.keys() & pattern.cases
        if pattern.status is not Status.DETECTED or 2 * len(followers) <= len(pattern.cases):
            return pattern
        named = predicted_files(pattern.steps)
        rows = [self.rows[witness.case] for witness in pattern.witnesses if witness.case in followers]
        if len(rows) < self.min_cases:
            return demoted(pattern, f"only {len(rows)} independent cases follow it, and it needs {self.min_cases}")
        if self.today - (pattern.last_seen or self.today) > FORGOTTEN_AFTER:
            return demoted(pattern, "nobody has done it for two years")
        if len(rows) < 2 * self.min_cases and any(f.action == "modify" and "<" in f.path for f in named):
            return demoted(pattern, f"a step to edit any file of a kind needs {2 * self.min_cases} independent cases")
        explained = median(coverage(named, self.commits[row].files) for row in rows[:TRIED])
        if explained < MIN_EXPLAINED:
            return demoted(pattern, f"its steps are only {explained:.0%} of what its cases changed")
        seats = min(NEIGHBOURS, len(followers) - 1) or 1
        foretold = fmean(precision(named, like.files) for row in rows[:TRIED] for like in self._nearest(row, seats))
        # Titles blur adding a thing with adding to one, so a well-attested way to make a file needs less.
        makes_a_file = any(file.action == "add" for file in named) and len(rows) >= 2 * self.min_cases
        if foretold < (MIN_FORETOLD_NEW_FILE if makes_a_file and intent_of(pattern.title) else MIN_FORETOLD):
            return demoted(pattern, f"changes with such titles take only {foretold:.0%} of its steps")
        return pattern.but(rank=round(pattern.rank * foretold**2, 3))

    def _nearest(self, row: int, count: int) -> list[Case]:
        likeness = self.likeness.to(case_text(self.commits[row]), self.likeness.vectors[row])
        likeness[row] = -1
        return [self.commits[other] for other in np.argsort(-likeness, kind="stable")[:count]]


def demoted(pattern: Pattern, lacks: str) -> Pattern:
    return pattern.but(status=Status.CANDIDATE, lacks=lacks)
