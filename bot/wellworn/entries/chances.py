"""A chance is an independent case of a pattern's kind of task. It followed the pattern, or it did not."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from wellworn.mining.match import Match, match
from wellworn.mining.thresholds import RECENT
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.pattern import Pattern
from wellworn.text.markdown import code

LAPSED = (6, 1, 4)
"""How many of the latest chances are looked at, how many may have taken the step, and how many must not have."""
USUAL_LAPSED = (12, 2, 8)
"""For a convention's step that changes were already known to skip."""


@dataclass(frozen=True)
class Chance:
    case: str
    session: str | None
    time: datetime
    success: bool
    from_history: bool
    match: Match


def chances(steps: Sequence[Step], alike: Iterable[Sequence[Case]]) -> list[Chance]:
    """Oldest first. Each of `alike` is the cases of one witness."""
    found = (chance_of(cases, match(steps, *cases)) for cases in alike)
    return sorted(found, key=lambda chance: (chance.time, chance.case))


def chance_of(cases: Sequence[Case], matched: Match) -> Chance:
    last = max(cases, key=lambda case: case.time or LONG_AGO)
    session = next((case.session for case in cases if case.session), None)
    history = all(case.origin in ("history", "pull_request") for case in cases)
    return Chance(last.id, session, last.time or LONG_AGO, last.success, history, matched)


def lapsed(known: Sequence[Chance], pattern: Pattern) -> Iterator[tuple[Step, str]]:
    """Each step that recent successes have done without, and how many: the latest, and nearly all just before it."""
    successes = [chance.match for chance in known if chance.success]
    missed = {step for one in successes[-RECENT:] for step in one.missed}
    if pattern.edited:
        # A step that no case has done may be one that a person has only just written.
        missed &= {step for chance in known for step in chance.match.done}
    for step in sorted(missed, key=lambda step: step.path or step.text or ""):
        looked_at, most_for, fewest_against = USUAL_LAPSED if step.usually and pattern.is_convention else LAPSED
        latest = [step in one.missed for one in successes if step in (*one.missed, *one.done)][-looked_at:]
        if latest[-1] and sum(latest) >= max(fewest_against, len(latest) - most_for):
            without = code(step.path or step.text or "")
            yield step, f"{sum(latest)} of the last {len(latest)} cases of its kind succeeded without {without}"
