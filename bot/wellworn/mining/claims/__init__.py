"""The kinds of claim. To add one, write its module and name it in `KINDS`."""

from collections.abc import Sequence
from typing import Any

from wellworn.errors import WellwornError
from wellworn.mining.claims import command, correction, file, line, recovery, remedy, rewrite
from wellworn.mining.claims.kind import ClaimKind, Proved
from wellworn.model.claim import Claim, Step
from wellworn.safety.risk import risk_of_action

KINDS = [file.KIND, line.KIND, command.KIND, recovery.KIND, rewrite.KIND, remedy.KIND, correction.KIND]
"""In the order of an entry's steps."""


def kind_of(claim: Claim) -> ClaimKind:
    for kind in KINDS:
        if kind.name == claim.kind:
            return kind
    raise WellwornError(f"This wellworn knows no `{claim.kind}` steps. Is there a newer one?")


def describe(claim: Claim) -> str:
    """One claim by itself, as Markdown."""
    return next(form for form in kind_of(claim).forms if form.fits(vars(claim))).write(vars(claim))


def risk_of(claim: Claim) -> str | None:
    """Why the claim is high-risk, or None."""
    made_with = claim.made_with if isinstance(claim, Step) else None
    return kind_of(claim).risk(claim) or (risk_of_action(made_with) if made_with else None)


def written_step(**fields: Any) -> Step:
    """A step that somebody wrote down. Its key is made here, since one that is given could pass it off as another."""
    step = Step(**fields, key="", witnesses=0, of=0)
    return step.but(key=kind_of(step).key(step))


def arrange(proved: Proved) -> list[Step]:
    return in_order([step for kind in KINDS for step in kind.arranged(kind.of(proved.steps), proved)])


def in_order(steps: Sequence[Step]) -> list[Step]:
    """By kind, but with each file's lines right after it."""
    places = {step.path: place for place, step in enumerate(file.KIND.of(steps))}

    def place(step: Step) -> tuple[int, int, int]:
        rank = KINDS.index(kind := kind_of(step))
        is_edit = kind in (file.KIND, line.KIND) and step.path in places
        return (0, places[step.path], rank) if is_edit else (rank, 0, 0)

    return sorted(steps, key=place)
