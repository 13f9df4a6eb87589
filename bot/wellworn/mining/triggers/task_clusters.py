"""Groups successful cases that did the same kind of task, by what they say and by the files that they touch."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wellworn.cases.commits import mostly_commits
from wellworn.mining.linkage import cut_tree
from wellworn.mining.thresholds import BLURRED_CUTS, FAMILY_SIZES, JOINED_CUTS, MIN_WITNESSES, TEXT_CUTS
from wellworn.model.case import Case
from wellworn.model.templates import specificity, templates_of
from wellworn.text.subjects import action_of

MAX_FILES = 150
"""A change that touches more is a sweep, and no recipe."""
MAX_SHAPES = 768


def find_clusters(
    cases: Sequence[Case], vectors: NDArray[np.float32], min_size: int, distance: float | None
) -> list[list[int]]:
    """Clusters as indexes into `cases`, each once. Those of different cuts overlap."""
    described = [index for index, case in enumerate(cases) if case.origin != "history"]
    with_files = [index for index, case in enumerate(cases) if 0 < len(case.files) <= MAX_FILES]
    found = _cut(described, vectors[described], (distance,) if distance else TEXT_CUTS)
    if with_files:
        # A commit's title says too little by itself, and people word one request in many ways.
        shapes = _shapes([cases[index] for index in with_files])
        joined = _joined(vectors[with_files], _weighted([set(chain(*files)) for files in shapes]), 0.5)
        by_files = _cut(with_files, joined, (distance,) if distance else JOINED_CUTS)
        del joined  # It is large, and memory is near its peak.
        # "Add a currency provider" and "Add a bank provider" are one recipe, which only a blurred view shows.
        commits = {
            index: own for index, own in zip(with_files, shapes, strict=True) if cases[index].origin == "history"
        }
        verbs = _weighted([{action_of(cases[index].task)} for index in commits])
        blurred = _joined(verbs, _weighted([{file[-1] for file in files} for files in commits.values()]), 0.3)
        by_files += _cut(list(commits), blurred, (distance,) if distance else BLURRED_CUTS)
        large = (cluster for cluster in by_files if len(cluster) >= min_size)
        found += [c for c in large if mostly_commits(cases[index] for index in c) or _mean_alike(vectors[list(c)])]
    return [list(cluster) for cluster in dict.fromkeys(found) if len(cluster) >= min_size]


def _mean_alike(vectors: NDArray[np.float32]) -> bool:
    """Clusters of commits are vetted later. Sessions that share files must also be about the same thing."""
    return bool(1 - np.square(vectors.mean(axis=0)).sum() <= max(TEXT_CUTS))


def _joined(first: NDArray[np.float32], second: NDArray[np.float32], share: float) -> NDArray[np.float32]:
    return np.hstack([first * np.float32(math.sqrt(share)), second * np.float32(math.sqrt(1 - share))])


def _weighted(features: Sequence[Collection[str]]) -> NDArray[np.float32]:
    """A unit row for each set of features, in which the rarer ones weigh more. A row with none is zero."""
    counts = Counter(feature for own in features for feature in sorted(own))
    kept = [(feature, count) for feature, count in counts.most_common(MAX_SHAPES) if count >= MIN_WITNESSES]
    columns = {feature: (column, math.log(1 + len(features) / count)) for column, (feature, count) in enumerate(kept)}
    rows = np.zeros((len(features), len(columns)), np.float32)
    for row, own in enumerate(features):
        for column, weight in filter(None, map(columns.get, own)):
            rows[row, column] = weight
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return rows


def _cut(indexes: list[int], vectors: NDArray[np.float32], cuts: Sequence[float]) -> list[tuple[int, ...]]:
    clusters: dict[tuple[int, int], list[int]] = defaultdict(list)
    for level, labels in enumerate(cut_tree(vectors, cuts) if indexes else ()):
        for index, label in zip(indexes, labels.tolist(), strict=True):
            clusters[level, label].append(index)
    return [tuple(cluster) for cluster in clusters.values()]


def _shapes(cases: Sequence[Case]) -> list[list[tuple[str, ...]]]:
    """For each file of each case: its path, then the most specific templates that ever more other files share."""
    sharing: dict[str, Counter[str]] = defaultdict(Counter)
    for action, path in {(file.action, file.path) for case in cases for file in case.files}:
        sharing[action].update([template.text for template in templates_of(path)])

    @cache
    def shapes(action: str, path: str) -> tuple[str, ...]:
        paths, fewest = sharing[action], min(FAMILY_SIZES)
        templates = sorted((text for text, _ in templates_of(path) if paths[text] >= fewest), key=specificity)[::-1]
        families = (next((text for text in templates if paths[text] >= size), None) for size in FAMILY_SIZES)
        return tuple(f"{action} {text}" for text in (path, *filter(None, families)))

    return [[shapes(file.action, file.path) for file in case.files] for case in cases]
