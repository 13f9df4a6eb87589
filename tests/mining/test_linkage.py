import tracemalloc
from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from wellworn.mining.linkage import cut_tree, merges, neighbours

CUTS = [0.03, 0.15, 0.35, 0.55, 0.9, 1.1]
seeds = st.integers(0, 2**32)
limits = st.tuples(st.integers(1, 40), st.integers(4, 40), st.integers(1, 8))


@contextmanager
def shrunk(window, tile, listed):
    """Small limits send small inputs down the paths that large ones take."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(merges, "WINDOW", window)
        patch.setattr(neighbours, "TILE", tile)
        patch.setattr(neighbours, "LISTED", listed)
        yield


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def blobs(random, count, width, centres):
    middles = unit(random.normal(size=(centres, width)))[random.integers(centres, size=count)]
    return unit(middles + unit(random.normal(size=(count, width))) * random.uniform(0.1, 0.9, (count, 1)))


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels)}


def scipy_groups(rows, cuts):
    distances = np.maximum(1 - rows.astype(float) @ rows.astype(float).T, 0)
    tree = linkage(squareform(distances, checks=False), "average")
    return [groups(fcluster(tree, cut, "distance")) for cut in cuts]


@settings(max_examples=120)
@given(seeds, st.integers(2, 90), st.integers(3, 24), st.integers(1, 12), st.booleans(), st.booleans(), limits)
def test_clusters_equal_scipys(seed, count, width, centres, repeated, shortened, limits):
    random = np.random.default_rng(seed)
    rows = blobs(random, count, width, centres)
    if repeated:
        rows = rows[random.integers(count, size=count)]
    if shortened:
        rows *= random.uniform(0.7, 1, (count, 1))
    cuts = random.choice(CUTS, 3, replace=False).tolist()
    with shrunk(*limits):
        assert list(map(groups, cut_tree(rows, cuts))) == scipy_groups(rows, cuts)


@pytest.mark.parametrize("centres", [1, 60])
def test_clusters_equal_scipys_across_several_full_windows(centres):
    rows = blobs(np.random.default_rng(centres), 2300, 48, centres)
    assert list(map(groups, cut_tree(rows, CUTS))) == scipy_groups(rows, CUTS)


@given(seeds, st.integers(2, 70), st.sampled_from([0.3, 0.55, 0.8]), limits)
def test_with_ties_no_two_clusters_are_left_within_the_cut_and_order_does_not_matter(seed, count, cut, limits):
    random = np.random.default_rng(seed)
    rows = random.integers(2, size=(count, 4)) / 2  # Short, long, zero and equal rows, and few distances.
    order = random.permutation(count)
    with shrunk(*limits):
        [labels], [shuffled] = cut_tree(rows, [cut]), cut_tree(rows[order], [cut])
    means = np.array([rows[labels == label].mean(axis=0) for label in range(labels.max() + 1)])
    assert np.triu(means @ means.T, 1).max() < 1 - cut
    for members in (rows[list(group)] for group in groups(labels) if len(group) > 1):
        assert (members @ members.T)[np.triu_indices(len(members), 1)].mean() >= 1 - cut - 1e-5
    assert sorted(sorted(rows[list(group)].tolist()) for group in groups(labels)) == sorted(
        sorted(rows[order][list(group)].tolist()) for group in groups(shuffled)
    )


def test_copies_of_a_short_row_are_as_far_apart_as_their_product_says():
    rows = np.array([[0.8, 0], [0.8, 0], [0, 1], [0, 1]])
    assert [labels.tolist() for labels in cut_tree(rows, [0.3, 0.4])] == [[0, 1, 2, 2], [0, 0, 1, 1]]


def test_no_rows_one_row_and_no_cuts():
    assert [labels.tolist() for labels in cut_tree(np.empty((0, 3)), [0.5])] == [[]]
    assert [labels.tolist() for labels in cut_tree(np.eye(1), [0.1, 0.5])] == [[0], [0]]
    assert cut_tree(np.eye(3), []) == []


def test_the_callers_rows_are_left_alone():
    rows = blobs(np.random.default_rng(0), 50, 8, 2)
    before = rows.copy()
    cut_tree(rows, [0.9])
    assert np.array_equal(rows, before)


@pytest.mark.parametrize("value", [np.nan, np.inf, 3])
def test_rows_that_are_no_embedding_are_refused(value):
    with pytest.raises(ValueError, match="unit length"):
        cut_tree(np.array([[1, 0], [value, 0]]), [0.5])


@pytest.mark.parametrize("shape", ["identical", "tied", "giant"])
def test_one_huge_cluster_takes_far_less_memory_than_its_distances(shape):
    count, random = 8000, np.random.default_rng(0)
    rows = {
        "identical": np.tile([1.0, 0], (count, 1)),
        "tied": np.vstack([[1.0, 0], np.tile([0.9, 0], (count, 1))]),
        "giant": blobs(random, count, 16, 1),
    }[shape]
    tracemalloc.start()
    try:
        [labels] = cut_tree(rows, [0.9])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert not labels.any()
    assert peak < 50e6  # The distances alone would take 256 MB.


def test_tied_rows_that_join_one_at_a_time_do_not_each_take_a_window(monkeypatch):
    windows, chain = [], merges._chain
    monkeypatch.setattr(merges, "_chain", lambda *args: windows.append(1) or chain(*args))
    with shrunk(50, 50, 4):
        [labels] = cut_tree(np.vstack([[1.0, 0], np.tile([0.9, 0], (400, 1))]), [0.5])
    assert not labels.any()
    assert len(windows) < 20
