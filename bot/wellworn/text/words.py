"""The English that the gates understand: verbs of change, negation, and the stems of other words."""

import re
from typing import Literal

Verb = Literal["add", "delete", "modify", "generate"]

WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?")
ENDINGS = ("ically", "ation", "ially", "ial", "ing", "ies", "ied", "es", "ed", "ly", "s", "e", "y")
STEM_LENGTH = 8
SYNONYMS = {"begin": "start", "sav": "stor", "execut": "run"}
FILLER = frozenset(
    WORD.findall(
        "a all always an and any are as at be been by can come comes do does each every for from get gets has have "
        "if in into is it its make must of on one ones only or our please prefer should so some that the their "
        "them then there these they this those to up use used uses using we when which will with you your "
    )
)
NEGATION = re.compile(
    r"\b(?:never|not|cannot|\w+n't|avoid|no longer|instead of|rather than|without|forbidden|prohibited|banned)\b",
    re.IGNORECASE,
)


def stem(word: str) -> str:
    """Crude, but the same for the forms of a word."""
    word = word.lower().removesuffix("'s")
    for ending in ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
            break
    if len(word) > 3 and word[-1] == word[-2] and word[-1].isalpha():
        word = word[:-1]
    return word[:STEM_LENGTH] if word.isascii() and word.isalpha() else word


SPELLINGS: dict[Verb, str] = {
    "add": "add create introduce new fresh enable",
    "delete": "delete remove drop retire rid throw disable uninstall",
    "modify": "edit change modify update touch bump fix",
    "generate": "regenerate generate rebuild",
}
VERBS = {stem(word): verb for verb, words in SPELLINGS.items() for word in words.split()}


def stems(text: str) -> list[str]:
    """The words that carry meaning, in order."""
    words = WORD.findall(NEGATION.sub(" ", text.replace("’", "'").lower()))
    return [SYNONYMS.get(root := stem(word), root) for word in words if word not in FILLER]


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
