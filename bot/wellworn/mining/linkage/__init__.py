"""Exact average linkage (UPGMA) of vectors, on the distance `1 - dot`."""

from collections.abc import MutableMapping, Sequence

import numpy as np
from numpy.typing import NDArray

from wellworn.mining.linkage.neighbours import Ids
from wellworn.mining.linkage.tree import Dendrogram, build_tree, keys_of
from wellworn.mining.linkage.update import update_tree


def cut_tree(
    vectors: NDArray[np.floating], cuts: Sequence[float], kept: MutableMapping[float, Dendrogram] | None = None
) -> list[Ids]:
    """For each cut, every row's cluster. Rows are at most unit length, and their order changes no cluster.

    `kept` holds earlier dendrograms by their loosest cut. Starting from one is quicker, and gives the same clusters.
    """
    rows, distance, kept = np.ascontiguousarray(vectors, np.float32), max(cuts, default=0), {} if kept is None else kept
    keys, earlier = keys_of(rows), kept.get(distance)
    kept[distance] = update_tree(rows, keys, distance, earlier) if earlier else build_tree(rows, keys, distance)
    return [kept[distance].cut(cut) for cut in cuts]
