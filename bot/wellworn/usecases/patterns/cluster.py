"""Clusters vectors, starting from the last run's tree when few of them have changed."""

import base64
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wellworn.mining.triggers.linkage.tree import MERGE, Tree, build_tree, cut_tree, keys_of
from wellworn.mining.triggers.linkage.update import update_tree
from wellworn.store import marks
from wellworn.store.damage import read_cache
from wellworn.usecases.workspace import Workspace

MARK = "tree to "
WORTH_KEEPING = 3000
"""Fewer rows cluster from nothing in a fraction of a second."""


def cut_kept_tree(workspace: Workspace, vectors: NDArray[np.floating], cuts: Sequence[float]) -> list[NDArray[np.intp]]:
    """What `cut_tree` gives. The store keeps one tree for each loosest cut."""
    if len(vectors) < WORTH_KEEPING or not cuts:
        return cut_tree(vectors, cuts)
    rows, distance = np.ascontiguousarray(vectors, np.float32), max(cuts)
    keys, mark = keys_of(rows), f"{MARK}{distance}"
    if kept := read_cache(marks.get(workspace.store, mark), decode_tree):
        tree = update_tree(rows, keys, distance, kept)
    else:
        tree = build_tree(rows, keys, distance)
    marks.put(workspace.store, mark, _encode(tree))
    return [tree.cut(cut) for cut in cuts]


def _encode(tree: Tree) -> str:
    return " ".join(base64.b64encode(array.tobytes()).decode() for array in (tree.keys, tree.merges))


def decode_tree(text: str) -> Tree:
    keys, merges = map(base64.b64decode, text.split(" "))
    return Tree(np.frombuffer(keys, "<u8"), np.frombuffer(merges, MERGE))
