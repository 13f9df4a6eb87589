"""The merges of exact average linkage (UPGMA), in memory that grows with the rows and not with their square.

The average similarity of two clusters is the dot product of their means. Merges come in order of falling
similarity, so only the clusters with the most similar neighbours can merge next. A window of those is small
enough for a full matrix, and is merged until a cluster outside it could take part.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from wellworn.mining.linkage.neighbours import NEVER, Floats, Ids, Neighbours

WINDOW = 1024
ROUNDING = 1e-6
"""Distances are single precision. Two that differ by less than this are a tie."""

Merge = tuple[int, int, float]
"""A cluster, the one that it joins, and their similarity."""


def merges(means: Floats, sizes: NDArray[np.float64], least: float) -> Iterator[Merge]:
    """Every merge at a similarity of at least `least`."""
    neighbours = Neighbours(means, sizes, least)
    while len(live := np.flatnonzero(neighbours.ceiling >= least)) > 1:
        window, level = live, least
        if len(live) > WINDOW:
            highest = live[np.argpartition(-neighbours.ceiling[live], WINDOW)]
            window, level = highest[:WINDOW], float(neighbours.ceiling[highest[WINDOW]])
        neighbours.tighten(window, level)
        window = window[neighbours.ceiling[window] >= level]
        if not len(window):
            continue
        window = np.union1d(window, neighbours.nearest(window))  # A tie at the level can leave a partner outside.
        into = np.arange(len(window))
        limits = neighbours.ceiling_outside(window).clip(least, level)
        for gone, kept, similarity in _chain(neighbours.means(window), neighbours.sizes[window].tolist(), limits):
            into[gone] = kept
            yield window[gone], window[kept], similarity
        into = roots(into)
        merged = np.bincount(into)[into] > 1
        neighbours.merge(window[merged], window[into[merged]])


def _chain(means: Floats, sizes: list[float], outside: Floats) -> Iterator[Merge]:
    """The nearest-neighbour chain: follows nearest neighbours until two are each other's, and merges those.

    A cluster that may be more similar to one outside the window waits for a later window, with those that led to it.
    """
    matrix = means @ means.T
    np.fill_diagonal(matrix, NEVER)
    # The best pair is known to be the best of all. It merges even if this product rounds it a little lower.
    limits = np.minimum(outside - ROUNDING / 4, matrix.max()).tolist()
    for start in range(len(matrix)):
        chain = [start]
        while True:
            last = chain[-1]
            nearest = int(matrix[last].argmax())
            if matrix[last, nearest] < limits[last]:
                for waiting in chain:
                    limits[waiting] = math.inf
                break
            if len(chain) == 1 or matrix[last, nearest] > matrix[last, chain[-2]]:
                chain.append(nearest)
                continue
            gone, kept = sorted(chain[-2:], key=sizes.__getitem__)
            yield gone, kept, float(matrix[gone, kept])
            sizes[kept] += sizes[gone]
            share = sizes[gone] / sizes[kept]
            limits[kept] += (limits[gone] - limits[kept]) * share
            matrix[kept] += (matrix[gone] - matrix[kept]) * share
            matrix[:, kept] = matrix[kept]
            matrix[gone] = matrix[:, gone] = matrix[kept, kept] = NEVER
            chain = chain[:-2] or [start]


def roots(parents: Ids) -> Ids:
    while not np.array_equal(grandparents := parents[parents], parents):
        parents = grandparents
    return parents
