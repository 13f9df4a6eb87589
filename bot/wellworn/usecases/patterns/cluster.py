"""Keeps the dendrograms of one run for the next, which starts from them when few cases have changed."""

import base64
from collections.abc import Mapping

import numpy as np

from wellworn.mining.linkage.tree import MERGE, Dendrogram
from wellworn.store import marks
from wellworn.store.damage import read_cache
from wellworn.store.database import Store

MARK = "tree to "
WORTH_KEEPING = 3000
"""Fewer rows cluster from nothing in a fraction of a second."""


def kept_dendrograms(store: Store) -> dict[float, Dendrogram]:
    kept = {
        name.removeprefix(MARK): read_cache(marks.get(store, name), decode_tree) for name in marks.names(store, MARK)
    }
    return {float(distance): tree for distance, tree in kept.items() if tree}


def keep_dendrograms(store: Store, dendrograms: Mapping[float, Dendrogram]) -> None:
    for distance, tree in dendrograms.items():
        if len(tree.keys) >= WORTH_KEEPING:
            marks.put(store, f"{MARK}{distance}", _encode(tree))


def _encode(tree: Dendrogram) -> str:
    return " ".join(base64.b64encode(array.tobytes()).decode() for array in (tree.keys, tree.merges))


def decode_tree(text: str) -> Dendrogram:
    keys, merges = map(base64.b64decode, text.split(" "))
    return Dendrogram(np.frombuffer(keys, "<u8"), np.frombuffer(merges, MERGE))
