"""Embedding from a cold start, beside sentence-transformers."""

import importlib.util
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from scripts.benchmarks.measure import Result, Run, apart, timed
from scripts.benchmarks.repositories import generate_repository
from scripts.benchmarks.tasks import generate_tasks


def cold_start(run: Run) -> Iterator[Result]:
    """The times include imports and loading the model. A first, untimed run downloads it."""
    texts = [task.text for task in generate_tasks(run.size(2000))]
    work, target = f"Embed {len(texts):,} tasks from a cold start", "≥ 3× faster, cosine ≥ 0.99"
    repository = generate_repository(run.folder / "repository", 1)
    apart(_ours, repository, ["Warm up"])
    ours, vectors = apart(timed, _ours, repository, texts)
    if not importlib.util.find_spec("sentence_transformers"):
        missing = "Not run: first `scripts/install sentence-transformers`"
        yield Result(work, str(ours), missing, target, figures={"ours": asdict(ours)})
        return
    apart(_theirs, ["Warm up"], False)
    theirs, expected = apart(timed, _theirs, texts, True)
    speed, cosine = theirs.seconds / ours.seconds, float((vectors * expected).sum(axis=1).min())
    yield Result(
        work,
        f"{ours}: {speed:.1f}× faster, least cosine {cosine:.5f}",
        f"sentence-transformers: {theirs}",
        target,
        met=speed >= 3,
        right=cosine >= 0.99,
        figures={"ours": asdict(ours), "baseline": asdict(theirs), "least_cosine": cosine},
    )


def _ours(repository: Path, texts: list[str]) -> Any:
    from wellworn.usecases.embed import embed
    from wellworn.usecases.opening import open_workspace

    return embed(open_workspace(repository), texts)


def _theirs(texts: list[str], offline: bool) -> Any:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu", local_files_only=offline)
    return model.encode(texts, normalize_embeddings=True)
