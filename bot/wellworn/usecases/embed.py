"""Turns texts into vectors, computing only those that the store lacks."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from wellworn.embedding.choice import DEFAULT_WIDTH, ModelChoice, chosen_model
from wellworn.embedding.encoder import load_encoder
from wellworn.model.hashes import digest
from wellworn.store import vectors
from wellworn.usecases.workspace import Progress, Workspace

MAX_CHARACTERS = 4000
"""More than the model reads. Cutting first saves splitting a huge text into tokens."""
SAVE_EVERY = 4000
"""An interrupted run keeps what it has done."""
WORTH_A_BAR = 100
STORED_AS = "<f2"
"""Half precision halves the store, and moves a cosine by about 0.00002."""


def embed(workspace: Workspace, texts: Sequence[str], *, keep: bool = True) -> NDArray[np.float32]:
    """A unit row for each text. With `keep=False`, for queries, the store is neither read nor written."""
    if not texts:
        return np.empty((0, DEFAULT_WIDTH), np.float32)
    model = chosen_model()
    keys = [digest(model.identity, text[:MAX_CHARACTERS], length=24) for text in texts]
    known = vectors.find(workspace.store, sorted(set(keys))) if keep else {}
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
        for computed in _compute(model, missing, workspace.progress):
            known |= computed
            if keep:
                vectors.save(workspace.store, computed)
    rows = np.frombuffer(b"".join(known[key] for key in keys), STORED_AS).reshape(len(keys), -1)
    return _unit(rows.astype(np.float32))


def _compute(model: ModelChoice, texts: dict[str, str], progress: Progress) -> Iterator[dict[str, bytes]]:
    encoder = load_encoder(model, progress.warn)
    keys = sorted(texts, key=lambda key: len(texts[key]))  # Texts of one length make full batches.
    with (progress if len(keys) >= WORTH_A_BAR else Progress()).stage("Embedding", len(keys)) as advance:
        for start in range(0, len(keys), SAVE_EVERY):
            part = keys[start : start + SAVE_EVERY]
            # Tokenizers refuse the lone surrogates that JSON and file names can hold.
            readable = [texts[key][:MAX_CHARACTERS].encode(errors="replace").decode() for key in part]
            rows = _unit(encoder.encode(readable, advance)).astype(STORED_AS)
            yield {key: row.tobytes() for key, row in zip(part, rows, strict=True)}


def _unit(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)[:, None]
    return rows
