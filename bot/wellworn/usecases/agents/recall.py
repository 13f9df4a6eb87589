"""Finds the patterns that fit a task, best first, or none."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wellworn.embedding.choice import DEFAULT_MODEL, chosen_model
from wellworn.errors import InputError
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.recall.activation import FORGOTTEN_AFTER
from wellworn.recall.keywords import latin_share
from wellworn.recall.query import ANYONE, Asker, Query
from wellworn.recall.ranking import blend, fitting, score
from wellworn.recall.recalled import Recalled, whole_text
from wellworn.store import deliveries
from wellworn.text.tasks import task_text
from wellworn.upkeep.canary import admits
from wellworn.usecases.agents.catalogue import Catalogue, catalogue_of
from wellworn.usecases.agents.deliver import deliveries_of, with_standing
from wellworn.usecases.embed import embed
from wellworn.usecases.workspace import Workspace

SHORTLIST = 4
"""How many times more patterns than an answer holds are weighed by recency and use."""
MOSTLY_READABLE = 0.5
SOME_WORDS = 0.25


class Match(NamedTuple):
    row: int
    vote: float
    score: float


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
    catalogue = catalogue_of(workspace, team=any("team" in query.scopes for query in queries))
    limit = workspace.settings.recall.max_patterns
    answers = [
        recalled(workspace, catalogue, found[:limit])
        for found in matches(workspace, catalogue, queries, unreviewed, asker)
    ]
    if record:
        given = [
            delivery
            for query, answer in zip(queries, answers, strict=True)
            if not query.is_empty
            for delivery in deliveries_of(workspace, asker, query.text, [(one, whole_text(one)) for one in answer])
        ]
        deliveries.add(workspace.store, given)
    return answers


def recalled(workspace: Workspace, catalogue: Catalogue, found: Sequence[Match]) -> list[Recalled]:
    given = with_standing(workspace, [catalogue.rows[match.row] for match in found])
    return [one.but(score=round(match.vote or match.score, 3)) for one, match in zip(given, found, strict=True)]


def matches(
    workspace: Workspace, catalogue: Catalogue, queries: Sequence[Query], unreviewed: bool, asker: Asker
) -> list[list[Match]]:
    """For each query, the rows of the catalogue that fit it and may be given, best first."""
    if not any(unreviewed or row.pattern.status is Status.MERGED for row in catalogue.rows):
        return [[] for _ in queries]
    texts = list({query.text: None for query in queries if query.text})
    vectors = dict(zip(texts, embed(workspace, list(map(task_text, texts)), keep=False), strict=True))
    return [
        _matches(
            workspace,
            catalogue,
            query,
            vectors.get(query.text),
            allowed(workspace, catalogue, query, unreviewed, asker),
        )
        for query in queries
    ]


def allowed(
    workspace: Workspace, catalogue: Catalogue, query: Query, unreviewed: bool, asker: Asker
) -> Callable[[int], bool]:
    """Whether a row may be given to this asker."""
    now = workspace.clock()

    def is_wanted(pattern: Pattern) -> bool:
        return (unreviewed or pattern.status is Status.MERGED) and query.keeps(pattern, asker.agent)

    def may_be_given(row: int) -> bool:
        pattern, source = catalogue.rows[row]
        ours = catalogue.own_rows.get(pattern.id) if source else None
        if ours is not None and is_wanted(catalogue.rows[ours].pattern):
            return False  # This repository's own copy speaks for it.
        return is_wanted(pattern) and admits(pattern, asker.session, workspace.settings.upkeep, now)

    return may_be_given


def _matches(
    workspace: Workspace,
    catalogue: Catalogue,
    query: Query,
    vector: NDArray[np.float32] | None,
    may_be_given: Callable[[int], bool],
) -> list[Match]:
    if workspace.clone:
        query = replace(query, files=tuple(file.removeprefix(f"{workspace.clone.path}/") for file in query.files))
    like = catalogue.index.likeness(query, vector)
    readable = latin_share(query.text) if chosen_model().name == DEFAULT_MODEL else 1.0
    fit = blend(query, like, readable)
    shares = catalogue.precedents.vote(query.text, vector) if query.task.strip() and vector is not None else {}
    votes = {catalogue.own_rows[pattern]: share for pattern, share in shares.items()}
    if readable < MOSTLY_READABLE:
        # The model finds any two texts in such a script alike, so its nearest cases prove nothing alone.
        votes = {row: share for row, share in votes.items() if like.keywords[row] >= SOME_WORDS}
    rows = filter(may_be_given, fitting(query, like, fit, catalogue.known, votes))
    shortlist = islice(rows, SHORTLIST * workspace.settings.recall.max_patterns)
    return in_order(workspace, catalogue, {row: float(fit[row]) for row in shortlist}, votes)


def in_order(
    workspace: Workspace, catalogue: Catalogue, fits: dict[int, float], votes: dict[int, float]
) -> list[Match]:
    """By the past cases' vote, then by fit, recency and use. A pattern that two sources hold comes once."""
    now, patterns = workspace.clock(), {row: catalogue.rows[row].pattern for row in fits}
    uses = deliveries.uses(workspace.store, [pattern.id for pattern in patterns.values()], now - FORGOTTEN_AFTER)
    found = [
        Match(row, votes.get(row, 0.0), score(pattern, fits[row], uses.get(pattern.id), now))
        for row, pattern in patterns.items()
    ]
    once: dict[str, Match] = {}
    for match in sorted(found, key=lambda match: (-match.vote, -match.score)):
        once.setdefault(patterns[match.row].id, match)
    return list(once.values())
