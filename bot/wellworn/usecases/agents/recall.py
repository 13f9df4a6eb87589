"""Finds the patterns that fit a task, best first, or none."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wellworn.embedding.choice import DEFAULT_MODEL, chosen_model
from wellworn.errors import InputError
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.model.trigger import ERROR
from wellworn.recall.conventions import is_set_off, paths_in
from wellworn.recall.keywords import latin_share
from wellworn.recall.lessons import lesson_fit
from wellworn.recall.query import ANYONE, Asker, Query
from wellworn.recall.ranking import Rank, rank
from wellworn.recall.recalled import Recalled, whole_text
from wellworn.store import deliveries
from wellworn.text.tasks import task_text
from wellworn.upkeep.canary import admits
from wellworn.usecases.agents.borrow import Sourced
from wellworn.usecases.agents.catalogue import Catalogue, catalogue_of
from wellworn.usecases.agents.deliver import deliveries_of, with_standing
from wellworn.usecases.embed import embed
from wellworn.usecases.workspace import Workspace


def recall(
    workspace: Workspace, task: str | Query, *, unreviewed: bool = False, asker: Asker = ANYONE, record: bool = True
) -> list[Recalled]:
    """Merged patterns, and with `unreviewed` detected and proposed ones. `record=False` leaves no delivery."""
    query = Query(task) if isinstance(task, str) else task
    if query.is_empty:
        raise InputError("Say what to recall for: a task, a file, an error or a tool.")
    return recall_many(workspace, [query], unreviewed=unreviewed, asker=asker, record=record)[0]


def recall_many(
    workspace: Workspace,
    tasks: Sequence[str | Query],
    *,
    unreviewed: bool = False,
    asker: Asker = ANYONE,
    record: bool = True,
) -> list[list[Recalled]]:
    """One answer for each task. An empty task gets an empty answer."""
    queries = [Query(task) if isinstance(task, str) else task for task in tasks]
    limit = workspace.settings.recall.max_patterns
    answers = [found[:limit] for found in fitting(workspace, queries, unreviewed, asker)]
    if record:
        given = [
            delivery
            for query, answer in zip(queries, answers, strict=True)
            if not query.is_empty
            for delivery in deliveries_of(workspace, asker, query.text, [(one, whole_text(one)) for one in answer])
        ]
        deliveries.add(workspace.store, given)
    return answers


def fitting(workspace: Workspace, queries: Sequence[Query], unreviewed: bool, asker: Asker) -> list[list[Recalled]]:
    """For each query, all that fits it and may be given, best first."""
    catalogue = catalogue_of(workspace, team=any("team" in query.scopes for query in queries))
    permits = {query: allowed(workspace, catalogue, query, unreviewed, asker) for query in queries}
    lessons = {query: list(_lessons(catalogue, query, permits[query])) for query in permits}
    ranked = {query: [*lessons[query], *_by_path(workspace, catalogue, query)] for query in permits}
    # An error that a lesson answers needs no model.
    still_open = [query for query in permits if not (query.is_only_an_error and lessons[query])]
    if still_open and any(unreviewed or row.pattern.status is Status.MERGED for row in catalogue.by_meaning):
        texts = list({query.text: None for query in still_open if query.text})
        vectors = dict(zip(texts, embed(workspace, list(map(task_text, texts)), keep=False), strict=True))
        for query in still_open:
            ranked[query] += _ranked(workspace, catalogue, query, vectors.get(query.text))
    return [best_first(workspace, ranked[query], permits[query], on_error=bool(query.error)) for query in queries]


def allowed(
    workspace: Workspace, catalogue: Catalogue, query: Query, unreviewed: bool, asker: Asker
) -> Callable[[Sourced], bool]:
    """Whether a row may be given to this asker."""
    now = workspace.clock()

    def is_wanted(pattern: Pattern) -> bool:
        return (unreviewed or pattern.status is Status.MERGED) and query.keeps(pattern, asker.agent)

    def may_be_given(row: Sourced) -> bool:
        if row.source and any(ours.id == row.pattern.id and is_wanted(ours) for ours in catalogue.own):
            return False  # This repository's own copy speaks for it.
        return is_wanted(row.pattern) and admits(row.pattern, asker.session, workspace.settings.upkeep, now)

    return may_be_given


def best_first(
    workspace: Workspace,
    ranked: Iterable[tuple[Rank, Sourced]],
    may_be_given: Callable[[Sourced], bool],
    *,
    on_error: bool = False,
) -> list[Recalled]:
    """Recipes, conventions and then lessons, but `on_error` its lessons first. One that two sources hold comes once."""

    def place(pattern: Pattern) -> tuple[bool, ...]:
        return on_error and pattern.trigger.kind == ERROR, pattern.is_recipe, pattern.is_convention

    rows, scores = [], dict[str, float]()
    for (vote, fit), row in sorted(ranked, key=lambda one: (place(one[1].pattern), one[0]), reverse=True):
        if row.pattern.id not in scores and may_be_given(row):
            rows.append(row)
            scores[row.pattern.id] = round(vote or fit, 3)
    return [one.but(score=scores[one.id]) for one in with_standing(workspace, rows)]


def _lessons(
    catalogue: Catalogue, query: Query, may_be_given: Callable[[Sourced], bool]
) -> Iterator[tuple[Rank, Sourced]]:
    for row in catalogue.rows:
        if row.pattern.is_lesson and (found := lesson_fit(row.pattern, query)) and may_be_given(row):
            yield Rank(0.0, found), row


def _by_path(workspace: Workspace, catalogue: Catalogue, query: Query) -> Iterator[tuple[Rank, Sourced]]:
    conventions = [row for row in catalogue.rows if row.pattern.is_convention]
    if conventions and (paths := paths_in(query, str(workspace.clone.path) if workspace.clone else None)):
        yield from ((Rank(0.0, 1.0), row) for row in conventions if is_set_off(row.pattern, paths))


def _ranked(
    workspace: Workspace, catalogue: Catalogue, query: Query, vector: NDArray[np.float32] | None
) -> Iterator[tuple[Rank, Sourced]]:
    if workspace.clone:
        query = replace(query, files=tuple(file.removeprefix(f"{workspace.clone.path}/") for file in query.files))
    readable = latin_share(query.text) if chosen_model().name == DEFAULT_MODEL else 1.0
    rows = catalogue.by_meaning
    votes: list[float | None] = [None] * len(rows)
    if query.task.strip() and vector is not None:
        votes = catalogue.chooser.votes(query.text, vector)
    for row, signs, vote in zip(rows, catalogue.ranker.signs(query, vector), votes, strict=True):
        if found := rank(query, signs, readable, vote):
            yield found, row
