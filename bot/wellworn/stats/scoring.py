"""Scores predictions of which files a change will touch. A predicted path may hold placeholders."""

from collections.abc import Sequence

from wellworn.model.base import Model
from wellworn.model.case import FileChange
from wellworn.model.claim import Step
from wellworn.model.templates import matcher

Files = Sequence[FileChange]
Prediction = tuple[Files, Files]
"""The files named, and the files touched."""


class Score(Model):
    answered: int = 0
    precision: float | None = None
    coverage: float | None = None


def predicted_files(steps: Sequence[Step]) -> list[FileChange]:
    files = [step for step in steps if step.kind == "file"]
    return [FileChange(action=step.action, path=step.path) for step in files if step.action and step.path]


def precision(named: Files, touched: Files) -> float:
    """The share of the files named that were touched."""
    return sum(any(_names(name, file) for file in touched) for name in named) / max(len(named), 1)


def coverage(named: Files, touched: Files) -> float:
    """The share of the files touched that were named."""
    return sum(any(_names(name, file) for name in named) for file in touched) / max(len(touched), 1)


def score(predictions: Sequence[Prediction]) -> Score:
    answered = [prediction for prediction in predictions if prediction[0]]
    if not answered:
        return Score()
    return Score(
        answered=len(answered),
        precision=round(sum(precision(*prediction) for prediction in answered) / len(answered), 3),
        coverage=round(sum(coverage(*prediction) for prediction in answered) / len(answered), 3),
    )


def _names(name: FileChange, file: FileChange) -> bool:
    if name.action != file.action:
        return False
    if "<" not in name.path:
        return name.path in (file.path, file.was)
    return any(matcher(name.path).fullmatch(path) for path in (file.path, file.was) if path)
