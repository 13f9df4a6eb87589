from pydantic import Field

from wellworn.model.settings.section import Section


class UpkeepSettings(Section):
    """Gates, budgets and retirement."""

    min_confidence: float = Field(0.72, ge=0, le=1)
    """The least confidence with which a pattern is proposed."""
    min_lift: float = Field(0.08, ge=-1, le=1)
    """The least gain over the baseline with which a pattern is proposed, where there is a baseline."""
    max_entries: int = Field(30, ge=1)
    """The most learned entries that one skill file may hold."""
    max_tokens: int = Field(5000, ge=1)
    """The most tokens that one `SKILL.md` may take, estimated from its length."""
    propose_changes: bool = False
    """Whether the App also proposes to revise and retire its own entries. Otherwise it only appends."""
    decay_days: int = Field(30, ge=1, le=36_500)
    """How long a pattern may go without support before cases that did not follow it lower its confidence."""
    keep_cases: int = Field(1000, ge=0)
    """How many of the newest sessions' cases `consolidate` keeps, whatever their age."""
    keep_cases_days: int = Field(180, ge=1, le=36_500)
    """How long `consolidate` keeps any other that is no live pattern's evidence."""
    keep_failures_days: int = Field(730, ge=1, le=36_500)
    """How long it keeps a failure that is rare and was costly."""
    keep_deliveries_days: int = Field(180, ge=30, le=36_500)
    """How long it keeps what agents asked recall for. The counts stay, and which session was shown which pattern."""
    canary_share: float = Field(1.0, gt=0, le=1)
    """The share of sessions that recall gives a newly merged pattern to. At 1, every session gets it at once."""
    canary_days: int = Field(14, ge=0, le=36_500)
    """How long after its merge a pattern counts as new."""
