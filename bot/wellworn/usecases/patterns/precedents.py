"""Keeps the past cases by which recall judges a task, in a form that is quick to load."""

from collections.abc import Iterable, Sequence

from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.recall.precedent import Past, Precedents, past_of
from wellworn.store import marks
from wellworn.store.damage import read_mark
from wellworn.usecases.embed import embed
from wellworn.usecases.workspace import Workspace

MARK = "precedents"


def save_precedents(workspace: Workspace, cases: Sequence[Case], patterns: Sequence[Pattern]) -> None:
    marks.put(workspace.store, MARK, past_of(cases, patterns).model_dump_json())


def load_precedents(workspace: Workspace, patterns: Iterable[Pattern]) -> Precedents:
    kept = read_mark(workspace.store, MARK, Past.model_validate_json)
    return ready_to_vote(workspace, kept or Past(precedents=[]), patterns)


def ready_to_vote(workspace: Workspace, past: Past, patterns: Iterable[Pattern]) -> Precedents:
    vectors = embed(workspace, [precedent.text for precedent in past.precedents])
    return Precedents(past, vectors, {pattern.id: pattern.title for pattern in patterns})
