"""How a recipe's lines spell a name of several words, as today's files show. The proof hears all spellings as one."""

import re
from collections.abc import Mapping, Sequence

from wellworn.mining.claims import line
from wellworn.mining.claims.line_forms import without_comments
from wellworn.mining.claims.line_match import Passage
from wellworn.mining.recipes.lists import things_of
from wellworn.mining.thresholds import MIN_SHARE
from wellworn.model.claim import Step
from wellworn.model.pattern import Pattern
from wellworn.model.templates import WORD_BREAK
from wellworn.model.tree import FileTree, spread
from wellworn.text.spellings import NAMES, spellings_of

NAME = re.compile(f"<({'|'.join(NAMES)})>")
SHOWN_BY = 2
Values = Mapping[str, Sequence[str]]
"""For each of the `NAMES`, some of today's values that have several words."""


def naming_lines(recipe: Pattern, tree: FileTree) -> list[Step]:
    own = line.KIND.of(recipe.steps) if recipe.is_recipe else ()
    return [step for step in own if step.action == "add" and step.path in tree.files and NAME.search(step.text or "")]


def with_spellings(recipe: Pattern, texts: Mapping[str, str], tree: FileTree) -> Pattern:
    """`texts` has the files of its `naming_lines`. A file's lines are all respelt or none, so that they agree."""
    lines = naming_lines(recipe, tree)
    things = things_of(recipe, tree) if lines else ()
    values = {name: _of_several_words([own.get(f"<{name}>", "") for own in things]) for name in NAMES}
    respelt: dict[Step, str | None] = {}
    for path in {step.path or "" for step in lines}:
        passage = Passage(without_comments(path, texts.get(path, "").split("\n")))
        own = {step: _respelt(step.text or "", values, passage) for step in lines if step.path == path}
        respelt |= own if all(own.values()) else {}
    steps = (step.but(text=respelt[step]) if step in respelt else step for step in recipe.steps)
    return recipe.but(steps=tuple(steps))


def _of_several_words(values: Sequence[str]) -> Sequence[str]:
    return spread([value for value in dict.fromkeys(values) if WORD_BREAK.search(value)])


def _respelt(form: str, values: Values, passage: Passage) -> str | None:
    """None if the file does not show how one of its names is spelt."""
    chosen = {found.start(): _placeholder(found, values[found[1]], passage) for found in NAME.finditer(form)}
    return NAME.sub(lambda found: f"<{chosen[found.start()]}>", form) if all(chosen.values()) else None


def _placeholder(found: re.Match[str], values: Sequence[str], passage: Passage) -> str | None:
    before, after = found.string[: found.start()], found.string[found.end() :]
    ways = {found[1]: str, **spellings_of(found[1])}
    shown = {
        placeholder: {value for value in values if passage.has(before + spell(value) + after)}
        for placeholder, spell in ways.items()
    }
    needed = max(SHOWN_BY, MIN_SHARE * len(set().union(*shown.values())))
    return next((placeholder for placeholder, own in shown.items() if len(own) >= needed), None)
