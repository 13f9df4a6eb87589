"""What a task will take, judged by the past cases that read most like it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wellworn.cases.independence import recency
from wellworn.mining.claims import file
from wellworn.mining.match import Touches, match
from wellworn.model.base import Model
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.recall.aims import Aim, request_of
from wellworn.recall.names import names_of
from wellworn.text.likeness import Likeness
from wellworn.text.subjects import intent_of
from wellworn.text.tasks import case_text, task_text

MAX_PRECEDENTS = 6000
ALWAYS_KEPT = 12
"""A pattern's newest cases stay precedents, however many newer cases there are."""
SAME_TEXT = 12
"""How many of the newest cases with one text speak for it."""
HALF_LIFE = 250
"""Practice drifts, so a case counts half as much once this many have come after it."""
LEAST_WEIGHT = 0.05
NEIGHBOURS = 24
FALLOFF = 0.1
"""A precedent that is this much less like the task than the nearest one counts about a third as much."""
MIN_LIKENESS = 0.45
MIN_VOTE = 0.72
MIN_VOTE_IF_ASKED = 0.25
"""For a task that says in so many words what the pattern's title says."""
FOLLOWED_FROM = 0.6
SMOOTHING = 10.0
"""Keeps a direction in which few texts differ from counting for too much."""


class Precedent(Model):
    text: str
    cases: int
    weight: float = 1.0
    followed: dict[str, float] = {}  # noqa: RUF012 - pydantic copies it.
    """By pattern id, how much of it these cases did, from 0 to 1."""


class Past(Model):
    precedents: list[Precedent]
    names: dict[str, list[str]] = {}  # noqa: RUF012 - pydantic copies it.
    """By pattern id, the things of its kind that past cases worked on."""


def past_of(cases: Sequence[Case], patterns: Sequence[Pattern]) -> Past:
    paths = {changed.path for case in cases for changed in case.files}
    names = {pattern.id: names_of(pattern, paths) for pattern in patterns if pattern.is_recipe}
    return Past(precedents=precedents_of(cases, patterns), names={i: found for i, found in names.items() if found})


def precedents_of(cases: Iterable[Case], patterns: Sequence[Pattern]) -> list[Precedent]:
    """`cases` are the successful ones, whether or not they followed anything. Only recipes are voted for."""
    patterns = [pattern for pattern in patterns if pattern.is_recipe]
    by_text: dict[str, list[Case]] = defaultdict(list)
    weights = {}
    for later, case in enumerate(sorted(cases, key=recency, reverse=True)):
        by_text[case_text(case)].append(case)
        weights[case.id] = max(0.5 ** (later / HALF_LIFE), LEAST_WEIGHT)
    needed = {case_id for pattern in patterns for case_id in pattern.cases[:ALWAYS_KEPT]}
    kept = {
        text: same[:SAME_TEXT]
        for number, (text, same) in enumerate(by_text.items())
        if number < MAX_PRECEDENTS or any(case.id in needed for case in same)
    }
    followed = _followed([case for same in kept.values() for case in same], patterns)
    # A task in the words of a pattern's title asks for that pattern, however its cases were worded.
    precedents = [Precedent(text=pattern.title, cases=1, followed={pattern.id: 1.0}) for pattern in patterns]
    for text, same in kept.items():
        weight = sum(weights[case.id] for case in same)
        totals: dict[str, float] = defaultdict(float)
        for case in same:
            for pattern_id, share in followed[case.id].items():
                totals[pattern_id] += share * weights[case.id] / weight
        shares = {pattern_id: round(share, 3) for pattern_id, share in totals.items()}
        precedents.append(Precedent(text=text, cases=len(same), weight=round(weight, 3), followed=shares))
    return precedents


def _followed(cases: Sequence[Case], patterns: Sequence[Pattern]) -> dict[str, dict[str, float]]:
    """By case id. A case follows file steps by touching such files, and other steps by being in their cluster."""
    commits = {case.id: case for case in cases if case.origin == "history"}
    touches = Touches(commits.values())
    followed: dict[str, dict[str, float]] = defaultdict(dict)
    for pattern in patterns:
        named, members = file.KIND.of(pattern.steps), set(pattern.cases)
        shares = {i: match(named, commits[i]).share or 0.0 for i in set().union(*map(touches.of, named))}
        for case_id in members:
            followed[case_id][pattern.id] = shares.get(case_id, 1.0)
        # A stranger that touches one file, or only some of them, is most likely doing something else.
        for case_id in shares.keys() - members if len(named) > 1 else ():
            followed[case_id][pattern.id] = shares[case_id] ** 2
    return followed


class Precedents:
    def __init__(self, past: Past, vectors: NDArray[np.float32], titles: Mapping[str, str]) -> None:
        """`titles` has those of the patterns that may be voted for, by id."""
        self.precedents = precedents = past.precedents
        self.names = past.names
        self.known = {i for precedent in precedents for i in precedent.followed} & titles.keys()
        self.intents = {i: intent for i in self.known if (intent := intent_of(titles[i]))}
        self.likeness = Likeness([p.text for p in precedents], vectors, [p.cases for p in precedents])

    def nearness(self, vector: NDArray[np.float32]) -> dict[str, float]:
        """For each pattern: 1 if the task reads as its cases do, and 0 if it reads like history as a whole."""
        if not self._followers:
            return {}
        middle, directions = self._directions
        return dict(zip(self._followers, np.einsum("ij,j->i", directions, vector - middle).tolist(), strict=True))

    def answers_questions(self, pattern_id: str) -> bool:
        """Whether its cases often began with one, as sessions do."""
        rows = self._followers.get(pattern_id, [])[:ALWAYS_KEPT]
        return 3 * sum(request_of(self.precedents[row].text).aim is Aim.LEARN for row in rows) > len(rows)

    @cached_property
    def _followers(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, precedent in enumerate(self.precedents):
            for pattern_id, share in precedent.followed.items():
                if share >= FOLLOWED_FROM and pattern_id in self.known:
                    rows[pattern_id].append(row)
        return dict(rows)

    @cached_property
    def _directions(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Fisher's discriminant: the way from all texts to a pattern's, less the ways in which any texts differ."""
        middle = self.likeness.vectors.mean(axis=0)
        spread = self.likeness.vectors - middle
        offsets = np.array([spread[rows].mean(axis=0) for rows in self._followers.values()])
        scatter = spread.T @ spread + SMOOTHING * np.eye(len(middle), dtype=np.float32)
        directions = np.linalg.solve(scatter, offsets.T).T
        return middle, directions / np.maximum(np.einsum("ij,ij->i", directions, offsets), 1e-6)[:, None]

    def vote(self, task: str, vector: NDArray[np.float32]) -> dict[str, float]:
        """The patterns that this task is likely to follow, best first, with the share of them that its like took."""
        if not self.known:
            return {}
        likeness = self.likeness.to(task_text(task), vector)
        nearest, best = np.argsort(-likeness, kind="stable")[:NEIGHBOURS].tolist(), likeness.max()
        voices = {row: self.precedents[row].weight * math.exp((likeness[row] - best) / FALLOFF) for row in nearest}
        votes: dict[str, float] = defaultdict(float)
        for row, voice in voices.items():
            for pattern_id, share in self.precedents[row].followed.items() if likeness[row] >= MIN_LIKENESS else ():
                votes[pattern_id] += share * voice / sum(voices.values())
        intent = intent_of(task) or ()
        needed = {i: MIN_VOTE_IF_ASKED if self.intents.get(i) == intent else MIN_VOTE for i in votes if i in self.known}
        return {i: votes[i] for i in sorted(needed, key=lambda i: (-votes[i], i)) if votes[i] >= needed[i]}
