"""Keeps the past cases by which recall judges a task, in a form that is quick to load."""

from collections.abc import Iterable, Sequence

from wellworn.model.base import Model
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.recall.precedent import Precedent, Precedents, precedents_of
from wellworn.store import marks
from wellworn.store.damage import read_mark
from wellworn.usecases.embed import embed
from wellworn.usecases.workspace import Workspace

MARK = "precedents"


class Kept(Model):
    precedents: list[Precedent]


def save_precedents(workspace: Workspace, cases: Iterable[Case], patterns: Sequence[Pattern]) -> None:
    marks.put(workspace.store, MARK, Kept(precedents=precedents_of(cases, patterns)).model_dump_json())


def load_precedents(workspace: Workspace, patterns: Iterable[Pattern]) -> Precedents:
    kept = read_mark(workspace.store, MARK, Kept.model_validate_json)
    return ready_to_vote(workspace, kept.precedents if kept else [], patterns)


def ready_to_vote(workspace: Workspace, precedents: Sequence[Precedent], patterns: Iterable[Pattern]) -> Precedents:
    vectors = embed(workspace, [precedent.text for precedent in precedents])
    return Precedents(precedents, vectors, {pattern.id: pattern.title for pattern in patterns})
