"""A chance is an independent case of a pattern's kind of task. It followed the pattern, or it did not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from wellworn.mining.match import Match, match
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.text.markdown import code

LATEST = 6
FEWEST_AGAINST = 4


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
    found = []
    for cases in alike:
        last = max(cases, key=lambda case: case.time or LONG_AGO)
        session = next((case.session for case in cases if case.session), None)
        history = all(case.origin in ("history", "pull_request") for case in cases)
        found.append(Chance(last.id, session, last.time or LONG_AGO, last.success, history, match(steps, *cases)))
    return sorted(found, key=lambda chance: (chance.time, chance.case))


def contradiction(known: Sequence[Chance], *, edited: bool) -> str | None:
    """Says which step recent successes have done without: the very latest, and all but one of the last six."""
    successes = [chance.match for chance in known if chance.success]
    missed = {step for one in successes[-LATEST:] for step in one.missed}
    if edited:
        # A step that no case has done may be one that a person has only just written.
        missed &= {step for chance in known for step in chance.match.done}
    for step in sorted(missed, key=lambda step: step.path or step.text or ""):
        latest = [step in one.missed for one in successes if step in (*one.missed, *one.done)][-LATEST:]
        if latest[-1] and sum(latest) >= max(FEWEST_AGAINST, len(latest) - 1):
            without = code(step.path or step.text or "")
            return f"{sum(latest)} of the last {len(latest)} cases of its kind succeeded without {without}"
    return None
