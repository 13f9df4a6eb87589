"""How alike tasks read: half by meaning, half by their words."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wellworn.text.tasks import WORD
from wellworn.text.words import root

MIN_CASES_PER_TERM = 3
"""A word that nearly no task has names that task's own subject, and says nothing of its kind."""
FEWEST_KEPT = 16
"""A text is often asked about again, for more neighbours."""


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


class NearestTexts:
    """For each of some texts, known by its name, the others that read most like it."""

    def __init__(self, texts: Mapping[str, str], vectors: NDArray[np.float32]) -> None:
        self._names, self._texts = list(texts), texts
        self._rows = {name: row for row, name in enumerate(texts)}
        self._likeness = Likeness(list(texts.values()), vectors)
        self._found: dict[str, list[str]] = {}

    def nearest(self, name: str, count: int) -> list[str]:
        if len(self._found.get(name, ())) < count:
            likeness = self._likeness.to(self._texts[name], self._likeness.vectors[row := self._rows[name]])
            likeness[row] = -1
            self._found[name] = [self._names[other] for other in _largest(likeness, max(count, FEWEST_KEPT))]
        return self._found[name][:count]


def _largest(values: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """Their places, the earlier of equals first. Only those that can be among them are sorted."""
    near = (
        np.flatnonzero(values >= np.partition(values, -count)[-count])
        if count < len(values)
        else np.arange(len(values))
    )
    return near[np.argsort(-values[near], kind="stable")[:count]]


def _terms(text: str) -> set[str]:
    words = [root(word) for word in WORD.findall(text)]
    return {*words, *map(" ".join, pairwise(words))}
