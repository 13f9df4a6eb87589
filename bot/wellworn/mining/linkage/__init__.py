"""Exact average linkage (UPGMA) of vectors, on the distance `1 - dot`."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wellworn.mining.linkage import merges
from wellworn.mining.linkage.neighbours import Floats, Ids

MERGE = np.dtype([("gone", "<i4"), ("kept", "<i4"), ("similarity", "<f4")])
"""A cluster goes by the number of one of its rows."""


def cut_tree(vectors: NDArray[np.floating], cuts: Sequence[float]) -> list[Ids]:
    """For each cut, every row's cluster. Rows are at most unit length, and their order changes no cluster."""
    rows = np.ascontiguousarray(vectors, np.float32)
    tree = _tree(rows, _least_similarity(max(cuts, default=0)))
    return [_labels(len(rows), tree[tree["similarity"] >= _least_similarity(cut)]) for cut in cuts]


def _tree(rows: Floats, least: float) -> NDArray[np.void]:
    """Every merge down to that similarity."""
    if len(rows) < 2:
        return np.empty(0, MERGE)
    lengths = np.vecdot(rows, rows)
    if not lengths.max() <= 1.01:
        raise ValueError("Rows must be finite, and at most unit length.")
    # The hashes' order does not depend on the caller's, and scatters similar rows, which keeps lists short.
    keys = np.frombuffer(b"".join(hashlib.sha256(row.data).digest()[:8] for row in rows), "<u8")
    order = np.argsort(keys, kind="stable")
    # Copies join at once. Not those of a short row, which can be nearer to a longer one than to its copy.
    is_copy = lengths[order] >= max(lengths.max() - merges.ROUNDING, least)
    is_copy &= np.append(False, keys[order[1:]] == keys[order[:-1]])
    distinct, original = order[~is_copy], np.cumsum(~is_copy) - 1
    copies = order[is_copy]
    made = list(zip(copies, distinct[original[is_copy]], lengths[copies], strict=True))
    for gone, kept, similarity in merges.merges(rows[distinct], np.bincount(original).astype(np.float64), least):
        made.append((distinct[gone], distinct[kept], similarity))
    return np.array(made, MERGE)


def _labels(count: int, made: NDArray[np.void]) -> Ids:
    """Each row's cluster, numbered from 0 in order of first appearance."""
    parents = np.arange(count)
    parents[made["gone"]] = made["kept"]
    _, firsts, labels = np.unique(merges.roots(parents), return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[labels]


def _least_similarity(distance: float) -> float:
    return max(1 - distance - merges.ROUNDING, -2)
