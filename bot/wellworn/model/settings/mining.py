from typing import Annotated

from pydantic import Field

from wellworn.model.settings.section import Section

Share = Annotated[str, Field(pattern=r"^(100|\d{1,2}(\.\d+)?)%$")]


class MiningSettings(Section):
    """What is mined, and how cases are grouped."""

    max_changes: int = Field(2000, ge=0, le=1_000_000)
    """How many first-parent changes to read, newest first."""
    min_cluster: Annotated[int, Field(ge=1)] | Share = 5
    """The fewest cases that make a cluster: a number, or a share such as `1%`."""
    min_reward: float = Field(0.6, ge=0, le=1)
    """The least reward that counts as a success."""
    distance: float | None = Field(None, gt=0, lt=1)
    """The cosine distance at which clusters are cut. By default several cuts are tried."""
    exclude: tuple[str, ...] = ()
    """Globs of paths that never appear in a pattern, such as `vendor/**`."""
    checkpoints: bool = True
    """Whether to read the sessions that the Entire tool keeps in git."""
