"""All that wellworn needs to know of a kind of trigger. It only gathers cases: the rest is the same for all."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wellworn.mining.pool import Pool
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.trigger import Trigger


class Wording(NamedTuple):
    title: str
    when: str
    fault: str | None = None
    """Why it names nothing that a person would set out to do."""


@dataclass(frozen=True)
class TriggerKind:
    name: str
    gather: Callable[[Pool], Iterable[tuple[Trigger, Sequence[Case]]]]
    """Each trigger that the cases show, with its cases."""
    word: Callable[[Trigger, Sequence[Case], Sequence[Step]], Wording | None]
    """From its witnesses and proved steps. None if there is nothing to call it."""
    read: Callable[[str], Trigger | None]
    """From the "When" line that `word` wrote. None if that is another kind's."""
    fires: Callable[[Trigger, Case], bool | None]
    """Whether it applies to a piece of work. None if only the work's meaning can tell."""
    trials: Callable[[Pool, Sequence[Case]], Sequence[Case] | None] = lambda pool, witnesses: None
    """If `gather` looked at what the cases did: others, that the trigger alone would pick, to try the steps on."""
    becomes: Trigger | None = None
    """The trigger of its patterns, if it is only a way to find the cases of another kind."""
