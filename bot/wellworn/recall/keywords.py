"""Matching by words, weighted by how rare each is. Scripts without spaces are matched by pairs of characters."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from wellworn.text.words import FILLER, HUMP, word_key

Terms = frozenset[str]

# Thai, kana, CJK ideographs and Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0002fa1f"
RUN = re.compile(rf"([{UNSPACED}]+)|([^\W\d_{UNSPACED}][^\W_{UNSPACED}]*)")
IDEOGRAPH = re.compile("[\u3400-\u9fff]")
REST_OF_CLAUSE = re.compile(
    r"(?<!\bwant)(?<!\bneed)(?<!\bhow) (?:to|in|into|on|for|of|with|from|when|by) .*", re.I | re.S
)


def head(text: str) -> str:
    """What is done, without where: "Add an alias to the lexer" adds no lexer."""
    return REST_OF_CLAUSE.sub("", text)


def terms(text: str) -> Terms:
    found: set[str] = set()
    for unspaced, word in RUN.findall(unicodedata.normalize("NFKC", text)):
        found.update(_pairs(unspaced) if unspaced else _keys(word))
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


def _keys(word: str) -> list[str]:
    return [word_key(part) for part in map(str.casefold, HUMP.split(word)) if part not in FILLER]


class Rarity:
    """Weighs each term by how few of some texts have it."""

    def __init__(self, texts: Sequence[Terms]) -> None:
        self._count, self._holders = len(texts), Counter(term for text in texts for term in text)

    def share(self, of: Terms, held_by: Terms) -> float:
        return self._weight(of & held_by) / self._weight(of) if of & held_by else 0.0

    def _weight(self, found: Terms) -> float:
        return math.fsum(math.log(1 + (self._count + 1) / self._holders.get(term, 1)) for term in found)
