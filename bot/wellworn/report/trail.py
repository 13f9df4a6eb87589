"""From each step to the commits and sessions that reproduce it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from wellworn.cases.independence import witness_of
from wellworn.mining.claims import in_order, kind_of
from wellworn.model.case import Case
from wellworn.model.claim import Cause, Held, Step
from wellworn.model.pattern import Pattern, Witness
from wellworn.text.forms import SLOT

COMMIT = re.compile(r"[0-9a-f]{7,64}")
FULL_HASH = 40


@dataclass(frozen=True)
class Row:
    step: Step
    witnesses: list[Witness]
    """One for each that the step counts, newest first."""
    under_its_file: bool = False

    @property
    def sentence(self) -> list[tuple[str, bool]]:
        """Its kind's words and its raw values, each with whether it is code."""
        values = vars(self.step)
        words = next(form.words for form in kind_of(self.step).forms if form.fits(values))
        parts = SLOT.split(words.replace("{path}", "it") if self.under_its_file else words)
        slots = [(values[name], style != "prose") for name, style in zip(parts[1::3], parts[2::3], strict=True)]
        return [
            part for text, slot in zip(parts[::3], [*slots, ("", False)], strict=True) for part in ((text, False), slot)
        ]


@dataclass(frozen=True)
class Trail:
    steps: list[Row]
    left_out: dict[str, list[Row]]
    """The held claims, by why they are held."""


def trail_of(pattern: Pattern, cases: Mapping[str, Case]) -> Trail:
    """A pattern lists only its newest witnesses. `cases` may have the others that its steps count."""
    listed = {witness.case: witness for witness in pattern.witnesses}

    def row(step: Step, under_its_file: bool = False) -> Row:
        found = [listed.get(one) or (witness_of(cases[one]) if one in cases else _unknown(one)) for one in step.cases]
        return Row(step, sorted(found, key=newest_first), under_its_file)

    trail, files = Trail([], {}), set()
    for step in in_order(pattern.steps):
        trail.steps.append(row(step, step.path in files and not kind_of(step).is_note))
        files |= {step.path} if step.path and not step.text else set()
    for claim in sorted(pattern.held, key=_most_telling_first):
        trail.left_out.setdefault(claim.because, []).append(row(claim))
    return trail


def newest_first(witness: Witness) -> float:
    return -witness.time.timestamp() if witness.time else math.inf


def _unknown(case: str) -> Witness:
    """A commit on a merged branch is not stored, but its id is its hash."""
    return Witness(case=case, digest="", task="", commit=case if len(case) >= FULL_HASH and is_hash(case) else None)


def _most_telling_first(claim: Held) -> tuple[bool, int]:
    return claim.cause in (Cause.TOO_FEW, Cause.TOO_RARE), -claim.witnesses


def is_hash(text: str | None) -> bool:
    return bool(text and COMMIT.fullmatch(text))


def commit_address(site: str | None, commit: str | None) -> str | None:
    """Built here, since a case's own address is whatever its sender wrote."""
    return f"{site}/commit/{commit}" if site and is_hash(commit) else None
