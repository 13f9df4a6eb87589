"""Holds the chosen patterns against the tree: which files a tool writes, and which declarations are still there."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from wellworn.mining.cited import Maker
from wellworn.mining.claims import file, in_order
from wellworn.mining.recipes.lists import listings, with_lists
from wellworn.mining.recipes.spelling import naming_lines, with_spellings
from wellworn.mining.recipes.standing import A_SUBMODULE, unless_unsaid_how
from wellworn.model.claim import Step
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import is_open
from wellworn.model.status import Status
from wellworn.model.tree import FileTree, spread
from wellworn.sources.generators import Generators


def with_commands(patterns: Sequence[Pattern], generators: Generators, tree: FileTree) -> list[Pattern]:
    passed = [pattern for pattern in patterns if pattern.status is Status.DETECTED]
    files = {
        step: spread(tree.matching(step.path or ""))
        for one in passed
        for step in file.KIND.of(one.steps)
        if step.generated or not is_open(step.path or "")
    }
    commits = {witness.case for one in passed for witness in one.witnesses if witness.commit == witness.case}
    regenerations: dict[str, Sequence[str]] = {}
    for step, paths in sorted(files.items(), key=lambda item: item[0].witnesses):
        regenerations |= dict.fromkeys(paths, tuple(case for case in step.cases if case in commits))
    makers = generators.makers(regenerations.keys(), regenerations)
    cited = (
        pattern.but(steps=tuple(in_order([_cited(step, files.get(step, ()), makers) for step in pattern.steps])))
        for pattern in patterns
    )
    told = (_with_one_command(_with_parts(pattern, generators), generators) for pattern in cited)
    told = (_with_submodules(_without_outputs(pattern, generators, tree), generators, tree) for pattern in told)
    return list(map(unless_unsaid_how, told))


def _without_outputs(recipe: Pattern, generators: Generators, tree: FileTree) -> Pattern:
    """To mention a generated file would invite an edit by hand."""
    samples = {step: spread(tree.matching(step.path or "")) for step in recipe.often}
    by_hand = (step for step, own in samples.items() if 2 * len(generators.generated(own)) <= len(own))
    return recipe.but(often=tuple(by_hand))


def _with_parts(recipe: Pattern, generators: Generators) -> Pattern:
    """Where the cases changed only what a command fills in, nothing is left to do by hand."""
    commits = {witness.case for witness in recipe.witnesses if witness.commit == witness.case}
    parts = [
        step
        for step in (file.KIND.of(recipe.steps) if recipe.is_recipe else ())
        if step.made_with and not step.generated
        if generators.changed_only_its_part(step.path or "", [case for case in step.cases if case in commits])
    ]
    others = (step for step in recipe.steps if all(step.path != part.path for part in parts))
    return recipe.but(steps=tuple(in_order([*others, *(step.but(generated=True, partly=True) for step in parts)])))


def _with_one_command(pattern: Pattern, generators: Generators) -> Pattern:
    """A task that runs all of them also runs those whose files history did not show."""
    commands = {step.made_with for step in pattern.steps if step.made_with}
    if len(commands) < 2 or not (wrapper := generators.wrapper_of(commands)):
        return pattern
    steps = (
        step.but(made_with=wrapper.command, cited=(*wrapper.cited, *step.cited[1:])) if step.made_with else step
        for step in pattern.steps
    )
    return pattern.but(steps=tuple(steps))


def _with_submodules(recipe: Pattern, generators: Generators, tree: FileTree) -> Pattern:
    new = (step for step in file.KIND.of(recipe.steps) if step.action == "add" and recipe.is_recipe)
    if not (linked := [step for step in new if generators.are_submodules(tree.matching(step.path or ""))]):
        return recipe
    steps = (step.but(submodule=True) if step in linked else step for step in recipe.steps)
    return recipe.but(steps=tuple(steps), aside=recipe.aside or A_SUBMODULE)


def _cited(step: Step, paths: Sequence[str], makers: Mapping[str, Maker]) -> Step:
    """A command is named only if it writes most of the step's files."""
    found = [makers[path] for path in paths if path in makers]
    if not found:
        return step
    step = step.but(generated=step.generated or not found[0].partly)
    command, count = Counter(maker.command for maker in found).most_common(1)[0]
    if 2 * count <= len(paths):
        return step.but(cited=found[0].cited[-1:])
    return step.but(made_with=command, cited=next(maker.cited for maker in found if maker.command == command))


def with_todays_places(patterns: Sequence[Pattern], generators: Generators, tree: FileTree) -> list[Pattern]:
    paths = {step.path for one in patterns for step in one.steps if step.within and step.path}
    paths |= {path for one in patterns for own in listings(one, tree).values() for _, path in own}
    paths |= {step.path or "" for one in patterns for step in naming_lines(one, tree)}
    texts = generators.starts([path for path in paths if path in tree.files])

    def checked(step: Step) -> Step:
        is_there = all(re.search(rf"\b{name}\b".encode(), texts.get(step.path or "", b"")) for name in step.within)
        return step if is_there else step.but(within=())

    decoded = {path: text.decode(errors="replace") for path, text in texts.items()}
    listed = (with_lists(one.but(steps=tuple(map(checked, one.steps))), decoded, tree) for one in patterns)
    return [with_spellings(one, decoded, tree) for one in listed]
