"""What a repository calls the things in a folder or a file: by that place's name, and by the words of its titles."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from posixpath import basename, splitext

from wellworn.mining.thresholds import MIN_WITNESSES, NAMED_BY, NAMED_BY_IF_IN_PATH, TIMES_AS_OFTEN
from wellworn.model.file_roles import DATA, DOCS, MIGRATION, PROSE
from wellworn.model.shapes import WILDCARD, fixed_folder, is_open
from wellworn.model.templates import WORD_BREAK
from wellworn.text.subjects import LABELS, subject_of, verb_of
from wellworn.text.words import FILLER, QUALIFIERS, singular

WORD = re.compile(r"(?<![\w./`'-])[A-Za-z]{2,}(?![\w/`'(-]|\.\w)")
NO_KIND = frozenset(
    "src lib app pkg internal core common shared main util helper misc source file asset static resource public "
    "type constant tool script test spec doc package module component model view data base index extra feat feature "
    "fix new support allow initial basic more some via when setup code implementation ability".split()
)
"""Folders and words that any project has, and that name no kind of thing in it."""
USUAL_FOLDERS = (
    (MIGRATION, "migration"),
    (
        re.compile(r"(^|/)(i18n|l10n|langs?|languages|locales?|translations)/\*\.(json|ya?ml|po|toml|[jt]s)$"),
        "language",
    ),
    (re.compile(r"(^|/)(cli|cmd)/\*"), "command"),
)
"""Folders that hold the same kind of thing in any project."""
NEAREST_FOLDERS = 3


class Vocabulary:
    """How many of a repository's titles have each word."""

    def __init__(self, titles: Sequence[str]) -> None:
        self._count, self._titles = len(titles), Counter(word for title in titles for word in set(words_of(title)))

    def share(self, word: str) -> float:
        return self._titles[word] / (self._count or 1)


def words_of(title: str) -> list[str]:
    return [singular(word.lower()) for word in WORD.findall(LABELS.sub("", subject_of(title)))]


def nouns_in(shape: str) -> list[list[str]]:
    """The words of its file's name and of its nearest folders, nearest first."""
    name = splitext(WILDCARD.sub("", basename(shape)))[0]
    places = [name, *fixed_folder(shape).split("/")[::-1][:NEAREST_FOLDERS]]
    return [words for place in places if (words := [w.lower() for w in WORD_BREAK.split(place) if w.isalpha()])]


def thing_of(shape: str, titles: Sequence[str], vocabulary: Vocabulary) -> str | None:
    """Such as "notification provider", for `notification-providers/*.js`. `titles` are of changes to that place."""
    said = [words_of(title) for title in titles]
    anywhere = Counter(word for words in said for word in set(words))
    heads = Counter(word for words in said for word in _heads(words))
    places = [words for words in nouns_in(shape)[: None if is_open(shape) else 1] if _is_a_kind(words)]

    def is_usual(count: int, share: float) -> bool:
        return count >= max(MIN_WITNESSES, share * len(titles))

    def is_borne_out(place: list[str]) -> bool:
        if _is_plural(place[-1]):
            telling = place if is_open(shape) else place[-1:]
            return any(is_usual(anywhere[singular(word)], NAMED_BY_IF_IN_PATH) for word in telling)
        return is_usual(heads[place[-1]], NAMED_BY)

    if is_open(shape) and (usual := next((noun for folder, noun in USUAL_FOLDERS if folder.search(shape)), None)):
        return usual
    if place := next(filter(is_borne_out, places), None):
        return _qualified(singular(place[-1]), said, titles, place[:-1])
    for word, count in heads.most_common():
        if is_usual(count, NAMED_BY) and count / len(titles) >= TIMES_AS_OFTEN * vocabulary.share(word):
            return _qualified(word, said, titles, [])
    if PROSE.search(shape) and DOCS.search(f"{basename(fixed_folder(shape))}/"):
        return "docs page"
    nearest = nouns_in(shape)[:1]
    if nearest and nearest[0] in places and _is_plural(nearest[0][-1]) and (is_open(shape) or DATA.search(shape)):
        return " ".join([*nearest[0][:-1], singular(nearest[0][-1])])
    return None


def _heads(words: list[str]) -> set[str]:
    """The nouns that end a phrase. "Add system packages" adds no system."""
    return {word for word, after in pairwise([*words, "the"]) if _may_name(word) and not _may_name(after)}


def names_many(name: str) -> bool:
    """Such as `options` or `known_model_names`."""
    words = [word.lower() for word in WORD_BREAK.split(name) if word]
    return bool(words) and _is_plural(words[-1]) and _is_a_kind(words)


def _is_a_kind(words: list[str]) -> bool:
    """`types` is none, and `monitor-types` is."""
    return any(singular(word) not in NO_KIND for word in words)


def _may_name(word: str) -> bool:
    return word not in NO_KIND and word not in FILLER and word not in QUALIFIERS and not verb_of(word)


def _is_plural(word: str) -> bool:
    return len(word) > 3 and singular(word) != word


def _qualified(noun: str, said: Sequence[list[str]], titles: Sequence[str], in_path: list[str]) -> str:
    """With the word that its folder or most of its titles put before it, spelt as they do: "DNS provider"."""
    before = Counter(first for words in said for first, second in set(pairwise(words)) if second == noun)
    having = sum(noun in words for words in said)
    usual = [word for word, count in before.items() if _may_name(word) and count >= max(MIN_WITNESSES, having / 2)]
    spellings = Counter(word for title in titles for word in WORD.findall(title))
    words = [*(in_path or usual[:1]), noun]
    return " ".join(word.upper() if spellings[word.upper()] > spellings[word] else word for word in words)
