"""Which recipes a task calls for: by the vote of past cases, and by what its words ask for."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from wellworn.model.pattern import Pattern
from wellworn.recall.aims import Aim
from wellworn.recall.precedent import Precedents
from wellworn.recall.purpose import ENOUGH, Purpose, Work, asked_in, evidence, purpose_of

WITHOUT_CASES = 1.5
"""Where there are no cases, the likeness to the entry's own words has to speak for them too."""


class Chooser:
    def __init__(
        self,
        patterns: Sequence[Pattern],
        vectors: NDArray[np.float32],
        precedents: Precedents,
        borrowed: Collection[int] = (),
    ) -> None:
        """`vectors` has a row for each pattern's description. Our cases say nothing of the `borrowed` rows."""
        self._vectors, self._precedents = vectors, precedents
        self._ids = ["" if row in borrowed else pattern.id for row, pattern in enumerate(patterns)]
        self._purposes = [
            purpose_of(pattern.title, frozenset(precedents.names.get(own, ())))
            for own, pattern in zip(self._ids, patterns, strict=True)
        ]

    def votes(self, task: str, vector: NDArray[np.float32]) -> list[float | None]:
        """For each pattern, up to 1 if the task calls for it, 0 if it does not, and None if that is left open."""
        asked, votes = asked_in(task), self._precedents.vote(task, vector)
        nearness = self._precedents.nearness(vector)
        meanings = np.einsum("ij,j->i", self._vectors, vector).tolist()
        found: list[float | None] = []
        for own, purpose, meaning in zip(self._ids, self._purposes, meanings, strict=True):
            vote = votes.get(own, 0.0) if own in self._precedents.known else None
            if purpose:
                near = meaning + nearness[own] if own in nearness else meaning * WITHOUT_CASES
                if (weight := evidence(asked, purpose, near)) >= ENOUGH:
                    vote = max(vote or 0.0, weight / (weight + ENOUGH))
                elif vote != 0 and self._is_ruled_out(asked.request.aim, purpose, own):
                    vote = 0.0
            found.append(vote)
        return found

    def _is_ruled_out(self, aim: Aim, purpose: Purpose, pattern_id: str) -> bool:
        if aim is Aim.LEARN:
            return not self._precedents.answers_questions(pattern_id)
        return aim is Aim.FIX and purpose.work is Work.ADD and pattern_id not in self._precedents.known
