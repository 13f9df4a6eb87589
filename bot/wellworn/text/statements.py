"""The sentences in any text that an agent reads, such as a page, a log or source code, and code read aloud."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from wellworn.text.sentences import SENTENCE_END
from wellworn.text.words import FILLER, HUMP, root

LONGEST = 400
JOINING_WORDS = FILLER | {"not", "never", "no", "don't", "before", "after", "without"}
MARKER = re.compile(r"(?:#+|//+|/?\*+|<!--|[->]|\"\"\") ?|")
PLAIN_WORD = re.compile(r"[(\"'*]*[^\W\d_]+(?:['’-][^\W\d_]+)*[)\"'*.,;:!?]*")
FEWEST_PLAIN_WORDS = 3
PART_OF_A_NAME = re.compile(r"[^\W_]+")


def statements(text: str) -> Iterator[str]:
    """One from a comment keeps the comment's mark. Unlike in Markdown, a line seldom goes on in the next."""
    for marker, paragraph in _paragraphs(text):
        for sentence in SENTENCE_END.sub("\\g<0>\n", paragraph).split("\n"):
            if _is_prose(sentence := sentence[:LONGEST].strip()):
                yield marker + sentence


@lru_cache(maxsize=2048)
def with_terms(text: str) -> list[tuple[str, frozenset[str]]]:
    return [(sentence, frozenset(terms(sentence))) for sentence in statements(text)]


def aloud(text: str) -> str:
    """`audit_log.setLevel(0)` is "audit log set level 0"."""
    return " ".join(PART_OF_A_NAME.findall(HUMP.sub(" ", text))).lower()


def terms(text: str) -> list[str]:
    """The stems of its words, and of the parts of its names, each once."""
    return list(dict.fromkeys(chain.from_iterable(map(_terms_of_token, text.split()))))


def could_be_prose(line: str) -> bool:
    """Quick, and true of few lines of code."""
    return not JOINING_WORDS.isdisjoint(line.lower().split()) and not line.endswith((";", "{"))


@lru_cache(maxsize=50_000)
def _terms_of_token(token: str) -> tuple[str, ...]:
    return tuple(root(word) for word in aloud(token[:LONGEST]).split() if len(word) > 1 and word not in FILLER)


def _paragraphs(text: str) -> Iterator[tuple[str, str]]:
    marker, lines = "", list[str]()
    for line in (*map(str.strip, text.split("\n")), ""):
        if lines:
            rest = line.removeprefix(marker.strip()).lstrip() if marker.startswith(("#", "/")) else line
            if rest[:1].islower() and lines[-1][-1] not in ".;{}!?" and not rest.endswith((";", "{")):
                lines.append(rest)
                continue
            yield marker, " ".join(lines)
            lines = []
        if could_be_prose(line):
            marker = found[0] if (found := MARKER.match(line)) else ""
            lines = [line[len(marker) :]]


def _is_prose(sentence: str) -> bool:
    tokens = sentence.split()
    plain = sum(map(bool, map(PLAIN_WORD.fullmatch, tokens)))
    return could_be_prose(sentence) and plain >= max(FEWEST_PLAIN_WORDS, len(tokens) / 2)
