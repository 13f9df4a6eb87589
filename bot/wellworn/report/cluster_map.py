"""The map: each cluster is a disc with a dot for each case, placed near the clusters that are like it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from wellworn.model.case import Case

LEAST_WIDTH = 360
ROOM = 90_000
"""The area that the discs should cover, at most."""
ASPECT = 1.12
PACKED = 0.66
TRIES = 5000
LISTED = 9
MOST_DOTS = 2500
MOST_OTHER_CLUSTERS = 70
WIDEST_PITCH, NARROWEST_PITCH = 10.0, 2.0
LABEL_RADIUS = 9.0
GAP = 5.0
DOT_ROOM = 0.3
"""A disc's squared radius grows by this many squared pitches with each dot."""
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@dataclass(frozen=True)
class Cluster:
    cases: Sequence[Case]
    """The most typical first."""
    centre: NDArray[np.float32]
    """The mean of its cases' vectors."""
    pattern: str | None = None
    """The id of the pattern that it gave."""


@dataclass(frozen=True)
class Disc:
    cluster: Cluster
    letter: str | None
    x: float
    y: float
    radius: float
    dots: str
    """An SVG path, in which each dot is a line of no length."""


@dataclass(frozen=True)
class ClusterMap:
    discs: list[Disc]
    box: str
    """The SVG `viewBox`."""
    dot_width: float
    cases_per_dot: int
    undrawn: int
    """How many of the smallest clusters were left off."""


def draw_map(clusters: Sequence[Cluster]) -> ClusterMap:
    """Patterns' clusters keep their order. The largest of the others get a letter, so that a list can name them."""
    proved = [one for one in clusters if one.pattern]
    others = sorted((one for one in clusters if not one.pattern), key=lambda one: -len(one.cases))
    drawn = [*proved, *others[:MOST_OTHER_CLUSTERS]]
    if not drawn:
        return ClusterMap([], "", 0, 1, 0)
    lettered = dict(zip(range(len(proved), max(LISTED, len(proved) + 2)), ascii_uppercase, strict=False))
    cases_per_dot = math.ceil(sum(len(one.cases) for one in drawn) / MOST_DOTS)
    counts = [math.ceil(len(one.cases) / cases_per_dot) for one in drawn]
    holes = [LABEL_RADIUS if one.pattern or at in lettered else 0.0 for at, one in enumerate(drawn)]
    pitch = WIDEST_PITCH
    while _area(radii := np.array(list(map(_reach, counts, holes, repeat(pitch))))) > ROOM and pitch > NARROWEST_PITCH:
        pitch *= 0.95
    places = _apart(_by_likeness(np.array([one.centre for one in drawn])), radii)
    low, high = (places - radii[:, None]).min(axis=0) - 1, (places + radii[:, None]).max(axis=0) + 1
    width = max(LEAST_WIDTH, high[0] - low[0])
    discs = [
        Disc(one, lettered.get(at), x, y, round(radii[at], 1), _dots(counts[at], holes[at], pitch))
        for at, (one, (x, y)) in enumerate(zip(drawn, places.round(1).tolist(), strict=True))
    ]
    box = f"{(low[0] + high[0] - width) / 2:.0f} {low[1]:.0f} {width:.0f} {high[1] - low[1]:.0f}"
    return ClusterMap(discs, box, round(pitch * 0.66, 1), cases_per_dot, len(clusters) - len(drawn))


def _area(radii: NDArray[np.float64]) -> float:
    return math.pi * float(((radii + GAP / 2) ** 2).sum())


def _reach(count: int, hole: float, pitch: float) -> float:
    return _distance(count, hole, pitch) + pitch * 0.6


def _distance(dot: int, hole: float, pitch: float) -> float:
    return math.sqrt((hole + pitch / 2 if hole else 0) ** 2 + (dot + 0.5) * DOT_ROOM * pitch**2)


def _dots(count: int, hole: float, pitch: float) -> str:
    """Like a sunflower's seeds, which fill a disc evenly at any count."""
    polar = ((_distance(dot, hole, pitch), dot * GOLDEN_ANGLE) for dot in range(count))
    return "".join(f"M{far * math.cos(angle):.1f} {far * math.sin(angle):.1f}h0" for far, angle in polar)


def _by_likeness(centres: NDArray[np.float32]) -> NDArray[np.float64]:
    """The two directions in which the clusters differ most, as ranks, so that no outlier crowds the rest."""
    unit = centres / np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-9)
    left, _, _ = np.linalg.svd(unit - unit.mean(axis=0), full_matrices=False)
    flat = np.hstack([left, np.zeros((len(left), 2))])[:, :2]
    flat *= np.where(flat[0] > 0, -1, 1)  # The signs of an SVD are arbitrary, and a report should not flip.
    ranks = flat.argsort(axis=0, kind="stable").argsort(axis=0)
    return ((ranks + 0.5) / len(ranks) - 0.5).astype(np.float64)


def _apart(wanted: NDArray[np.float64], radii: NDArray[np.float64]) -> NDArray[np.float64]:
    """Largest first, each disc takes the free place nearest to the one that it wants, in a frame if there is room."""
    side = math.sqrt(_area(radii) / PACKED)
    frame = np.array([side * ASPECT, side / ASPECT])
    turns = np.arange(TRIES)
    distances = np.sqrt(turns / TRIES) * (side * ASPECT + radii.max())
    spiral = np.stack([np.cos(turns * GOLDEN_ANGLE), np.sin(turns * GOLDEN_ANGLE)], axis=1) * distances[:, None]
    places = np.zeros_like(wanted)
    order = np.argsort(-radii, kind="stable")
    for done, one in enumerate(order):
        placed, tries = order[:done], wanted[one] * frame * 0.85 + spiral
        gaps = np.linalg.norm(tries[:, None] - places[placed], axis=2) - radii[placed] - radii[one]
        room = gaps.min(axis=1, initial=GAP)
        in_frame = (np.abs(tries) + radii[one] <= frame / 2).all(axis=1)
        places[one] = tries[(room + (in_frame & (room == GAP))).argmax()]

    return places
