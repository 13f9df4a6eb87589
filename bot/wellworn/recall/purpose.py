"""Whether a task, however it is worded, asks for what a recipe's title offers."""

from enum import Enum, auto
from typing import NamedTuple

from wellworn.recall.aims import MAX_CHARACTERS, NEW, Aim, Request, request_of
from wellworn.recall.names import WORD, Mentions, mentions_in
from wellworn.text.words import FILLER, root

ENOUGH = 0.5
"""The evidence that a task needs. How near it reads gives about 0.1 for any task, and 1.5 for a typical case."""
ASKS_FOR_THE_KIND = 0.6
NAMES_A_MODEL = 0.5
NAMES_A_PLACE = 0.4
SAME_VERB = 0.4
SAYS_THE_KIND = 0.15
ASKS_FOR_ANOTHER_KIND = -0.5
ONLY_READS_ALIKE = -0.4
EXTENDING = frozenset(map(root, ("extend", "improve", "teach")))
EVERYDAY = frozenset(map(root, ("change", "update", "run", "use", "make", "set")))
VAGUE = frozenset(map(root, ("support", "feature", "new", "a", "an", "the")))
UPKEEP = frozenset("build chore ci doc docs perf refactor style test tests".split())


class Work(Enum):
    ADD = auto()
    EXTEND = auto()
    FIX = auto()
    REMOVE = auto()
    OTHER = auto()


class Purpose(NamedTuple):
    work: Work
    verb: str
    kind: tuple[str, ...]
    """The roots of what it works on, with the noun last: "DNS provider"."""
    names: frozenset[str]
    """The things of that kind that exist."""


class Asked(NamedTuple):
    request: Request
    words: frozenset[str]
    mentions: Mentions
    is_upkeep: bool
    """Whether it has a label such as `docs:`."""


def purpose_of(title: str, names: frozenset[str]) -> Purpose | None:
    """None if the title gives no order."""
    aim, verb, thing = request_of(title)
    works = {Aim.MAKE: Work.ADD, Aim.GAIN: Work.ADD, Aim.FIX: Work.FIX, Aim.REMOVE: Work.REMOVE, Aim.CHANGE: Work.OTHER}
    if not verb or aim not in works:
        return None
    kind = tuple(word for word in thing if word not in VAGUE and word not in FILLER)
    return Purpose(Work.EXTEND if verb in EXTENDING else works[aim], verb, kind, names)


def asked_in(task: str) -> Asked:
    words = WORD.findall(task[:MAX_CHARACTERS].lower())
    is_upkeep = bool(words) and words[0] in UPKEEP and task.strip()[len(words[0]) :].startswith((":", "("))
    return Asked(request_of(task), frozenset(map(root, words)), mentions_in(task), is_upkeep)


def evidence(asked: Asked, purpose: Purpose, nearness: float) -> float:
    """From `ENOUGH` up, the task asks for the recipe."""
    if asked.is_upkeep or asked.request.aim is Aim.LEARN:
        return 0.0
    by_words = {Work.ADD: _to_add, Work.REMOVE: _to_remove, Work.OTHER: _by_verb}.get(purpose.work, _to_alter)
    weight = by_words(asked, purpose)
    return 0.0 if weight is None else weight + nearness


def _to_add(asked: Asked, purpose: Purpose) -> float | None:
    aim = asked.request.aim
    if aim not in NEW or not purpose.kind:
        return None
    if _asks_for_the_kind(asked, purpose) and asked.request.thing[0] != "the":
        return ASKS_FOR_THE_KIND + _says_the_kind(asked, purpose)
    if asked.mentions.models & purpose.names:
        return NAMES_A_MODEL + _says_the_kind(asked, purpose)
    if _names_a_place(asked, purpose):
        return None
    return _says_the_kind(asked, purpose) + (ASKS_FOR_ANOTHER_KIND if aim is Aim.MAKE else 0.0)


def _to_alter(asked: Asked, purpose: Purpose) -> float | None:
    aim = asked.request.aim
    suits = aim in ((Aim.FIX, Aim.REPORT) if purpose.work is Work.FIX else NEW)
    if not _names_a_place(asked, purpose) or aim in (Aim.REMOVE, Aim.CHANGE):
        return None
    if aim is Aim.MAKE and _asks_for_the_kind(asked, purpose):
        return None
    return NAMES_A_PLACE * suits + _says_the_kind(asked, purpose)


def _to_remove(asked: Asked, purpose: Purpose) -> float | None:
    return ASKS_FOR_THE_KIND if asked.request.aim is Aim.REMOVE and _asks_for_the_kind(asked, purpose) else None


def _by_verb(asked: Asked, purpose: Purpose) -> float | None:
    if asked.request.verb == purpose.verb and purpose.verb not in EVERYDAY and not purpose.kind:
        return SAME_VERB
    return None


def _asks_for_the_kind(asked: Asked, purpose: Purpose) -> bool:
    return bool(purpose.kind) and asked.request.thing[-1:] == purpose.kind[-1:]


def _says_the_kind(asked: Asked, purpose: Purpose) -> float:
    return SAYS_THE_KIND * len(asked.words.intersection(purpose.kind)) / (len(purpose.kind) or 1)


def _names_a_place(asked: Asked, purpose: Purpose) -> bool:
    before_the_noun = (name for name, after in asked.mentions.kinds if after in purpose.kind[-1:])
    return not purpose.names.isdisjoint((*asked.mentions.places, *before_the_noun))
