"""Which recipes a task calls for: by the vote of past cases, and by what its words ask for."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wellworn.model.pattern import Pattern
from wellworn.recall.aims import NEW, Aim
from wellworn.recall.precedent import Precedents
from wellworn.recall.purpose import ENOUGH, Asked, Closeness, Purpose, Work, asked_in, evidence, purpose_of, rules_out

Vectors = NDArray[np.float32]
WITHOUT_CASES = 1.5
"""Where there are no cases, the likeness to the entry's own words has to speak for them too."""


class Chooser:
    def __init__(
        self,
        patterns: Sequence[Pattern],
        vectors: Vectors,
        precedents: Precedents,
        embed: Callable[[Sequence[str]], Vectors],
        borrowed: Collection[int] = (),
    ) -> None:
        """`vectors` has a row for each pattern's description. Our cases say nothing of the `borrowed` rows."""
        self._vectors, self._precedents, self._embed = vectors, precedents, embed
        self._ids = ["" if row in borrowed else pattern.id for row, pattern in enumerate(patterns)]
        self._purposes = [
            purpose_of(pattern, precedents.names.get(own, ())) for own, pattern in zip(self._ids, patterns, strict=True)
        ]

    def votes(self, task: str, vector: Vectors) -> list[float | None]:
        """For each pattern, up to 1 if the task calls for it, 0 if it does not, and None if that is left open."""
        asked, votes = asked_in(task, self._precedents.likeness.terms), self._precedents.vote(task, vector)
        found: list[float | None] = []
        for own, purpose, weight in zip(self._ids, self._purposes, self._weights(asked, vector), strict=True):
            vote = votes.get(own, 0.0) if own in self._precedents.known else None
            if weight >= ENOUGH:
                vote = max(vote or 0.0, weight / (weight + ENOUGH))
            elif purpose and vote != 0 and self._is_ruled_out(asked, purpose, own):
                vote = 0.0
            found.append(vote)
        return found

    def _weights(self, asked: Asked, vector: Vectors) -> list[float]:
        nearness, meanings = self._precedents.nearness(vector), np.einsum("ij,j->i", self._vectors, vector).tolist()
        near = [
            meaning + nearness[own] if own in nearness else meaning * WITHOUT_CASES
            for own, meaning in zip(self._ids, meanings, strict=True)
        ]

        def weighed(by_kind: Mapping[tuple[str, ...], tuple[float, float]]) -> list[float]:
            return [
                evidence(asked, purpose, Closeness(own, *by_kind.get(purpose.kind, ()))) if purpose else 0.0
                for purpose, own in zip(self._purposes, near, strict=True)
            ]

        # Embedding the task's words doubles the time, so it is done only where a synonym could bring a first answer.
        weights = weighed({})
        if max(weights, default=0) < ENOUGH <= max(weighed(dict.fromkeys(self._kinds, (1.0, 1.0))), default=0):
            return weighed(self._alike_in_words(asked))
        return weights

    def _is_ruled_out(self, asked: Asked, purpose: Purpose, pattern_id: str) -> bool:
        if asked.request.aim is Aim.LEARN:
            return not self._precedents.answers_questions(pattern_id)
        return rules_out(asked, purpose)

    def _alike_in_words(self, asked: Asked) -> dict[tuple[str, ...], tuple[float, float]]:
        """For each kind of thing to add, how like it the noun asked for is, and the most alike word of the task."""
        if asked.request.aim not in NEW or not asked.words:
            return {}
        likeness = np.einsum("ij,kj->ik", self._kind_vectors, self._embed([*asked.words, *asked.request.thing[-1:]]))
        by_noun = likeness[:, -1] * bool(asked.request.thing)
        return dict(zip(self._kinds, zip(by_noun.tolist(), likeness.max(axis=1).tolist(), strict=True), strict=True))

    @cached_property
    def _kinds(self) -> list[tuple[str, ...]]:
        return list({one.kind: None for one in self._purposes if one and one.kind and one.work is Work.ADD})

    @cached_property
    def _kind_vectors(self) -> Vectors:
        return self._embed([" ".join(kind) for kind in self._kinds])
