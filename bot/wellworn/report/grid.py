"""A pattern's claims by its witnesses: which case reproduced what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from wellworn.mining.claims import in_order, kind_of
from wellworn.model.case import Case
from wellworn.model.claim import Cause, Held, Step
from wellworn.model.pattern import Pattern, Witness
from wellworn.text.forms import SLOT

Mark = Literal["witness", "missed", "uncounted"]
MOST_COLUMNS = 24
HELD_IN_SIGHT = 5


@dataclass(frozen=True)
class Row:
    step: Step
    marks: list[Mark]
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

    @property
    def witness_numbers(self) -> list[int]:
        return [number for number, mark in enumerate(self.marks, 1) if mark == "witness"]


@dataclass(frozen=True)
class Grid:
    columns: Sequence[Witness]
    kept: list[Row]
    held: dict[str, list[Row]]
    """By reason."""
    more_held: dict[str, list[Row]]


def grid_of(pattern: Pattern, cases: Mapping[str, Case]) -> Grid:
    every = (*pattern.steps, *pattern.held)
    heard = {case for step in every for case in step.cases}
    last_heard = max((number for number, one in enumerate(pattern.witnesses, 1) if one.case in heard), default=0)
    columns = pattern.witnesses[: min(MOST_COLUMNS, max([last_heard, *(step.of for step in every)]))]
    asked = {kind: _asked(kind, every, columns, cases) for kind in {step.kind for step in every}}

    def row(step: Step, under_its_file: bool = False) -> Row:
        # Where every case that counted is a witness, the others were set aside, as echoes of one source.
        could = asked[step.kind] if step.of > step.witnesses else ()
        marks: list[Mark] = [
            "witness" if one.case in step.cases else "missed" if one.case in could else "uncounted" for one in columns
        ]
        return Row(step, marks, under_its_file)

    kept, files = [], set()
    for step in in_order(pattern.steps):
        kept.append(row(step, step.path in files and not kind_of(step).is_note))
        files |= {step.path} if step.path and not step.text else set()
    # A claim that was held for anything but its count is the one that a reviewer most needs to see.
    held = sorted(pattern.held, key=lambda claim: (claim.cause in (Cause.TOO_FEW, Cause.TOO_RARE), -claim.witnesses))
    in_sight = len(held) if len(held) <= HELD_IN_SIGHT + 2 else HELD_IN_SIGHT

    def by_reason(chosen: Sequence[Held]) -> dict[str, list[Row]]:
        reasons = dict.fromkeys(claim.reason for claim in chosen)
        return {reason: [row(claim) for claim in chosen if claim.reason == reason] for reason in reasons}

    return Grid(columns, kept, by_reason(held[:in_sight]), by_reason(held[in_sight:]))


def _asked(kind: str, steps: Sequence[Step], columns: Sequence[Witness], cases: Mapping[str, Case]) -> set[str]:
    """The witnesses whose source records this kind of claim. A commit says nothing for or against a command."""
    of_kind = [step for step in steps if step.kind == kind]
    spoke, count = {case for step in of_kind for case in step.cases}, max(step.of for step in of_kind)

    def records(case: Case | None) -> bool:
        # History is stored without its diffs.
        return case is None or kind_of(of_kind[0]).records(case.but(diff="") if case.origin == "history" else case)

    able = [one.case for one in columns if count >= len(columns) or one.case in spoke or records(cases.get(one.case))]
    return set(able[:count])
