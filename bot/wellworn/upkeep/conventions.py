"""How a merged convention goes out of date, and which newer one takes its place."""

from collections.abc import Iterable, Sequence
from posixpath import basename
from statistics import mean

from wellworn.entries.chances import Chance, lapsed
from wellworn.gates.conventions import checks_all_of, duties
from wellworn.model.file_roles import FRAGMENT
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import unnamed
from wellworn.model.tree import FileTree


def gone_from(convention: Pattern, tree: FileTree) -> list[str]:
    """Its triggers and needs that the tree has lost. A release leaves no changelog fragments, nor their folder."""
    own = duties(convention)
    named = [(duty.when.path, duty.when.adds) for duty in own]
    named += [(need.path, need.adds) for duty in own for need in duty.needs]
    return list(dict.fromkeys(filter(None, (_gone(path, tree, is_new=adds) for path, adds in named))))


def _gone(path: str, tree: FileTree, *, is_new: bool) -> str | None:
    return None if FRAGMENT.search(path) else tree.gone(path, is_new=is_new)


def what_still_holds(convention: Pattern, known: Sequence[Chance], tree: FileTree) -> Pattern | None:
    """It without the steps that are gone or have lapsed. None if that is all of them, or none."""
    lost = {step.path for step, _ in lapsed(known, convention)}
    lost |= {step.path for step in convention.steps if _gone(step.path or "", tree, is_new=step.action == "add")}
    kept = tuple(step for step in convention.steps if step.path not in lost)
    if not 0 < len(kept) < len(convention.steps):
        return None
    return convention.but(steps=kept, confidence=round(mean(step.share for step in kept), 3))


def successor(convention: Pattern, newer: Iterable[Pattern], tree: FileTree) -> Pattern | None:
    """One that asks for all the same, or for files of the same names since the old ones have moved."""
    has_moved = bool(gone_from(convention, tree))
    for other in newer:
        if other.is_convention and (
            checks_all_of(other, convention) or (has_moved and _names(other) == _names(convention))
        ):
            return other
    return None


def _names(convention: Pattern) -> set[tuple[str, str]]:
    paths = ((duty.when.path, need.path) for duty in duties(convention) for need in duty.needs)
    return {(basename(unnamed(cause)), basename(unnamed(need))) for cause, need in paths}
