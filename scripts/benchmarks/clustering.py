"""Clustering, beside SciPy's."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from scripts.benchmarks.measure import Cost, Result, Run, apart, timed
from scripts.benchmarks.tasks import generate_tasks

CUTS = (0.15, 0.35, 0.55)


def beside_scipy(run: Run) -> Iterator[Result]:
    count = run.size(10_000)
    path = apart(_embedded, count, run.folder)
    (ours, labels), (theirs, expected) = apart(_ours, path), apart(_scipys, path)
    same = all(map(_same_partition, labels, expected))
    speed, memory = theirs.seconds / ours.seconds, ours.megabytes / theirs.megabytes
    yield Result(
        f"Cluster {count:,} cases",
        f"{ours}: {speed:.1f}× faster, {memory:.0%} of the memory, {'the same' if same else 'another'} partition",
        f"SciPy `pdist` + `linkage`: {theirs}",
        "≥ 5× faster, ≤ 25% of the memory, the same partition",
        met=speed >= 5 and memory <= 0.25,
        right=same,
        figures={"ours": asdict(ours), "baseline": asdict(theirs), "clusters": [len(set(cut)) for cut in labels]},
    )


def large(run: Run) -> Iterator[Result]:
    count = run.size(100_000)
    ours, labels = apart(_ours, apart(_embedded, count, run.folder))
    yield Result(
        f"Cluster {count:,} cases",
        str(ours),
        f"Not run: SciPy's distances alone would take {count * (count - 1) * 4 / 1e9:.1f} GB",
        "< 120 s, < 2 GB",
        met=ours.seconds < 120 and ours.megabytes < 2000,
        figures={"ours": asdict(ours), "clusters": [len(set(cut)) for cut in labels]},
    )


def giant(run: Run) -> Iterator[Result]:
    """The worst cases. In the last, every row is nearest to the same cluster, which grows one row at a time."""
    count, chance = run.size(20_000), np.random.default_rng(0)
    centre, noise = np.eye(1, 384), chance.normal(size=(count, 384)) * chance.uniform(0.002, 0.02, (count, 1))
    shapes = {
        "identical": np.tile(centre, (count, 1)),
        # Copies of a short row cannot be folded into one while a longer row is there.
        "with tied distances": np.vstack([centre, np.tile(centre * 0.95, (count - 1, 1))]),
        "nearly identical": (centre + noise) / np.linalg.norm(centre + noise, axis=1, keepdims=True),
    }
    for shape, rows in shapes.items():
        np.save(path := run.folder / "rows.npy", rows.astype(np.float32))
        ours, labels = apart(_ours, path)
        yield Result(
            f"One cluster of {count:,}, {shape}",
            str(ours),
            f"Not run: SciPy's distances alone would take {count * (count - 1) * 4 / 1e6:,.0f} MB",
            "< 400 MB",
            met=ours.megabytes < 400,
            right=not labels[-1].any(),
            figures={"ours": asdict(ours)},
        )


def _ours(path: Path) -> tuple[Cost, list[np.ndarray]]:
    from wellworn.mining.linkage import cut_tree

    return timed(cut_tree, np.load(path), CUTS)


def _scipys(path: Path) -> tuple[Cost, list[np.ndarray]]:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import pdist

    def cluster(rows: np.ndarray) -> list[np.ndarray]:
        tree = linkage(pdist(rows, "cosine"), "average")
        return [fcluster(tree, cut, "distance") for cut in CUTS]

    return timed(cluster, np.load(path))


def _same_partition(first: np.ndarray, second: np.ndarray) -> bool:
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


def _embedded(count: int, folder: Path) -> Path:
    """Real embeddings of generated tasks. They take minutes, so a store in the checkout keeps them between runs."""
    from wellworn.store import repositories
    from wellworn.store.database import Database, Store
    from wellworn.usecases.embed import embed
    from wellworn.usecases.workspace import Workspace

    database = Database(f"sqlite:///{Path(__file__).parents[2] / '.tools' / 'bench-vectors.db'}")
    workspace = Workspace(Store(database, repositories.ensure(database, "bench", "bench").id), "bench")
    np.save(path := folder / "rows.npy", embed(workspace, [task.text for task in generate_tasks(count)]))
    return path
