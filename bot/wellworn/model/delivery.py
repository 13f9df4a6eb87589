"""What an agent was given, and what it said came of it."""

from wellworn.model.base import Model, Time


class Delivery(Model):
    """One pattern given to a session, or one request that got none."""

    request: str
    """Shared by the deliveries of one answer."""
    pattern: str | None = None
    """None for a miss: nothing fitted."""
    revision: str | None = None
    session: str | None = None
    agent: str | None = None
    actor: str | None = None
    task: str = ""
    """What was asked, redacted and cut short."""
    tokens: int = 0
    time: Time


class Outcome(Model):
    """A session's feedback on a pattern. Each session has one, its latest."""

    pattern: str
    session: str
    revision: str
    """The text that the session was given, or the current one if it was given none."""
    success: bool
    confidence: float
    """The pattern's confidence before this feedback."""
    step: float | None = None
    """How far it moved the stored confidence. None while the pattern is unreviewed, when that stays the proof's."""
    note: str = ""
    actor: str = ""
    time: Time
