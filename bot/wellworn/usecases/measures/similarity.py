"""Nearness in meaning, as the pure parts of upkeep ask for it."""

from collections.abc import Sequence

from wellworn.gates.duplicates import Similarity
from wellworn.usecases.workspace import Workspace


def similarity_in(workspace: Workspace) -> Similarity:
    """The model is not loaded until there is something to compare."""

    def similarity(text: str, others: Sequence[str]) -> list[float]:
        if not others:
            return []
        from wellworn.usecases.embed import embed

        vectors = embed(workspace, [text, *others])
        return [float(near) for near in vectors[1:] @ vectors[0]]

    return similarity
