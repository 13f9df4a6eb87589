"""`ingest`, `cases` and `forget`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, columns, day, emit, tell, workspace_of
from wellworn.errors import InputError
from wellworn.wording import counted, first_line

if TYPE_CHECKING:
    from wellworn.model.case import Case
    from wellworn.usecases.intake.outcome import Ingested
    from wellworn.usecases.sessions.forget import Forgotten


def ingest_command(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE_OR_DIR]...", help="Files, or folders to search.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Store cases from agents' transcripts, case files or outcome events.

    With no path, it finds this repository's sessions of Claude Code, Codex CLI, Gemini CLI, Copilot CLI, OpenCode and
    Cursor, and reads those that are new. Each file's format is detected, and secrets are removed before anything is
    stored.

    With no path it also reads the sessions in Entire's checkpoints, as `detect` does.

    \b
    Examples:
      wellworn ingest
      wellworn ingest cases.jsonl transcripts/
    """
    from wellworn.usecases.sessions.ingest import ingest

    done = ingest(workspace_of(context, needs_patterns=False), paths or ())
    for place in done.skipped_at:
        tell(f"skipped {place}")
    for note in done.notes:
        tell(f"note: {note}")
    emit(done, as_json, _describe_ingested)


def cases_command(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A case or a session to show in full.", show_default=False)
    ] = None,
    as_json: Json = False,
) -> None:
    """List the ingested cases, oldest first, or show one with the reasons for its reward.

    With --json they are printed in the form that `ingest` reads.

    \b
    Examples:
      wellworn cases
      wellworn cases 3f9a1c2e07b4
    """
    from wellworn.sources.casefile import case_to_json
    from wellworn.usecases.sessions.ingest import ingested_cases

    cases = ingested_cases(workspace_of(context, needs_patterns=False), name)
    described = "" if as_json else "\n\n".join(map(_describe_case, cases)) if name else _table(cases)
    emit(list(map(case_to_json, cases)) if as_json else [], as_json, described)


def forget_command(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A case's id or a session's, or with --actor an actor.")],
    actor: Annotated[bool, typer.Option("--actor", help="Forget all of this actor's cases, commits too.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the cases, and change nothing.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Let it be read in again.")] = False,
    as_json: Json = False,
) -> None:
    """Remove a case, a session or an actor, and prove again what relied on it.

    It stays out of every later `ingest` and `detect`. A session goes with its forks and sub-agents.

    \b
    Examples:
      wellworn forget 3f9a1c2e07b4
      wellworn forget --actor dev-1
    """
    from wellworn.usecases.sessions.forget import allow_again, forget

    if undo and dry_run:
        raise InputError("--undo does not go with --dry-run.")
    workspace = workspace_of(context, needs_patterns=False)
    if undo:
        allow_again(workspace, name, actor=actor)
        emit({"allowed": name}, as_json, f"The next `ingest` or `detect` may read '{name}' in again.")
    else:
        done = forget(workspace, name, actor=actor, dry_run=dry_run)
        emit(done, as_json, "\n".join(["Would forget:", *done.cases]) if dry_run else _describe_forgotten)


def _describe_ingested(done: "Ingested") -> str:
    if not done.files and done.unchanged_files:
        return f"Nothing is new in this repository's {counted(done.unchanged_files, 'transcript')}."
    if not done.files:
        return "Found nothing to read. To read sessions that were recorded elsewhere, name their files or folder."
    formats = ", ".join(f"{count} {name}" if len(done.files) > 1 else name for name, count in done.files.items())
    files = counted(sum(done.files.values()), "file")
    lines = [f"Read {counted(done.cases, 'case')} from {files} ({formats}): {done.changed:,} new or changed."]
    if done.cases:
        lines[0] += f" {done.successes:,} succeeded."
    if done.skipped:
        lines.append(f"Skipped {counted(done.skipped, 'unreadable record')}.")
    return "\n".join(lines)


def _table(cases: "list[Case]") -> str:
    if not cases:
        return "No cases are stored. `wellworn ingest` reads this repository's sessions."
    rows = [(c.id, day(c.time), c.agent or "-", f"{c.reward:.2f}", first_line(c.task, 70)) for c in cases]
    return columns([("ID", "DATE", "AGENT", "REWARD", "TASK"), *rows])


def _describe_case(case: "Case") -> str:
    from wellworn.cases.reward import explain_reward

    facts: dict[str, list[str | None]] = {
        "Reward": [explain_reward(case)],
        "Session": [case.session, case.parent_session and f"counts with {case.parent_session}"],
        "By": [
            ", ".join(filter(None, (case.actor, case.agent, f"{case.time:%Y-%m-%d %H:%M} UTC" if case.time else None)))
        ],
        "Files": [f"{file.action} {file.path}" for file in case.files],
        "Commands": [f"[{'?' if one.exit is None else one.exit}] {first_line(one.run, 90)}" for one in case.commands],
        "Corrections": [first_line(said, 100) for said in case.corrections],
        "Commits": [" ".join(commit[:12] for commit in case.commits)],
        "Read": [source.name for source in case.sources],
        "Skills": [", ".join(case.skills)],
        "Shown": [", ".join(case.shown)],
    }
    rows = [("" if n else label, line) for label, lines in facts.items() for n, line in enumerate(filter(None, lines))]
    return f"{case.id}  {first_line(case.task, 100)}\n{columns(rows)}"


def _describe_forgotten(done: "Forgotten") -> str:
    lines = [f"Forgot {counted(len(done.cases), 'case')}."]
    for one in done.patterns:
        if one.needs_review:
            remedy = f"`wellworn retire {one.pattern}`" if one.after == "merged" else "closing its pull request"
            fate = f"is {one.after}, but a step has too few witnesses now. Consider {remedy}"
        elif one.after == one.before:
            fate = f"is still {one.after}"
        else:
            fate = f"was {one.before}, and is now {one.after or 'gone'}"
        lines.append(f'{one.pattern} "{one.title}" {fate}.')
    return "\n".join(lines)
