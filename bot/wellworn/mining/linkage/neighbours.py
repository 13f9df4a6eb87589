"""Each cluster's few nearest neighbours, and a bound on its similarity to all the rest."""

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.intp]
Floats = NDArray[np.float32]
Pairs = tuple[Ids, Ids, Floats]
"""Clusters, a neighbour of each, and their similarities."""

LISTED = 16
TILE = 1024
"""Products are made a tile at a time, so memory does not grow with the square of the rows."""
NEVER = np.float32(-4)
"""Below every similarity. Unlike -inf, it can be averaged."""


class Neighbours:
    """Lists stay true as clusters merge: an average of similarities under a bound is under it too.

    So a cluster is compared with all others only when its best listed neighbour has fallen below its bound.
    """

    def __init__(self, means: Floats, sizes: NDArray[np.float64], least: float) -> None:
        """Takes over the arrays. Similarities under `least` are of no interest."""
        count = len(means)
        self.sizes = sizes
        self.ceiling = np.full(count, NEVER)
        """No cluster is more similar to this one. Exact just after `tighten`."""
        self._least = least
        self._floor = np.float32(least - 1e-4)
        self._bound = np.full(count, self._floor)
        self._listed = np.repeat(np.arange(count), LISTED).reshape(count, LISTED)  # An empty place names its owner.
        self._similarity = np.full((count, LISTED), NEVER)
        self._root = np.arange(count)
        self._unscored = np.empty(0, np.intp)
        # The means of the clusters that can still merge are kept together, for one product with them all.
        self._means = means
        self._row_of = np.arange(count)
        self._in_row = np.arange(count)
        self._compare_all()

    def means(self, clusters: Ids) -> Floats:
        return self._means[self._row_of[clusters]]

    def nearest(self, clusters: Ids) -> Ids:
        nearest: Ids = self._listed[clusters, 0]
        return nearest

    def ceiling_outside(self, clusters: Ids) -> Floats:
        """For each of the clusters, a ceiling on its similarity to those that are not among them."""
        outside = ~np.isin(self._root[self._listed[clusters]], clusters)
        listed = self._similarity[clusters].max(axis=1, where=outside, initial=NEVER)
        ceilings: Floats = np.maximum(listed, self._bound[clusters])
        return ceilings

    def tighten(self, clusters: Ids, level: float) -> None:
        """Makes each ceiling exact, or lowers it below the level."""
        self._rescore(np.union1d(clusters, self._unscored))
        self._unscored = self._unscored[:0]
        bound = self._bound[clusters]
        self._scan(clusters[(bound > self._similarity[clusters, 0]) & (bound >= level)])

    def merge(self, clusters: Ids, into: Ids) -> None:
        """Merges each of the clusters into the one beside it, which is among them and stays."""
        order = np.argsort(into, kind="stable")
        clusters, into = clusters[order], into[order]
        kept, starts = np.unique(into, return_index=True)
        weights = self.sizes[clusters]
        sizes = np.add.reduceat(weights, starts)
        self._means[self._row_of[kept]] = (
            np.add.reduceat(self.means(clusters) * weights[:, None], starts) / sizes[:, None]
        )
        self._bound[kept] = np.add.reduceat(self._bound[clusters] * weights, starts) / sizes
        self.sizes[kept] = sizes
        self.ceiling[clusters[clusters != into]] = NEVER
        self._root[clusters] = into
        self._root = self._root[self._root]
        self._unscored = clusters

    def _compare_all(self) -> None:
        """Computes each pair once, and keeps those that beat either side's bound."""
        starts = range(0, len(self._means), TILE)
        found: list[Pairs] = []
        for gap in starts:
            for top in starts[: len(starts) - gap // TILE]:
                rows, columns = slice(top, top + TILE), slice(top + gap, top + gap + TILE)
                tile = self._means[rows] @ self._means[columns].T
                if gap:
                    column, row, similarity = _above(tile, self._bound[columns])
                    found.append((row + columns.start, column + top, similarity))
                else:
                    np.fill_diagonal(tile, NEVER)
                    self._bound[rows] = self._bound_for(tile)
                row, column, similarity = _above(tile, self._bound[rows, None])
                found.append((row + top, column + columns.start, similarity))
            if gap == starts[-1] or sum(len(pairs[0]) for pairs in found) > self._listed.size // 2:
                owners, places = np.nonzero(self._similarity > NEVER)
                found.append((owners, self._listed[owners, places], self._similarity[owners, places]))
                self._list(np.arange(len(self._means)), _joined(found))
                found.clear()

    def _rescore(self, clusters: Ids) -> None:
        """Gives each merged cluster its parts' neighbours, as they are now."""
        owners, others = np.repeat(self._root[clusters], LISTED), self._root[self._listed[clusters].ravel()]
        wanted = (owners != others) & (self.ceiling[others] >= self._least) & (self.ceiling[owners] >= self._least)
        owners, others = np.divmod(np.unique(owners[wanted] * len(self._root) + others[wanted]), len(self._root))
        similarity = np.empty(len(owners), np.float32)
        for start in range(0, len(owners), 128):  # Few enough to stay in the processor's cache.
            part = slice(start, start + 128)
            similarity[part] = np.vecdot(self.means(owners[part]), self.means(others[part]))
        self._list(np.unique(self._root[clusters]), (owners, others, similarity))

    def _scan(self, clusters: Ids) -> None:
        """Compares the clusters with all others."""
        if not len(clusters):
            return
        self._pack()
        everyone = self._means[: len(self._in_row)]
        step = max(64, TILE * TILE // len(everyone))
        for start in range(0, len(clusters), step):
            part = clusters[start : start + step]
            block, each = self.means(part) @ everyone.T, np.arange(len(part))
            block[each, self._row_of[part]] = NEVER
            self._bound[part] = self._bound_for(block)
            # The best is listed even if it only ties with the bound.
            best = block.argmax(axis=1)
            row, column, similarity = _joined([(each, best, block[each, best]), _above(block, self._bound[part, None])])
            self._list(part, (part[row], self._in_row[column], similarity))

    def _pack(self) -> None:
        """Fills the rows of clusters that have merged away, or have no neighbour left, from the end."""
        live = self.ceiling[self._in_row] >= self._least
        count = int(live.sum())
        holes, movers = np.flatnonzero(~live[:count]), np.flatnonzero(live[count:]) + count
        self._means[holes], self._in_row[holes] = self._means[movers], self._in_row[movers]
        self._row_of[self._in_row[holes]] = holes
        self._in_row = self._in_row[:count]

    def _bound_for(self, block: Floats) -> Floats:
        """For each row, a value that few enough of its similarities exceed to be listed."""
        if block.shape[1] <= LISTED:
            return np.full(len(block), self._floor)
        return np.maximum(np.partition(block, -LISTED, axis=1)[:, -LISTED], self._floor)

    def _list(self, clusters: Ids, pairs: Pairs) -> None:
        """Replaces the clusters' lists by their best pairs, best first. Those left out raise the bound."""
        order = np.argsort(pairs[0] * 8.0 - pairs[2], kind="stable")
        owners, others, similarity = pairs[0][order], pairs[1][order], pairs[2][order]
        counts = np.unique_counts(owners).counts
        places = np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)
        fits, first_out = places < LISTED, places == LISTED
        self._listed[clusters], self._similarity[clusters] = clusters[:, None], NEVER
        self._listed[owners[fits], places[fits]] = others[fits]
        self._similarity[owners[fits], places[fits]] = similarity[fits]
        self._bound[owners[first_out]] = np.maximum(self._bound[owners[first_out]], similarity[first_out])
        self.ceiling[clusters] = np.maximum(self._similarity[clusters, 0], self._bound[clusters])


def _above(block: Floats, bounds: Floats) -> Pairs:
    places = np.flatnonzero(block > bounds)
    rows, columns = np.divmod(places, block.shape[1])
    return rows, columns, block.ravel()[places]


def _joined(found: list[Pairs]) -> Pairs:
    owners, others, similarity = map(np.concatenate, zip(*found, strict=True))
    return owners, others, similarity
