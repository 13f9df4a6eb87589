"""A finished check run, as GitHub shows it."""

from typing import Literal, NamedTuple

MAX_ANNOTATIONS = 50
"""GitHub takes no more in one request, and one request cannot leave a run half written."""


class Annotation(NamedTuple):
    path: str
    line: int
    level: Literal["notice", "warning", "failure"]
    title: str
    message: str
    """Plain text."""


class CheckRun(NamedTuple):
    conclusion: Literal["success", "neutral", "skipped", "failure"]
    title: str
    summary: str
    """Markdown."""
    annotations: tuple[Annotation, ...] = ()
