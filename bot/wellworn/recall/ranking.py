"""How well each pattern fits a query, by its meaning, words, files, tools and errors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wellworn.model.pattern import Pattern
from wellworn.recall.cues import cues_of
from wellworn.recall.keywords import Rarity, head, terms
from wellworn.recall.query import MAX_TEXT, Query

FITS_FROM = 0.6
MEANING_SHARE = 0.6
OTHER_WORDS_COST = 0.1
"""What is taken off a likeness of meaning that has to stand without the keywords."""
FILES_WEIGHT = 0.25
TOOLS_WEIGHT = 0.1
SAME_ERROR_FROM = 0.7
MOSTLY_READABLE = 0.5
SOME_WORDS = 0.25


class Signs(NamedTuple):
    """Of one pattern for one query, each from 0 to 1."""

    meaning: float
    keywords: float
    files: float
    tools: float
    error: float


class Rank(NamedTuple):
    """A higher one comes first."""

    vote: float
    fit: float


class Ranker:
    def __init__(self, patterns: Sequence[Pattern], vectors: NDArray[np.float32]) -> None:
        """`vectors` has a unit row for each pattern's description."""
        self._vectors, self._cues = vectors, list(map(cues_of, patterns))
        self._titles = Rarity([cues.title for cues in self._cues])
        self._heads = Rarity([cues.head for cues in self._cues])
        self._bodies = Rarity([cues.body for cues in self._cues])
        self._tools = Rarity([cues.tools for cues in self._cues])
        self._errors = Rarity([error for cues in self._cues for error in cues.errors])

    def signs(self, query: Query, vector: NDArray[np.float32] | None) -> Iterator[Signs]:
        words, first_words = terms(query.text), terms(head(query.text))
        # Agents often paste an error as their task.
        pasted = terms(query.error[-MAX_TEXT:]) if query.error else words
        tools = frozenset(tool.strip().casefold() for tool in query.tools)
        for cues, own in zip(self._cues, self._vectors, strict=True):
            in_title = self._titles.share(cues.title, words) * self._heads.share(cues.head, first_words)
            yield Signs(
                meaning=0.0 if vector is None else float(own @ vector),
                keywords=max(in_title, self._bodies.share(words, cues.body)),
                files=sum(map(cues.names, query.files)) / (len(query.files) or 1),
                tools=self._tools.share(tools, cues.tools),
                error=max((self._errors.share(error, pasted) for error in cues.errors), default=0.0),
            )


def rank(query: Query, signs: Signs, readable: float, vote: float | None) -> Rank | None:
    """None if it does not fit. `readable` is the share of the query that the model understands.

    Words cannot tell "Add a lexer" from "Fix a lexer" as well as past cases can. So where those know a pattern and
    have a `vote`, only that says that it fits a task. A file or an error is evidence that they do not have.
    """
    fit = _blend(query, signs, readable)
    # The model finds any two texts in an unreadable script alike, so its nearest cases prove nothing alone.
    if vote and (readable >= MOSTLY_READABLE or signs.keywords >= SOME_WORDS):
        return Rank(vote, fit)
    is_open = vote is None or signs.files > 0 or signs.error >= SAME_ERROR_FROM
    return Rank(0.0, fit) if is_open and fit >= FITS_FROM else None


def _blend(query: Query, signs: Signs, readable: float) -> float:
    if query.text:
        share = MEANING_SHARE * readable
        fit = max(share * signs.meaning + (1 - share) * signs.keywords, readable * signs.meaning - OTHER_WORDS_COST)
    else:
        fit = FITS_FROM if (signs.files if query.files else signs.tools) else 0.0
    fit += FILES_WEIGHT * signs.files + TOOLS_WEIGHT * signs.tools
    return min(1.0, max(fit, signs.error if signs.error >= SAME_ERROR_FROM else 0.0))
