"""`wellworn list` and `wellworn show`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.prose import advised, paragraphs, section, wrapped
from wellworn.cli.terminal import Json, PatternId, columns, day, emit, workspace_of
from wellworn.model.status import Status
from wellworn.wording import counted

if TYPE_CHECKING:
    from wellworn.model.case import Case
    from wellworn.model.pattern import Pattern, Witness
    from wellworn.report.findings import Outlook
    from wellworn.report.trail import Row

SHORT_HASH = 10
MOST_LEFT_OUT = 8
"""For each reason."""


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
    """Show a pattern: its text and file, the commits behind each step, and what was left out.

    Example: wellworn show 3f9a
    """
    from wellworn.usecases.patterns.explain import explain

    workspace = workspace_of(context)
    explanation = explain(workspace, pattern_id)

    def describe(pattern: "Pattern") -> str:
        from wellworn.forge.remote import web_url
        from wellworn.usecases.proposals.outlook import Forecast

        forecast, site = Forecast(workspace, explanation.gates), web_url(workspace.git)
        return _explained(forecast.of(pattern), forecast.cautions(pattern), explanation.cases, site)

    emit(explanation.pattern, as_json, describe)


def table(patterns: "Sequence[Pattern]") -> str:
    rows = [(p.id, p.status, len(p.cases), f"{p.confidence:.2f}", day(p.last_seen), _named(p)) for p in patterns]
    return columns([("ID", "STATUS", "CASES", "CONFIDENCE", "LAST SEEN", "TITLE"), *rows])


def _named(pattern: "Pattern") -> str:
    title = pattern.title if pattern.is_recipe else f"{pattern.trigger.family.capitalize()}: {pattern.title}"
    remarks = ["one person only"] * (pattern.is_lesson and pattern.is_one_persons)
    remarks += ["not recommended"] * _waits_to_be_asked(pattern)
    return f"{title} ({', '.join(remarks)})" if remarks else title


def _waits_to_be_asked(pattern: "Pattern") -> bool:
    return bool(pattern.aside) and pattern.status is Status.DETECTED


def _explained(outlook: "Outlook", cautions: Sequence[str], cases: "Mapping[str, Case]", site: str | None) -> str:
    from wellworn.forge.evidence import trial
    from wellworn.report import advice
    from wellworn.report import sentences as say
    from wellworn.report.trail import newest_first, trail_of
    from wellworn.skills.entry import unwrap

    pattern, trail = outlook.pattern, trail_of(outlook.pattern, cases)
    held = {because: own[:MOST_LEFT_OUT] for because, own in trail.left_out.items()}
    rows = [*trail.steps, *(row for own in held.values() for row in own)]
    unlisted = len(pattern.held) + pattern.held_unlisted - sum(map(len, held.values()))
    witnesses = sorted({one.case: one for row in rows for one in row.witnesses}.values(), key=newest_first)
    numbers = {witness.case: number for number, witness in enumerate(witnesses, 1)}

    def steps(shown: "Sequence[Row]") -> str:
        return columns([_step(row, numbers) for row in shown])

    left_out = [section(f"Left out, since {because}", steps(own)) for because, own in held.items()]
    left_out += [f"And {unlisted:,} more left out. `--json` lists the commonest."] * bool(unlisted)
    author = f"{pattern.origin.capitalize()} by {pattern.author}. " if pattern.author else ""
    cited = dict.fromkeys(one for step in pattern.steps for one in say.citations(step))
    revised = unwrap(pattern.revised.markdown) if pattern.revised else ""
    return paragraphs(
        [
            f"{say.named(pattern)} ({pattern.id})\n{wrapped(author + say.verdict(outlook))}",
            *map(wrapped, cautions),
            section(say.destination(outlook), unwrap(pattern.markdown)),
            wrapped(f"{say.reproduced(pattern)} {say.how_counted(pattern)} {say.NO_PROMISE}") * bool(witnesses),
            section("Steps, each with the numbers of its cases", steps(trail.steps)),
            "\n".join(filter(None, [*cited, wrapped(trial(pattern))])),
            section("Cases, newest first", columns(_cases(witnesses, cases, site))),
            *left_out,
            section(f"Newer cases do it this way, which `wellworn revise {pattern.id}` proposes", revised),
            advised("Next", advice.steps_for(outlook)),
        ]
    )


def _step(row: "Row", numbers: Mapping[str, int]) -> tuple[str, str, str]:
    from wellworn.mining.claims import describe
    from wellworn.report.sentences import remarks, support

    own = _ranges(sorted(numbers[witness.case] for witness in row.witnesses))
    return support(row.step), f"[{own}]" * bool(own), describe(row.step) + "".join(f" ({r})" for r in remarks(row.step))


def _cases(witnesses: "Sequence[Witness]", cases: "Mapping[str, Case]", site: str | None) -> list[tuple[str, ...]]:
    from wellworn.cases.reward import explain_reward
    from wellworn.report.trail import commit_address

    rows: list[tuple[str, ...]] = []
    for number, witness in enumerate(witnesses, 1):
        commit = witness.commit and witness.commit[:SHORT_HASH]
        linked = commit_address(site, commit) or commit
        name = " ".join(filter(None, [witness.case * (witness.case != witness.commit), linked]))
        rows.append((f"[{number}]", name, day(witness.time), witness.actor or "-", witness.task))
        if (case := cases.get(witness.case)) and case.signals:
            rows.append(("", "", "", "", f"reward {explain_reward(case)}"))
    return rows


def _ranges(numbers: list[int]) -> str:
    """`1-3 5` for 1, 2, 3 and 5."""
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return " ".join(str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True))
