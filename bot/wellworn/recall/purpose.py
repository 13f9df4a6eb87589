"""Whether a task, however it is worded, asks for what a recipe's title offers."""

import re
from collections.abc import Container, Sequence
from enum import Enum, auto
from typing import NamedTuple

from wellworn.model.pattern import Pattern
from wellworn.model.shapes import fixed_folder
from wellworn.recall.aims import MAX_CHARACTERS, NEW, Aim, Request, request_of
from wellworn.recall.names import WORD, Mentions, mentions_in, own_files, proper_names
from wellworn.text.subjects import LABELS, intent_of
from wellworn.text.tasks import VERSION
from wellworn.text.words import FILLER, root, singular, word_key

ENOUGH = 0.5
"""The evidence that a task needs. Nearness gives about 0.1 for any task, and 1.5 for a typical case."""
ASKS_FOR_THE_KIND = 0.6
ASKS_FOR_ITS_LIKE = 0.35
ASKS_FOR_ANOTHER_KIND = -0.6
NAMES_NOTHING_NEW = -0.4
NAMES_A_MODEL = 0.5
NAMES_A_PLACE = 0.4
SAME_VERB = 0.4
SAYS_THE_KIND = 0.2
NAMES_A_NEWCOMER = 0.15
IS_A_WISH = 0.15
"""A wish says what the thing is for, so it reads less like a title than an order does."""
SYNONYM_FROM = 0.5
"""How alike the model finds "option" and "setting"."""
MOST_WORDS = 16

EXTENDING = frozenset(map(root, ("extend", "improve", "teach")))
EVERYDAY = frozenset(map(word_key, ("change", "update", "run", "bump")))
RELEASING = frozenset(map(root, ("release", "cut", "publish", "ship", "tag", "prepare", "make", "put")))
DEFINITE = frozenset(("the", "this", "my", "our", "their"))
VAGUE = frozenset(("support", "feature", "new"))
UPKEEP_LABEL = re.compile(r"\s*(?:build|chore|ci|docs?|perf|refactor|style|tests?)[:(]", re.I)
PLACE = re.compile(r"(?:\b(?:to|in|into|of|on|from) |^(?=\S+ \w+: ))((?:(?!(?:an?|as|to|for|new)\b)\S+ ){2,3})", re.I)
"""As in "add an alias to the Zig lexer", or "Zig lexer: add an alias"."""
RELEASE = ("Release", "version")


class Work(Enum):
    ADD = auto()
    EXTEND = auto()
    FIX = auto()
    REMOVE = auto()
    RELEASE = auto()
    OTHER = auto()


WORKS = {Aim.MAKE: Work.ADD, Aim.GAIN: Work.ADD, Aim.FIX: Work.FIX, Aim.REMOVE: Work.REMOVE, Aim.CHANGE: Work.OTHER}


class Purpose(NamedTuple):
    work: Work
    verb: str
    kind: tuple[str, ...]
    """What it works on, with the noun last: "dns provider"."""
    other_nouns: frozenset[str]
    """What its folders call such a thing."""
    names: frozenset[str]
    """The things of that kind that exist."""
    creates: bool

    @property
    def noun(self) -> str:
        return singular(self.kind[-1]) if self.kind else ""


class Asked(NamedTuple):
    request: Request
    words: tuple[str, ...]
    mentions: Mentions
    places: frozenset[str]
    """The nouns that say where the work is."""
    newcomers: frozenset[str]
    """Proper names that past titles hardly use."""
    is_labelled: bool
    is_upkeep: bool
    is_release: bool


class Closeness(NamedTuple):
    """Of one task to one recipe, by meaning."""

    nearness: float
    noun: float = 0.0
    """Between the recipe's kind and the noun that the task asks for."""
    any_word: float = 0.0
    """Between its kind and the task's most alike word."""


def purpose_of(pattern: Pattern, names: Sequence[str]) -> Purpose | None:
    """None if its title gives no order."""
    aim, verb, thing = request_of(pattern.title)
    if not verb or aim not in WORKS:
        return None
    work = Work.RELEASE if intent_of(pattern.title) == RELEASE else Work.EXTEND if verb in EXTENDING else WORKS[aim]
    made = [step.path for step in own_files(pattern) if step.action == "add" and step.path]
    folders = (word for path in made[:1] for word in WORD.findall(fixed_folder(path).lower()) if word.endswith("s"))
    kind = tuple(word for word in thing if word not in VAGUE and word not in FILLER)
    return Purpose(work, verb, kind, frozenset(map(singular, folders)), frozenset(names), bool(made))


def asked_in(task: str, familiar: Container[str]) -> Asked:
    """`familiar` has the roots of the words that past titles use."""
    text, request = task[:MAX_CHARACTERS], request_of(task)
    words = dict.fromkeys(word for word in WORD.findall(text.lower()) if word not in FILLER and word.isalpha())
    places = (singular(word) for place in PLACE.findall(f"{text} ".lower()) for word in WORD.findall(place)[1:])
    noun = "".join(request.thing[-1:])
    is_version = noun in ("release", "version") or (noun.isdigit() and bool(VERSION.search(text)))
    return Asked(
        request=request,
        words=tuple(words)[:MOST_WORDS],
        mentions=mentions_in(text),
        places=frozenset(places),
        newcomers=frozenset(name for name in proper_names(text) if root(name) not in familiar),
        is_labelled=bool(LABELS.match(text)),
        is_upkeep=bool(UPKEEP_LABEL.match(text)),
        is_release=request.verb in RELEASING and is_version,
    )


def evidence(asked: Asked, purpose: Purpose, closeness: Closeness) -> float:
    """From `ENOUGH` up, the task asks for the recipe."""
    if asked.is_upkeep or asked.request.aim is Aim.LEARN:
        return 0.0
    weight = BY_WORK[purpose.work](asked, purpose, closeness)
    return 0.0 if weight is None else weight + closeness.nearness


def rules_out(asked: Asked, purpose: Purpose) -> bool:
    """To mend a thing, or to add to one, is not to add one, however alike the two read."""
    aim = asked.request.aim
    is_within = aim in NEW and purpose.creates and purpose.noun in asked.places
    return purpose.work is Work.ADD and (aim is Aim.FIX or is_within)


def _to_add(asked: Asked, purpose: Purpose, closeness: Closeness) -> float | None:
    aim, verb, _ = asked.request
    if aim not in NEW or not purpose.kind or asked.is_release:
        return None
    said, noun = _says_the_kind(asked, purpose, closeness), _new_thing(asked.request)
    if noun == purpose.noun:
        return ASKS_FOR_THE_KIND + said
    if purpose.creates and asked.mentions.models & purpose.names:
        return NAMES_A_MODEL + said
    if purpose.noun in asked.places or (purpose.creates and _names_a_place(asked, purpose)):
        return None
    has_newcomer = purpose.creates and bool(purpose.names and asked.newcomers)
    said += NAMES_A_NEWCOMER * has_newcomer + IS_A_WISH * (not verb)
    if noun and (noun in purpose.other_nouns or closeness.noun >= SYNONYM_FROM):
        return ASKS_FOR_ITS_LIKE + said
    # Most features are of no recipe's kind. Where a task is titled like a commit, the vote tells better.
    if asked.is_labelled:
        return None
    if aim is Aim.MAKE:
        return ASKS_FOR_ANOTHER_KIND + said
    return said if has_newcomer or not verb else NAMES_NOTHING_NEW + said


def _new_thing(request: Request) -> str | None:
    """Its noun. "Give the lexer…" and "export all settings" are about things that exist."""
    aim, verb, thing = request
    if not thing or thing[0] in DEFINITE or (aim is Aim.GAIN and verb and singular(thing[-1]) != thing[-1]):
        return None
    return singular(thing[-1])


def _to_alter(asked: Asked, purpose: Purpose, closeness: Closeness) -> float | None:
    aim, _, thing = asked.request
    if aim in (Aim.REMOVE, Aim.CHANGE) or not _names_a_place(asked, purpose):
        return None
    if aim is Aim.MAKE and thing and singular(thing[-1]) == purpose.noun:
        return None
    suits = (aim in NEW) == (purpose.work is Work.EXTEND)
    return NAMES_A_PLACE * suits + _says_the_kind(asked, purpose, closeness)


def _to_remove(asked: Asked, purpose: Purpose, closeness: Closeness) -> float | None:
    aim, _, thing = asked.request
    return ASKS_FOR_THE_KIND if aim is Aim.REMOVE and thing and singular(thing[-1]) == purpose.noun else None


def _to_release(asked: Asked, purpose: Purpose, closeness: Closeness) -> float | None:
    return SAME_VERB if asked.is_release else None


def _by_verb(asked: Asked, purpose: Purpose, closeness: Closeness) -> float | None:
    """A verb such as "deprecate" says all. One such as "update" needs its object."""
    _, verb, thing = asked.request
    if word_key(verb) != word_key(purpose.verb):
        return None
    if purpose.kind:
        return SAME_VERB if thing and singular(thing[-1]) in (purpose.noun, *purpose.other_nouns) else None
    return None if word_key(verb) in EVERYDAY else SAME_VERB


def _says_the_kind(asked: Asked, purpose: Purpose, closeness: Closeness) -> float:
    said = {singular(word) for word in asked.words}
    share = sum(singular(word) in said for word in purpose.kind) / (len(purpose.kind) or 1)
    return SAYS_THE_KIND * max(share, closeness.any_word >= SYNONYM_FROM)


def _names_a_place(asked: Asked, purpose: Purpose) -> bool:
    before_the_noun = (name for name, after in asked.mentions.kinds if after == purpose.noun)
    return not purpose.names.isdisjoint((*asked.mentions.places, *before_the_noun))


BY_WORK = {
    Work.ADD: _to_add,
    Work.EXTEND: _to_alter,
    Work.FIX: _to_alter,
    Work.REMOVE: _to_remove,
    Work.RELEASE: _to_release,
    Work.OTHER: _by_verb,
}
