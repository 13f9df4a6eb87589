"""A chance is an independent case of a pattern's kind of task. It followed the pattern, or it did not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from wellworn.entries.parse import Instruction, carried_out
from wellworn.mining.thresholds import MIN_SHARE
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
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
    done: frozenset[str]
    missed: frozenset[str]

    @property
    def followed(self) -> bool | None:
        """None if its source records nothing that the pattern asks for."""
        checked = len(self.done) + len(self.missed)
        return len(self.done) >= MIN_SHARE * checked if checked else None


def chances(asked: Sequence[Instruction], alike: Iterable[Sequence[Case]]) -> list[Chance]:
    """Oldest first. Each of `alike` is the cases of one witness, which between them may do all the steps."""
    found = []
    for cases in alike:
        last = max(cases, key=lambda case: case.time or LONG_AGO)
        results = {one.text: {carried_out(one, case) for case in cases} for one in asked if not one.optional}
        done = frozenset(text for text, seen in results.items() if True in seen)
        missed = frozenset(text for text, seen in results.items() if False in seen) - done
        session = next((case.session for case in cases if case.session), None)
        history = all(case.origin in ("history", "pull_request") for case in cases)
        found.append(Chance(last.id, session, last.time or LONG_AGO, last.success, history, done, missed))
    return sorted(found, key=lambda chance: (chance.time, chance.case))


def contradiction(known: Sequence[Chance], *, edited: bool) -> str | None:
    """Says which step recent successes have done without: the very latest, and all but one of the last six."""
    successes = [chance for chance in known if chance.success]
    missed = {step for chance in successes[-LATEST:] for step in chance.missed}
    if edited:
        # A step that no case has done may be one that a person has only just written.
        missed &= {step for chance in known for step in chance.done}
    for step in sorted(missed):
        latest = [step in chance.missed for chance in successes if step in chance.missed | chance.done][-LATEST:]
        if latest[-1] and sum(latest) >= max(FEWEST_AGAINST, len(latest) - 1):
            return f"{sum(latest)} of the last {len(latest)} cases of its kind succeeded without {code(step)}"
    return None
