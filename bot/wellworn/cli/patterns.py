"""`wellworn list` and `wellworn show`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, PatternId, columns, day, emit, workspace_of
from wellworn.model.status import Status
from wellworn.wording import counted

if TYPE_CHECKING:
    from wellworn.model.claim import Step
    from wellworn.model.pattern import Pattern
    from wellworn.usecases.patterns.explain import Explanation

GATE_RESULTS = {True: "pass", False: "FAIL", None: "-"}


def list_command(
    context: typer.Context,
    status: Annotated[
        list[Status] | None,
        typer.Option(metavar="S", case_sensitive=False, help=f"Only those with this status: {', '.join(Status)}."),
    ] = None,
    as_json: Json = False,
) -> None:
    """List the patterns, best first.

    `wellworn sync` first brings in what has happened to proposals on GitHub.

    Example: wellworn list --status detected
    """
    from wellworn.usecases.patterns.explain import list_patterns

    def describe(patterns: "list[Pattern]") -> str:
        shown = [pattern for pattern in patterns if status or pattern.status is not Status.CANDIDATE or pattern.author]
        text = table(shown) if shown else "None has that status." if status else "No patterns. Run `wellworn detect`."
        more = counted(len(patterns) - len(shown), "candidate")
        return (
            f"{text}\n\nAnd {more} that fell short: `wellworn list --status candidate`." if shown != patterns else text
        )

    emit(list_patterns(workspace_of(context), status or ()), as_json, describe)


def show_command(context: typer.Context, pattern_id: PatternId, as_json: Json = False) -> None:
    """Explain a pattern: each step by its witnesses, and each held claim by its reason.

    Example: wellworn show 3f9a
    """
    from wellworn.usecases.patterns.explain import explain

    explanation = explain(workspace_of(context), pattern_id)
    emit(explanation.pattern, as_json, lambda _: _explained(explanation))


def table(patterns: "Sequence[Pattern]") -> str:
    rows = [(p.id, p.status, len(p.cases), f"{p.confidence:.2f}", day(p.last_seen), _named(p)) for p in patterns]
    return columns([("ID", "STATUS", "CASES", "CONFIDENCE", "LAST SEEN", "TITLE"), *rows])


def _named(pattern: "Pattern") -> str:
    title = pattern.title if pattern.is_recipe else f"{pattern.trigger.family.capitalize()}: {pattern.title}"
    remarks = ["one person only"] * (pattern.is_lesson and pattern.is_one_persons)
    remarks += ["only if asked"] * _waits_to_be_asked(pattern)
    return f"{title} ({', '.join(remarks)})" if remarks else title


def _waits_to_be_asked(pattern: "Pattern") -> bool:
    return bool(pattern.aside) and pattern.status is Status.DETECTED


def _explained(explanation: "Explanation") -> str:
    from wellworn.forge.evidence import UNVERIFIED, trial
    from wellworn.forge.lesson_body import one_persons
    from wellworn.skills.entry import unwrap
    from wellworn.text.markdown import one_line

    pattern = explanation.pattern
    facts = [pattern.id, pattern.status, f"confidence {pattern.confidence:.2f}", counted(len(pattern.cases), "case")]
    facts += [f"{pattern.origin} by {pattern.author}"] * bool(pattern.author) + [f"in {pattern.path}"] * bool(
        pattern.path
    )
    numbers = {witness.case: number for number, witness in enumerate(pattern.witnesses, 1)}
    held = [(*_claim_row(claim, numbers), claim.reason) for claim in pattern.held]
    cause, is_unverified = explanation.cause, any(case.unverified for case in explanation.cases.values())
    sections = {
        "Why not": pattern.lacks or "",
        "Proposed only if you ask": (pattern.aside or "") * _waits_to_be_asked(pattern),
        "Caused by a guide, which is better mended": f"{cause.place}: {one_line(cause.text)}" if cause else "",
        "Mind": "\n".join(filter(None, [one_persons(pattern), UNVERIFIED * is_unverified])),
        "Steps, with the witnesses that reproduce each": columns([_claim_row(s, numbers) for s in pattern.steps]),
        "Cited from the tree": columns(list(dict.fromkeys(row for step in pattern.steps for row in _citations(step)))),
        "Tried on history": trial(pattern),
        "Witnesses": _witnesses(explanation),
        "Held": _held(held, pattern.held_unlisted),
        "Gates": columns([(GATE_RESULTS[gate.passed], gate.name, gate.figure) for gate in pattern.gates]),
        "Today's cases differ (`wellworn revise` offers this)": unwrap(pattern.revised.markdown)
        if pattern.revised
        else "",
    }
    blocks = [
        f"{name}:\n" + "\n".join(f"  {line}" for line in text.split("\n")) for name, text in sections.items() if text
    ]
    return "\n\n".join([", ".join(facts), unwrap(pattern.markdown), *blocks])


def _claim_row(step: "Step", numbers: dict[str, int]) -> tuple[str, str, str]:
    from wellworn.mining.claims import describe

    remarks = " (usually)" * step.usually + f" (high risk: {step.risk})" * bool(step.risk)
    remarks += f" (approved by {step.approved_by}, not reproduced)" * bool(step.approved_by)
    witnesses = _ranges(sorted(numbers[case] for case in step.cases if case in numbers))
    return f"{step.witnesses} of {step.of}", f"[{witnesses}]", describe(step) + remarks


def _citations(step: "Step") -> list[tuple[str, str]]:
    gives = [(str(cited), f"gives the command `{step.made_with}`") for cited in step.cited[: bool(step.made_with)]]
    return gives + [(str(cited), f"says that `{step.path}` is generated") for cited in step.cited[len(gives) :]]


def _held(rows: list[tuple[str, str, str, str]], unlisted: int) -> str:
    reasons = dict.fromkeys(row[-1] for row in rows)
    groups = [f"{reason}\n" + columns([("", *row[:-1]) for row in rows if row[-1] == reason]) for reason in reasons]
    return "\n".join(groups + [f"and {unlisted:,} more with fewer witnesses"] * bool(unlisted))


def _witnesses(explanation: "Explanation") -> str:
    from wellworn.cases.reward import explain_reward

    pattern = explanation.pattern
    counted_on = {case for step in (*pattern.steps, *pattern.held) for case in step.cases}
    rows = []
    for number, witness in enumerate(pattern.witnesses, 1):
        if witness.case in counted_on or not counted_on:
            name = witness.case[:9] if witness.case == witness.commit else witness.case
            rows.append((f"[{number}]", name, day(witness.time), witness.actor or "-", witness.task))
            if (case := explanation.cases.get(witness.case)) and case.signals:
                rows.append(("", "", "", "", f"reward {explain_reward(case)}"))
    return columns(rows)


def _ranges(numbers: list[int]) -> str:
    """`1-3 5` for 1, 2, 3 and 5."""
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return " ".join(str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True))
