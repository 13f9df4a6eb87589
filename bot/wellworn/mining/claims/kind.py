"""All that wellworn needs to know of a kind of claim. Its module says it in one `ClaimKind`."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wellworn.model.case import Case
from wellworn.model.claim import Claim, Step
from wellworn.model.shapes import PLACEHOLDER
from wellworn.safety.risk import risk_of_action
from wellworn.text.forms import Form


class Reading(NamedTuple):
    """Something that a case had before it, and so could have copied a claim from."""

    name: str
    text: str
    files: Sequence[str] = ()
    """The files that it may show."""
    is_output: bool = False
    is_under_edit: bool = False


class Proved(NamedTuple):
    """A trigger's proved claims of every kind, before they are arranged."""

    steps: Sequence[Step]
    witnesses: Sequence[Case]
    generated: Collection[str] = ()
    """The paths of those file claims whose files a tool writes."""


def fixed_parts(claim: Claim) -> list[str]:
    return PLACEHOLDER.split(claim.text or claim.trigger or "")


@dataclass(frozen=True)
class ClaimKind:
    name: str
    forms: Sequence[Form]
    """Its sentences in an entry. The first that fits a step is used, and the same ones read it back."""
    records: Callable[[Case], bool]
    """Whether the case can speak for or against such claims. A commit records no commands."""
    claims: Callable[[Sequence[Case]], list[list[Claim]]]
    """Each case's claims, in order. Seeing the cases together shows what varies among them."""
    key: Callable[[Claim], str]
    """For a claim that somebody wrote down, the key that mining gives the same work."""
    made_by: Callable[[Claim, Case], bool | None] | None = None
    """Whether a case did it, or None if that cannot be told. By default, whether it makes a claim with that key."""
    risk: Callable[[Claim], str | None] = lambda claim: risk_of_action(claim.text or "", claim.path or "")
    wording: Callable[[Claim], list[str]] = fixed_parts
    """What a source would have to say, in this order, for the claim to be copied from it."""
    dictating: Callable[[Claim, Reading], str] = lambda claim, reading: reading.text
    """The part of a reading that counts as such a source."""
    can_be_reworded: bool = True
    """Whether a source that asks for it in other words counts too. Not for what people say, in their own."""
    arranged: Callable[[list[Step], Proved], list[Step]] = lambda own, proved: own
    """Which of its proved claims the pattern keeps, in what order and with what flags."""
    news: Callable[[list[Step]], float] = len
    """How many of these steps a newcomer could have missed."""
    is_note: bool = False
    """A note follows the numbered steps. It holds only when something happens, so no case misses it."""

    def of(self, steps: Sequence[Step]) -> list[Step]:
        return [step for step in steps if step.kind == self.name]
