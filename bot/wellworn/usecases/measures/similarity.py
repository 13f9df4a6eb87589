"""Nearness in meaning, as the proof and the pure parts of upkeep ask for it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wellworn.text.words import Similarity
from wellworn.usecases.workspace import Workspace

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def similarity_in(workspace: Workspace) -> Similarity:
    """The model is not loaded until there is something to compare. The same few texts are asked about many times."""
    known: dict[str, NDArray[np.float32]] = {}

    def similarity(text: str, others: Sequence[str]) -> list[float]:
        if not others:
            return []
        from wellworn.usecases.embed import embed

        missing = sorted({text, *others} - known.keys())
        known.update(zip(missing, embed(workspace, missing), strict=True))
        return [float(known[other] @ known[text]) for other in others]

    return similarity
