"""Reading what a person wants out of one message, clause by clause. The forms are English."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wellworn.mining.claims.correction_phrases import SENTENCE, Phrase, phrases
from wellworn.mining.triggers import always
from wellworn.model.trigger import Trigger
from wellworn.text.words import CORRECTION_FILLER, FILLER, stem

LONGEST = 500
MOST_TERMS = 6
HANDS_OVER = re.compile(r"\b(?:commit|push)(?:s|ting|ing)?\b|\b(?:prs?|pull requests?)\b", re.IGNORECASE)
PULL_REQUEST = re.compile(r"\b(?:prs?|pull requests?)\b", re.IGNORECASE)
CLAUSE = re.compile(r"\s*(?:[,;+&]|\b(?:and|then|but)\b)\s*", re.IGNORECASE)
INSISTS = re.compile(
    r"\b(?:always|you forgot(?: to)?|(?:do ?n'?o?t|never) forget(?: to)?|remember to|make sure (?:to|you)|every time"
    r"|from now on)\b",
    re.IGNORECASE,
)
NEEDLESS = re.compile(
    r"\b(?:(?:do ?n'?o?t|never) (?:need|want|care about|bother with)|no (?:need|reason) (?:for|to)(?: bother with)?)"
    r"(?: to)?(?: keep| have| add| use)? (?P<thing>[^,;]+)",
    re.IGNORECASE,
)
BESIDES = re.compile(r"^\W*also | (?:as well|too)\W*$", re.IGNORECASE)
UPKEEP = re.compile(r"(?:update|run|bump|regenerate|sign|include|follow|use|mention|link|add|squash|rebase)\b", re.I)
KIND_OF_DELIVERY = re.compile(
    r"\b(?:as (?:an? )?(?P<as>draft)\b"
    r"|(?P<kind>draft|signed|conventional|atomic|separate|stacked) (?P<of>commit|pr|pull))",
    re.IGNORECASE,
)
SAYS_NOTHING = frozenset(
    stem(word)
    for word in (
        *FILLER,
        *CORRECTION_FILLER,
        *"need want think know see worry bother care mind like sure yet now too well first again".split(),
        *"commit push pr pull request merge change changes file files code anything everything else other more".split(),
        *"add make let's lets new get good really actually understand".split(),
    )
)
"""A wish made only of these is about the work in hand."""


class Wish(NamedTuple):
    phrase: Phrase
    sentence: str
    is_standing: bool
    moment: Trigger = always.WORKING

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(term for term in self.phrase.terms if term[1:] not in SAYS_NOTHING)


@lru_cache(maxsize=20_000)
def wishes(message: str) -> tuple[Wish, ...]:
    # People point to a file with an at sign, with or without its ending.
    plain = re.sub(r"(?<!\S)@(?=\w)|(?<=\w)\.md\b", "", message[:LONGEST].replace("’", "'"), flags=re.IGNORECASE)
    sentences = (one.strip() for one in SENTENCE.split(plain))
    found = (wish for sentence in sentences if not sentence.endswith("?") for wish in _read(sentence))
    return tuple(wish for wish in found if 0 < len(wish.terms) <= MOST_TERMS)


def _read(sentence: str) -> Iterator[Wish]:
    moment = always.OPENING_A_PULL_REQUEST if PULL_REQUEST.search(sentence) else always.COMMITTING
    hands_over = bool(HANDS_OVER.search(sentence))
    if hands_over and (kind := KIND_OF_DELIVERY.search(sentence)):
        adjective, is_commit = (kind["as"] or kind["kind"]).lower(), (kind["of"] or "").lower() == "commit"
        words = f"make {adjective} commits" if is_commit else f"open a {adjective} pull request"
        yield Wish(Phrase(tuple(words.split())), sentence, True, always.COMMITTING if is_commit else moment)
    if not INSISTS.search(sentence) and (needless := NEEDLESS.search(sentence)):
        yield from (Wish(one, sentence, True) for one in phrases(f"never {needless['thing']}"))
    elif ruling := [one for one in phrases(INSISTS.sub("", sentence)) if one.avoid]:
        yield from (Wish(one, sentence, True) for one in ruling)
    else:
        for clause in CLAUSE.split(sentence):
            insists, bare = bool(INSISTS.search(clause)), BESIDES.sub("", INSISTS.sub("", clause))
            for one in phrases(bare):
                is_tagged_on = hands_over and bool(UPKEEP.match(" ".join(one.want)))
                yield Wish(one, sentence, insists or is_tagged_on, moment if is_tagged_on else always.WORKING)
