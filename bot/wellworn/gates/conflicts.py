"""Whether a pattern tells an agent to do what a rule or another pattern rules out, or the reverse.

A false conflict hides a good pattern, so only a plain prohibition counts. "Never push without `make test`" and
"do not edit `CHANGES` unless you are releasing" are none.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from wellworn.entries.duties import needs_in
from wellworn.gates.passages import Passage, quote
from wellworn.model.duty import Need
from wellworn.model.shapes import ANY_DEPTH, covers
from wellworn.text.conditions import as_shape
from wellworn.text.mentions import CONDITION, CONDITION_FIRST, Mention, includes, mentions, same_path
from wellworn.text.sentences import sentences, without_when
from wellworn.text.spans import spans
from wellworn.text.words import polar_stems, stems

SAME_WORDS = 0.75
BY_HAND = re.compile(r"by hand|hand-edit|manually|directly|generated", re.IGNORECASE)
BARE_COMMAND = re.compile(
    r"(?:\b(?:never|do not|don't|avoid) (?:use|run|using|running)|^avoid:(?: using| running)?"
    r"|\binstead of|\brather than|, (?:not|never))"
    r"\** (?P<command>[a-z][\w-]*(?: [\w=-]+){0,3}?)(?: or (?P<other>[a-z][\w-]*))?"
    r"(?: here| directly)?\**(?:[.;:,)]|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Conflict:
    ours: str
    theirs: Passage

    def __str__(self) -> str:
        return f"{quote(self.ours)} conflicts with {self.theirs.place}: {quote(self.theirs.text)}"


Sentence = tuple[int, str]
Clashes = Callable[[str, str], Iterator[tuple[Sentence, Sentence]]]


def find_conflict(text: str, others: Iterable[Passage]) -> Conflict | None:
    return _first(_clashes, text, others)


def find_ban(convention: str, others: Iterable[Passage]) -> Conflict | None:
    """A convention says which files change, and never how. So only a ban on changing them at all is against it."""
    return _first(_bans, convention, others)


def _first(clashes: Clashes, text: str, others: Iterable[Passage]) -> Conflict | None:
    for other in others:
        for (_, ours), (line, theirs) in clashes(without_when(text), without_when(other.text)):
            return Conflict(ours, Passage(other.path, other.line and other.line + line - 1, theirs, other.entry))
    return None


def _bans(convention: str, banning: str) -> Iterator[tuple[Sentence, Sentence]]:
    bans = [one for one in mentions(banning) if one.ruled_out and not one.conditional]
    commands = [*(((ban.line, ban.sentence), ban.text) for ban in bans if not ban.is_path), *_bare_bans(banning)]
    by_hand = {line for line, sentence in sentences(banning) if BY_HAND.search(sentence)} if bans else ()
    for need in needs_in(convention):
        ours = next((one for one in sentences(convention) if need.path in one[1]), (0, need.path))
        yield from ((ours, (ban.line, ban.sentence)) for ban in bans if ban.line not in by_hand and _forbids(ban, need))
        runs = (need.made_with or "").split(" && ")
        yield from ((ours, ban) for ban, command in commands if any(includes(run, command) for run in runs))
    yield from _in_prose(convention, banning)


def _forbids(ban: Mention, need: Need) -> bool:
    if not ban.is_path or not (shape := as_shape(ban.text)):
        return False
    if not covers(re.sub(r"/\*$", f"/{ANY_DEPTH}", shape), need.path):
        return False
    if ban.verb == "modify":
        # "Do not edit" is how people say that a file is generated, or that old ones stay as they are.
        return "touch" in stems(ban.sentence) or not (need.generated or need.adds)
    return ban.verb == "add" and need.adds


def _clashes(ours: str, theirs: str) -> Iterator[tuple[Sentence, Sentence]]:
    yield from _ruled_out_by(ours, theirs)
    yield from ((banning, asking) for asking, banning in _ruled_out_by(theirs, ours))


def _ruled_out_by(asking: str, banning: str) -> Iterator[tuple[Sentence, Sentence]]:
    asked = [one for one in mentions(asking) if not one.ruled_out]
    for ban in (one for one in mentions(banning) if one.ruled_out and not one.conditional):
        for one in asked:
            if _forbids_path(ban, one) if ban.is_path and ban.verb else one.is_code and includes(one.text, ban.text):
                yield (one.line, one.sentence), (ban.line, ban.sentence)
    for sentence, command in _bare_bans(banning):
        yield from (
            ((one.line, one.sentence), sentence) for one in asked if one.is_code and includes(one.text, command)
        )
    yield from _in_prose(asking, banning)


def _in_prose(asking: str, banning: str) -> Iterator[tuple[Sentence, Sentence]]:
    for sentence, _, ruled_out in _prose(banning):
        for other, wanted, _ in _prose(asking) if len(ruled_out) >= 2 else ():
            if len(ruled_out & wanted) >= SAME_WORDS * len(ruled_out | wanted):
                yield other, sentence


def _forbids_path(ban: Mention, one: Mention) -> bool:
    if not one.is_path or one.verb is None or (one.verb == "generate" and BY_HAND.search(ban.sentence)):
        return False
    if ban.verb in ("add", "delete") and one.verb != ban.verb:
        return False
    if one.verb == "generate" and "touch" not in stems(ban.sentence):
        return False  # "Do not edit" is how people say that a file is generated.
    folder = ban.text.removesuffix("*").removesuffix("*/")
    if folder.endswith("/") and one.text.startswith(folder):
        return True
    if "/" not in ban.text and "*" in ban.text:
        return same_path(ban.text, one.text.rpartition("/")[2]) and "*" not in one.text.rpartition(".")[2]
    # A ban on one file is no ban on making others beside it.
    return same_path(ban.text, one.text) and ("*" in ban.text or "*" not in one.text)


@lru_cache(maxsize=256)
def _bare_bans(text: str) -> list[tuple[Sentence, str]]:
    """Commands that are ruled out with no code span: "Use pnpm, not npm"."""
    return [
        ((line, sentence), command)
        for line, sentence in sentences(text)
        for found in BARE_COMMAND.finditer(sentence.replace("’", "'"))
        for command in found.groups()
        if command and not CONDITION.search(command) and not CONDITION_FIRST.match(sentence.lower())
    ]


@lru_cache(maxsize=256)
def _prose(text: str) -> list[tuple[Sentence, set[str], set[str]]]:
    return [(sentence, *polar_stems(sentence[1])) for sentence in sentences(text) if not any(spans(sentence[1]))]
