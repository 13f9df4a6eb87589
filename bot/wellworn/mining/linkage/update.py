"""The tree of some rows, from that of nearly the same rows, without comparing every pair again.

Two trees side by side are the tree of all their rows, unless a cluster of one is at least as similar to a cluster
of the other as each is to the partner that it got. So only the clusters that lost a row, and those that clash
in that way with what is new, are built again.
"""

import numpy as np
from numpy.typing import NDArray

from wellworn.mining.linkage.merges import ROUNDING
from wellworn.mining.linkage.neighbours import TILE, Floats, Ids
from wellworn.mining.linkage.tree import Dendrogram, Keys, build_tree, least_similarity

REBUILD_SHARE = 1 / 12
"""Once this share of the rows is involved, building the whole tree is quicker."""


def update_tree(rows: Floats, keys: Keys, distance: float, earlier: Dendrogram) -> Dendrogram:
    """What `build_tree` gives. The earlier tree must have been built to the same distance."""
    standing, redone = _carried_over(earlier, keys, distance)
    if redone.mean() > REBUILD_SHARE:
        return build_tree(rows, keys, distance)
    labels = standing.cut(distance)
    means, partners, members = _every_cluster(rows, standing, distance)
    while redone.mean() <= REBUILD_SHARE:
        inside = np.flatnonzero(redone)
        part = build_tree(rows[inside], keys[inside], distance)
        part_means, part_partners, _ = _every_cluster(rows[inside], part, distance)
        clashing = members[_clashes(means, partners, part_means, part_partners)]
        if redone[clashing].all():
            untouched = standing.merges[~redone[standing.merges["kept"]]]
            return Dendrogram(keys, np.concatenate([untouched, _renumbered(part.merges, inside)]))
        redone |= np.isin(labels, labels[clashing])
    return build_tree(rows, keys, distance)


def _carried_over(earlier: Dendrogram, keys: Keys, distance: float) -> tuple[Dendrogram, NDArray[np.bool_]]:
    """The merges of the earlier clusters that lost no row, and which rows are in none of those."""
    _, before, now = np.intersect1d(_told_apart(earlier.keys), _told_apart(keys), return_indices=True)
    places = np.full(len(earlier.keys), -1)
    places[before] = now
    labels = earlier.cut(distance)
    whole = ~np.isin(labels, labels[places < 0])
    redone = np.ones(len(keys), bool)
    redone[places[whole]] = False
    return Dendrogram(keys, _renumbered(earlier.merges[whole[earlier.merges["kept"]]], places)), redone


def _told_apart(keys: Keys) -> Keys:
    """Adds 1 to the key of a row's first copy, 2 to the next, and so on."""
    order = np.argsort(keys, kind="stable")
    distinct = keys.copy()
    distinct[order] += (np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])).astype(np.uint64)
    return distinct


def _renumbered(merges: NDArray[np.void], numbers: Ids) -> NDArray[np.void]:
    changed = merges.copy()
    changed["gone"], changed["kept"] = numbers[merges["gone"]], numbers[merges["kept"]]
    return changed


def _every_cluster(rows: Floats, tree: Dendrogram, distance: float) -> tuple[Floats, Floats, Ids]:
    """For each row and each merge's result: its mean, its similarity to its partner, and one of its rows."""
    means = np.concatenate([rows, rows[tree.merges["kept"]]])
    partners = np.full(len(means), least_similarity(distance), np.float32)
    latest, sizes = list(range(len(rows))), [1] * len(rows)
    for made, (gone, kept, similarity) in enumerate(tree.merges.tolist(), len(rows)):
        one, other = latest[gone], latest[kept]
        sizes[kept] += sizes[gone]
        means[made] = means[other] + (means[one] - means[other]) * (sizes[gone] / sizes[kept])
        partners[one] = partners[other] = similarity
        latest[kept] = made
    return means, partners, np.concatenate([np.arange(len(rows)), tree.merges["kept"]])


def _clashes(means: Floats, partners: Floats, other_means: Floats, other_partners: Floats) -> NDArray[np.bool_]:
    clashes = np.zeros(len(means), bool)
    step = max(16, TILE * TILE // max(len(other_means), 1))
    for start in range(0, len(means), step):
        part = slice(start, start + step)
        block = means[part] @ other_means.T + np.float32(ROUNDING)
        clashes[part] = ((block >= partners[part, None]) & (block >= other_partners)).any(axis=1)
    return clashes
