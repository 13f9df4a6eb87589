"""Matching by words, weighted by how rare each is. Scripts without spaces are matched by pairs of characters."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from wellworn.text.words import FILLER, word_key

# Thai, kana, CJK ideographs and Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0002fa1f"
RUN = re.compile(rf"([{UNSPACED}]+)|([^\W\d_{UNSPACED}][^\W_{UNSPACED}]*)")
IDEOGRAPH = re.compile("[\u3400-\u9fff]")
HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
REST_OF_CLAUSE = re.compile(
    r"(?<!\bwant)(?<!\bneed)(?<!\bhow) (?:to|in|into|on|for|of|with|from|when|by) .*", re.I | re.S
)


def head(text: str) -> str:
    """What is done, without where: "Add an alias to the lexer" adds no lexer."""
    return REST_OF_CLAUSE.sub("", text)


def terms(text: str) -> frozenset[str]:
    found: set[str] = set()
    for unspaced, word in RUN.findall(unicodedata.normalize("NFKC", text)):
        found.update(_pairs(unspaced) if unspaced else _stems(word))
    return frozenset(found)


def latin_share(text: str) -> float:
    """How much of the text the default model can read. It finds all other scripts alike."""
    if text.isascii():
        return 1.0
    letters = [character for character in text if character.isalpha()]
    # A character of an unspaced script says about as much as three letters.
    other = sum(3 if character >= "\u2e80" else 1 for character in letters if character > "\u024f")
    latin = sum(character <= "\u024f" for character in letters)
    return latin / (latin + other) if other else 1.0


def _pairs(run: str) -> list[str]:
    """Also each ideograph, which has a meaning by itself. Some pairs only straddle two words."""
    return [*(run[start : start + 2] for start in range(max(1, len(run) - 1))), *IDEOGRAPH.findall(run)]


@lru_cache(maxsize=20_000)
def _stems(word: str) -> tuple[str, ...]:
    parts = (part.casefold() for part in HUMP.split(word))
    return tuple(word_key(part) for part in parts if part not in FILLER)


class Keywords:
    """An inverted index over some texts, each given as its terms."""

    def __init__(self, texts: Iterable[Collection[str]]) -> None:
        holders = defaultdict(list)
        self._count = 0
        for self._count, text in enumerate(texts, 1):
            for term in text:
                holders[term].append(self._count - 1)
        self._holders = {term: np.array(rows, np.intp) for term, rows in holders.items()}
        self._totals = self._shared(self._holders)

    def share_of_each_text(self, query: Collection[str]) -> NDArray[np.float32]:
        """How much of each text the query holds."""
        return (self._shared(query) / np.maximum(self._totals, 1e-9)).astype(np.float32)

    def share_of_query(self, query: Collection[str]) -> NDArray[np.float32]:
        """How much of the query each text holds."""
        return self._shared(query) / np.float32(sum(map(self._weight, query)) or 1)

    def _shared(self, query: Collection[str]) -> NDArray[np.float32]:
        sums = np.zeros(self._count, np.float32)
        for term in sorted(query):
            if (rows := self._holders.get(term)) is not None:
                sums[rows] += self._weight(term)
        return sums

    def _weight(self, term: str) -> float:
        return math.log(1 + (self._count + 1) / max(1, len(self._holders.get(term, ()))))
