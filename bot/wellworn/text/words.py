"""The English that wellworn reads: the forms of a word, the words that say nothing, verbs and negation."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, TypeVar

Verb = Literal["add", "delete", "modify", "generate"]
Meaning = TypeVar("Meaning")
Similarity = Callable[[str, Sequence[str]], list[float]]
"""How near each of some texts is to one text in meaning, from -1 to 1."""

WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?")
HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
SMALL_WORDS = frozenset("a an the to for of in on at by from with and or as into is are be it this that please".split())
"""These only join the others. A title keeps them, but never starts or ends with one."""
FILLER = SMALL_WORDS | frozenset(
    "all always any been can come comes do does each every get gets has have how i if its make me must my need one "
    "ones only our prefer should so some their them then there these they those up use used uses using want we what "
    "when which will you your".split()
)
# `stem` and these two lists make the keys of corrections, which are stored. Any change to them loses those claims.
CORRECTION_FILLER = (SMALL_WORDS - {"from", "as", "into"}) | frozenset(
    "these those its it's that's was i we you our your my use uses using used run runs running do doing go via just "
    "always instead here there should must one ones no yes ok wrong right try again fix still work works thing "
    "also".split()
)
QUALIFIERS = frozenset(
    "not never don't dont doesn't can't without unless except only if when until before after".split()
)
"""Without one of these, the rest of a phrase would say something else."""
NEGATION = re.compile(
    r"\b(?:never|not|cannot|\w+n't|avoid|no longer|instead of|rather than|without|forbidden|prohibited|banned)\b",
    re.IGNORECASE,
)


def letters(text: str) -> str:
    """Case, spacing, quotes and markup can all differ between a text and what is copied from it."""
    return re.sub(r"[\W_]+", "", text).casefold()


def singular(noun: str) -> str:
    if len(noun) <= 3 or noun.endswith(("ss", "us", "is", "ics", "news", "series")):
        return noun
    if noun.endswith("ies"):
        return f"{noun.removesuffix('ies')}y"
    return re.sub(r"(?:(?<=[cs]h|ss)e|(?<=x)e)?s$", "", noun)


def stem(word: str) -> str:
    word = word.lower().removesuffix("()")
    return re.sub(r"(?<=[a-z]{3})(?:ing|ed|es|e|s)$", "", word) if word.isalpha() and word not in QUALIFIERS else word


@lru_cache(maxsize=20_000)
def root(word: str) -> str:
    """The stem, without what an ending does to its spelling: "dropped" is "drop", and "entries" is "entry"."""
    return re.sub(r"(?<=\w\w)(?:([a-z])\1|i)$", lambda end: end[1] or "y", stem(word.removesuffix("'s")))


def _by_root(groups: dict[Meaning, str]) -> dict[str, Meaning]:
    return {root(word): meaning for meaning, words in groups.items() for word in words.split()}


ACTIONS = _by_root(
    {
        "Add": "add new implement create introduce",
        "Remove": "remove drop delete",
        "Update": "update upgrade refresh",
        "Fix": "fix",
        "Bump": "bump",
        "Release": "release",
        "Prepare": "prepare prep",
    }
)
"""Verbs by which tasks ask for the same work."""
VERBS: dict[str, Verb] = _by_root(
    {
        "add": "add create introduce new fresh enable",
        "delete": "delete remove drop retire rid throw disable uninstall",
        "modify": "edit change modify update touch bump fix",
        "generate": "regenerate generate rebuild",
    }
)
"""What a sentence does to a file. That is coarser: to fix and to bump are other tasks, but both modify."""
SYNONYMS = _by_root({"start": "begin", root("store"): "save", "run": "execute"})


@lru_cache(maxsize=20_000)
def word_key(word: str) -> str:
    """The same for a word's forms, and for verbs that ask for the same work."""
    return word.lower() if word.lower() in SMALL_WORDS else ACTIONS.get(root(word), root(word))


def stems(text: str) -> list[str]:
    """The words that carry meaning, in order."""
    words = WORD.findall(NEGATION.sub(" ", text.replace("’", "'").lower()))
    return [SYNONYMS.get(root(word), root(word)) for word in words if word not in FILLER]


def verbs(text: str) -> list[Verb]:
    return [VERBS[word] for word in stems(text) if word in VERBS]


def polar_stems(sentence: str) -> tuple[set[str], set[str]]:
    """The words of what a sentence asks for, and of what it rules out."""
    asked, ruled_out = set[str](), set[str]()
    for clause in re.split(r"[;:,]| [-–—] |\bbut\b", sentence.replace("’", "'")):
        before, *after = NEGATION.split(clause)
        preferred, found, other = before.lower().partition("prefer ")[2].partition(" to ")
        asked.update(stems(preferred if found else before))
        ruled_out.update(stems(other))
        for count, part in enumerate(after):
            (asked if count % 2 else ruled_out).update(stems(part))
    return asked, ruled_out
