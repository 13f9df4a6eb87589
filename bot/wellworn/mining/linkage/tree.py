"""A tree of merges: building it, and cutting it into clusters."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wellworn.mining.linkage.merges import ROUNDING, merges, roots
from wellworn.mining.linkage.neighbours import Floats, Ids

Keys = NDArray[np.uint64]
MERGE = np.dtype([("gone", "<i4"), ("kept", "<i4"), ("similarity", "<f4")])


@dataclass(frozen=True)
class Dendrogram:
    keys: Keys
    """A hash of each row, by which a later tree knows it."""
    merges: NDArray[np.void]
    """Each after those that made its two clusters. A cluster goes by the number of one of its rows."""

    def cut(self, distance: float) -> Ids:
        """Each row's cluster, numbered from 0 in order of first appearance."""
        made = self.merges[self.merges["similarity"] >= least_similarity(distance)]
        parents = np.arange(len(self.keys))
        parents[made["gone"]] = made["kept"]
        _, firsts, labels = np.unique(roots(parents), return_index=True, return_inverse=True)
        return np.argsort(np.argsort(firsts))[labels]


def build_tree(rows: Floats, keys: Keys, distance: float) -> Dendrogram:
    """Every merge up to the distance."""
    if len(rows) < 2:
        return Dendrogram(keys, np.empty(0, MERGE))
    lengths = np.vecdot(rows, rows)
    if not lengths.max() <= 1.01:
        raise ValueError("Rows must be finite, and at most unit length.")
    # The hashes' order does not depend on the caller's, and scatters similar rows, which keeps lists short.
    order = np.argsort(keys, kind="stable")
    # Copies join at once. Not those of a short row, which can be nearer to a longer one than to its copy.
    is_copy = lengths[order] >= max(lengths.max() - ROUNDING, least_similarity(distance))
    is_copy &= np.append(False, keys[order[1:]] == keys[order[:-1]])
    distinct, original = order[~is_copy], np.cumsum(~is_copy) - 1
    copies = order[is_copy]
    made = list(zip(copies, distinct[original[is_copy]], lengths[copies], strict=True))
    sizes = np.bincount(original).astype(np.float64)
    for gone, kept, similarity in merges(rows[distinct], sizes, least_similarity(distance)):
        if np.float32(similarity) >= least_similarity(distance):  # Rounding can put the last ones just beyond it.
            made.append((distinct[gone], distinct[kept], similarity))
    return Dendrogram(keys, np.array(made, MERGE))


def keys_of(rows: Floats) -> Keys:
    return np.frombuffer(b"".join(hashlib.sha256(row.data).digest()[:8] for row in rows), "<u8")


def least_similarity(distance: float) -> float:
    return max(1 - distance - ROUNDING, -2)
