"""How alike tasks read: half by meaning, half by their words."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wellworn.text.tasks import stems

MIN_CASES_PER_TERM = 3
"""A word that nearly no task has names that task's own subject, and says nothing of its kind."""


class Likeness:
    def __init__(self, texts: Sequence[str], vectors: NDArray[np.float32], cases: Sequence[int] | None = None) -> None:
        """`cases` says how many cases have each text, if not one."""
        self.vectors = vectors
        counts = np.array(cases or [1] * len(texts))
        rows: dict[str, list[int]] = defaultdict(list)
        for row, text in enumerate(texts):
            for term in _terms(text):
                rows[term].append(row)
        total = int(counts.sum())
        self.terms = {
            term: (np.array(found), math.log(1 + total / having) ** 2)
            for term, found in rows.items()
            if (having := counts[found[0]] if len(found) == 1 else counts[found].sum()) >= MIN_CASES_PER_TERM
        }
        squares = np.full(len(texts), 1e-9)
        for found, weight in self.terms.values():
            squares[found] += weight
        self.norms = np.sqrt(squares)

    def to(self, text: str, vector: NDArray[np.float32]) -> NDArray[np.float64]:
        """From 0 to 1, for each of the texts."""
        words, squares = np.zeros(len(self.norms)), 1e-9
        for found, weight in filter(None, map(self.terms.get, sorted(_terms(text)))):
            words[found] += weight
            squares += weight
        # One row at a time is too little work for BLAS, whose threads would cost more than they save.
        meaning = np.einsum("ij,j->i", self.vectors, vector)
        # Rounded, so that equal texts tie on every machine.
        return np.asarray((meaning + words / self.norms / math.sqrt(squares)) / 2, np.float64).round(5)


def _terms(text: str) -> set[str]:
    words = stems(text)
    return {*words, *map(" ".join, pairwise(words))}
