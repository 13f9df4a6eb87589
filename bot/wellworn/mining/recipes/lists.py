"""Which of a recipe's edits are to a list of the things that it makes, as the tree shows today."""

import re
from collections.abc import Mapping

from wellworn.mining.claims import file
from wellworn.mining.recipes.standing import made
from wellworn.mining.thresholds import MIN_SHARE, MIN_WITNESSES, MOST_REGISTERS
from wellworn.model.claim import Step
from wellworn.model.file_roles import CHANGELOG, PROSE, TEST
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import is_open, values_in
from wellworn.model.tree import FileTree, spread
from wellworn.text.words import letters

NAME_IN_TEXT = re.compile(r"[\w-]+")


def bare_edits(recipe: Pattern) -> list[Step]:
    """Steps that would say no more than "Edit this file"."""
    edits = (step for step in file.KIND.of(recipe.steps) if step.action == "modify" and recipe.is_recipe)
    return [
        step
        for step in edits
        if not (step.registers or step.usually or step.generated or step.made_with or is_open(step.path or ""))
        and not any(role.search(step.path or "") for role in (PROSE, TEST, CHANGELOG))
    ]


def with_lists(recipe: Pattern, texts: Mapping[str, str], tree: FileTree) -> Pattern:
    """`texts` has the files of its `bare_edits`. One that names most such things is where a new one is registered."""
    if not (edits := bare_edits(recipe)) or len(things := _things(recipe, tree)) < MIN_WITNESSES:
        return recipe
    names = {step: set(map(letters, NAME_IN_TEXT.findall(texts.get(step.path or "", "")))) for step in edits}
    lists = [step for step in edits if len(things & names[step]) >= MIN_SHARE * len(things)]
    if len(lists) + sum(step.registers for step in recipe.steps) > MOST_REGISTERS:
        return recipe
    return recipe.but(steps=tuple(step.but(registers=True) if step in lists else step for step in recipe.steps))


def _things(recipe: Pattern, tree: FileTree) -> set[str]:
    shape = next((step.path or "" for step in made(file.KIND.of(recipe.steps)) if step.action == "add"), "")
    values = (values_in(shape, path) for path in spread(tree.matching(shape))) if shape else ()
    return {letters([*own.values()][-1]) for own in values if own}
