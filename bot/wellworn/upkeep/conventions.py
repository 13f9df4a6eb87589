"""How a merged convention goes out of date, and which newer one takes its place."""

from collections.abc import Iterable
from posixpath import basename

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
    gone = (tree.gone(path, is_new=adds) for path, adds in named if not FRAGMENT.search(path))
    return list(dict.fromkeys(filter(None, gone)))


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
