"""Scores predictions of which files a change will touch."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from wellworn.mining.claims import file, written_step
from wellworn.mining.match import covered, match
from wellworn.model.base import Model
from wellworn.model.case import Case
from wellworn.model.claim import Step


class Score(Model):
    answered: int = 0
    precision: float | None = None
    """The share of the files named that were touched."""
    coverage: float | None = None
    """The share of the files touched that were named."""


def score(predictions: Iterable[tuple[Sequence[Step], Case]]) -> Score:
    answered = [(files, case) for steps, case in predictions if (files := file.KIND.of(steps))]
    if not answered:
        return Score()
    return Score(
        answered=len(answered),
        precision=round(fmean(match(files, case).share or 0 for files, case in answered), 3),
        coverage=round(fmean(covered(files, case) for files, case in answered), 3),
    )


def replay(case: Case) -> list[Step]:
    """The prediction that another change will touch just what this one did."""
    return [written_step(kind="file", action=changed.action, path=changed.path) for changed in case.files]
