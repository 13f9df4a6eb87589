from pydantic import Field

from wellworn.model.settings.section import Section


class RecallSettings(Section):
    """What agents are given."""

    rules: tuple[str, ...] = (".github/wellworn/rules/*",)
    """Globs of the `.md` and `.qmd` files that hold core rules. Agents' instruction files always count."""
    max_patterns: int = Field(12, ge=1, le=100)
    """The most patterns in one answer."""
    max_tokens: int = Field(800, ge=50, le=100_000)
    """The most tokens in a context pack, estimated from its text."""
