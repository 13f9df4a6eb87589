"""Which of a recipe's edits are to a list of the things that it makes, as the tree shows today."""

import re
from collections.abc import Mapping
from itertools import pairwise

from wellworn.mining.claims import file, line
from wellworn.mining.recipes.standing import made
from wellworn.mining.selection.keys import keys_that_hold
from wellworn.mining.thresholds import ALWAYS, MIN_SHARE, MIN_WITNESSES, MOST_REGISTERS
from wellworn.model.claim import Step
from wellworn.model.file_roles import CHANGELOG, DATA, DOCUMENT, MANIFEST, SOURCE_LOCALE, TEST
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import filled, values_in
from wellworn.model.tree import FileTree
from wellworn.text.words import letters

NAME_IN_TEXT = re.compile(r"[\w-]+")
DESCRIBES_A_PACKAGE = re.compile(r"\.(spec|nuspec)$")
MOST_THINGS = 24
Listings = list[tuple[str, str]]
"""The names of some of the things, each with the file in which it would be listed."""


def listings(recipe: Pattern, tree: FileTree) -> dict[Step, Listings]:
    """For the steps that would say no more than "Edit this file", or "Register it" there."""
    things = things_of(recipe, tree) if recipe.is_recipe else []
    things = things[:: 1 + len(things) // MOST_THINGS]
    found = {
        step: [(letters([*own.values()][-1]), filled(step.path or "", own)) for own in things]
        for step in file.KIND.of(recipe.steps)
        if step.action == "modify" and not (step.generated or step.made_with or step.every)
        if _is_for_people(step) or _may_register(step.path or "")
    }
    there = {step: [(name, path) for name, path in own if path in tree.files] for step, own in found.items()}
    return {step: own for step, own in there.items() if len(own) >= MIN_WITNESSES}


def with_lists(recipe: Pattern, texts: Mapping[str, str], tree: FileTree) -> Pattern:
    """`texts` has the files of its `listings`. One that names most such things is where a new one is registered."""
    found = listings(recipe, tree)
    names = {path: _names_in(texts.get(path, "")) for path in {path for own in found.values() for _, path in own}}
    lists = [step for step, own in found.items() if _is_most([name in names[path] for name, path in own])]
    written_in = {step.path for step in line.KIND.of(recipe.steps)}
    registers = [step for step in lists if not (_is_for_people(step) or step.registers or step.path in written_in)]
    if len(registers) + sum(step.registers for step in recipe.steps) > MOST_REGISTERS:
        registers = []

    def holds_them(text: str, step: Step) -> bool:
        own = _names_in(text)
        return _is_most([name in own for name, _ in found[step]])

    def told(step: Step) -> Step:
        if step not in lists:
            return step
        keys = keys_that_hold(step.path or "", texts.get(step.path or "", ""), lambda text: holds_them(text, step))
        flags = {"registers": step.registers or step in registers, "lists": _is_for_people(step)}
        named = [name in names[path] for name, path in found[step]]
        is_a_must = step.witnesses == step.of and sum(named) >= ALWAYS.share * len(named)
        return step.but(**flags, within=step.within or keys, usually=step.usually and not is_a_must)

    return recipe.but(steps=tuple(map(told, recipe.steps)))


def _is_for_people(step: Step) -> bool:
    path = step.path or ""
    return bool(DOCUMENT.search(path) or DESCRIBES_A_PACKAGE.search(path)) and not CHANGELOG.search(path)


def _may_register(path: str) -> bool:
    """Tests, texts and dependencies are often named after the things too."""
    is_dependencies = MANIFEST.search(path) and not DATA.search(path)
    return not (is_dependencies or any(role.search(path) for role in (TEST, CHANGELOG, SOURCE_LOCALE)))


def _is_most(named: list[bool]) -> bool:
    return sum(named) >= MIN_SHARE * len(named)


def _names_in(text: str) -> set[str]:
    """`sms_gateway` may be "SMS Gateway"."""
    words = list(map(letters, NAME_IN_TEXT.findall(text)))
    return {*words, *map("".join, pairwise(words))}


def things_of(recipe: Pattern, tree: FileTree) -> list[dict[str, str]]:
    """What varies in the paths of today's."""
    shape = next((step.path or "" for step in made(file.KIND.of(recipe.steps)) if step.action == "add"), "")
    values = (values_in(shape, path) for path in (tree.matching(shape) if shape else ()) if not TEST.search(path))
    return [own for own in values if own]
