"""A pattern as recall gives it, and its text for an agent."""

from wellworn.model.pattern import Pattern
from wellworn.recall.trust import Standing
from wellworn.skills.entry import OPENING, unwrap
from wellworn.text.markdown import plain


class Recalled(Standing, Pattern):
    score: float = 0.0
    """How well it fits, from 0 to 1."""
    source: str | None = None
    """The repository or shelf that it comes from, if not this repository."""


def marker(pattern: Pattern) -> str:
    """It goes with all delivered text, so that the session's transcript shows what it was given."""
    return f"{OPENING}1 {pattern.id} -->"


def advice(standing: Standing) -> str:
    trust = f"consider ({standing.caution})" if standing.caution else "follow"
    record = f"succeeded {standing.successes} of {standing.outcomes}" if standing.outcomes else "no feedback yet"
    return f"{trust}, confidence {standing.confidence:.2f}, {record}"


def whole_text(pattern: Recalled) -> str:
    return f"{marker(pattern)}\n{unwrap(pattern.markdown)}\nPattern {pattern.id}: {advice(pattern)}."


def title_line(pattern: Recalled) -> str:
    return f"- {plain(pattern.title)}: {advice(pattern)} {marker(pattern)}"
