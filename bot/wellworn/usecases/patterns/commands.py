"""Holds the chosen patterns against the tree: which files a tool writes, and which declarations are still there."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from wellworn.mining.cited import Maker
from wellworn.mining.claims import file, in_order
from wellworn.mining.recipes.lists import bare_edits, with_lists
from wellworn.mining.recipes.standing import unless_unsaid_how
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
    return list(map(unless_unsaid_how, cited))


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
    paths |= {step.path or "" for one in patterns for step in bare_edits(one)}
    texts = generators.starts([path for path in paths if path in tree.files])

    def checked(step: Step) -> Step:
        is_there = all(re.search(rf"\b{name}\b".encode(), texts.get(step.path or "", b"")) for name in step.within)
        return step if is_there else step.but(within=())

    decoded = {path: text.decode(errors="replace") for path, text in texts.items()}
    return [with_lists(one.but(steps=tuple(map(checked, one.steps))), decoded, tree) for one in patterns]
