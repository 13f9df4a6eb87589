"""The things of a recipe's kind that exist, and how a task names them: as a model, or as the place to work in."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from wellworn.entries.parse import steps_of
from wellworn.model.claim import Step
from wellworn.model.file_roles import FRAGMENT, TEST
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import WILDCARD, fitting, is_open
from wellworn.recall.aims import MAX_CHARACTERS
from wellworn.text.words import FILLER, letters, singular

WORD = re.compile(r"[^\W_]+")
PROPER_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]\w+(?![\w(/]|\.\w)")
MOST_WORDS = 3
FEWEST_LETTERS = 3
COMPARISON = re.compile(
    r"(?:(?<!would )(?<!'d )\blike|\bthe (?:same )?way|\b(?:same|just|such|much) as|\bas (?:with|for|we|you|it|they)"
    r"|\b(?:similar|analogous|comparable|akin|next) to|\balong(?:side| the lines of)|\b(?:based|modell?ed) on)\b[^,;]*",
    re.I,
)


class Mentions(NamedTuple):
    """By their letters, the words and short runs of words that could be names."""

    models: frozenset[str]
    """Those in a comparison: "like the Zig one"."""
    places: frozenset[str]
    """The others that are written as a name, or stand where one would: in a label, or after "to"."""
    kinds: frozenset[tuple[str, str]]
    """Each with the word after it, in the singular, which may say that it is a name: "the zig lexer"."""


def own_files(pattern: Pattern) -> list[Step]:
    """The steps for the files that are the thing itself: those that it creates or deletes, else those that it edits."""
    files = (step for step in steps_of(pattern) if step.kind == "file" and not step.generated)
    named = [step for step in files if is_open(step.path or "") and not FRAGMENT.search(step.path or "")]
    own = [step for step in named if not TEST.search(step.path or "")]
    return [step for step in own if step.action != "modify"] or own


def names_of(pattern: Pattern, paths: Collection[str]) -> list[str]:
    """`zig`, if the pattern works on `lexers/<name>.py` and one of the paths is `lexers/zig.py`."""
    found = set[str]()
    for shape in (step.path or "" for step in own_files(pattern)):
        start, *_, end = fixed = WILDCARD.split(shape)
        for path in fitting(shape, paths):
            parts = path[len(start) : len(path) - len(end)].split("/")
            found.update(set(map(letters, parts)) - set(map(letters, fixed)))
    return sorted(name for name in found if len(name) >= FEWEST_LETTERS and name not in FILLER)


def mentions_in(task: str) -> Mentions:
    text = task[:MAX_CHARACTERS]
    models = {name for comparison in COMPARISON.findall(text) for name, _, _ in _runs(comparison)}
    runs = list(_runs(COMPARISON.sub(" ", text)))
    places = {name for name, is_written_so, _ in runs if is_written_so}
    return Mentions(frozenset(models), frozenset(places), frozenset((name, after) for name, _, after in runs))


def proper_names(task: str) -> list[str]:
    return [name.casefold() for name in PROPER_NAME.findall(task[:MAX_CHARACTERS])]


def _runs(text: str) -> Iterator[tuple[str, bool, str]]:
    words, label_end = list(WORD.finditer(text)), text.find(": ")
    for first, word in enumerate(words):
        is_in_label = word.start() < label_end and " " not in text[:label_end]
        is_object = first > 0 and words[first - 1][0] in ("to", "for", "in")
        is_written_so = is_in_label or is_object or not word[0][not first :].islower()
        for end in range(first + 1, min(first + MOST_WORDS, len(words)) + 1):
            after = singular(words[end][0].lower()) if end < len(words) else ""
            yield "".join(one[0] for one in words[first:end]).casefold(), is_written_so, after
