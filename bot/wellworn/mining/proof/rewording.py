"""Whether something that a case read asks for a claim in other words."""

from collections.abc import Iterable, Set
from math import ceil

from wellworn.mining.thresholds import REWORDED, REWORDED_HIGH_RISK, REWORDED_WITH_ITS_WORDS
from wellworn.text.spans import rewritten
from wellworn.text.statements import aloud, terms, with_terms
from wellworn.text.words import Similarity

SOME_WORDS, MOST_WORDS = 1 / 3, 3 / 4
MOST_COMPARED = 40
"""Of one witness's sentences, for one claim. Those with the most of its words come first."""


class Rewording:
    """The model hears a sentence's topic better than its order, so the bar is high unless the claim is high-risk."""

    def __init__(self, wording: str, similarity: Similarity, *, is_risky: bool, topic: Set[str] = frozenset()) -> None:
        """Any page about the work has the stems of its `topic`, so a sentence must share another."""
        self._text, self._terms, self._similarity = aloud(wording), set(terms(wording)), similarity
        self._is_risky, self._telling = is_risky, self._terms if is_risky else self._terms - topic

    def source_among(self, readings: Iterable[tuple[str, str]]) -> str | None:
        """The name of a reading that asks for it. Each is given as its name and its text."""
        fewest = 1 if self._is_risky else max(1, ceil(SOME_WORDS * len(self._terms)))
        names = {
            self._said(sentence): name
            for name, text in readings
            for sentence, words in with_terms(text)
            if len(words & self._terms) >= fewest and words & self._telling
        }
        shared = {said: len(self._terms.intersection(terms(said))) for said in names}
        closest = sorted((said for said in names if shared[said] >= fewest), key=lambda said: -shared[said])
        if not (closest := closest[:MOST_COMPARED]):
            return None
        near = zip(closest, self._similarity(self._text, closest), strict=True)
        return next((names[said] for said, cosine in near if cosine >= self._bar(shared[said])), None)

    def _said(self, sentence: str) -> str:
        """Without the other code that it quotes: `make lint` reads much like `make test`, and does not ask for it."""
        return aloud(rewritten(sentence, code=lambda span: span.code if self._terms >= set(terms(span.code)) else " "))

    def _bar(self, shared: int) -> float:
        if self._is_risky:
            return REWORDED_HIGH_RISK
        return REWORDED_WITH_ITS_WORDS if shared >= max(2, MOST_WORDS * len(self._terms)) else REWORDED
