"""`observe`, `feedback`, `teach` and `status`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from wellworn.cli.recall import Agent, Session
from wellworn.cli.terminal import Json, PatternId, emit, workspace_of

Outcome = Literal["success", "failure"]


def observe_command(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="One case, an array of them, or one to a line. By default, stdin.")
    ] = Path("-"),
    session: Session = None,
    agent: Agent = None,
    as_json: Json = False,
) -> None:
    """Record work that an agent has just finished, as JSON cases.

    Unlike `ingest`, it does not take the agent's word: a success needs a passing check among the commands.

    Example: wellworn observe --session s1 case.json
    """
    from wellworn.recall.query import Asker
    from wellworn.sources.agent_input import read_cases
    from wellworn.usecases.agents.observe import describe_observed, observe

    workspace = workspace_of(context, needs_patterns=False)
    emit(observe(workspace, read_cases(file), asker=Asker(session, agent)), as_json, describe_observed)


def feedback_command(
    context: typer.Context,
    pattern_id: PatternId,
    result: Annotated[Outcome, typer.Argument(case_sensitive=False, help="What came of following it.")],
    note: Annotated[str, typer.Option(metavar="TEXT", help="What went wrong, or right.", show_default=False)] = "",
    session: Session = None,
    as_json: Json = False,
) -> None:
    """Say whether a pattern worked. That moves its confidence.

    Example: wellworn feedback 3f9a1c2e failure --note "The registry has moved"
    """
    from wellworn.recall.query import Asker
    from wellworn.usecases.agents.feedback import describe_feedback, give_feedback

    given = give_feedback(workspace_of(context), pattern_id, result == "success", note=note, asker=Asker(session))
    emit(given, as_json, describe_feedback)


def teach_command(
    context: typer.Context,
    title: Annotated[str, typer.Argument(metavar="TITLE", help="The task, such as 'Add an exporter'.")],
    steps: Annotated[list[str], typer.Argument(metavar="STEP", help="In order.")],
    when: Annotated[str, typer.Option(metavar="TEXT", help="When it applies.", show_default=False)] = "",
    tags: Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help="May be repeated.")] = None,
    only_for: Annotated[str | None, typer.Option(metavar="AGENT", help="Give it to this agent alone.")] = None,
    as_json: Json = False,
) -> None:
    """Suggest a procedure. It stays a candidate until cases reproduce it or a person approves it.

    \b
    Each step takes one of these forms, with <name> for what varies:
      create: PATH    edit: PATH    delete: PATH    write: PATH: LINE
      run: COMMAND    on: ERROR => COMMAND          note: TEXT

    Example: wellworn teach "Add a migration" "create: db/<name>.sql" "run: make schema"
    """
    from wellworn.usecases.agents.teach import describe_taught, teach

    taught = teach(workspace_of(context), title, steps, when=when, tags=tags or (), only_for=only_for)
    emit(taught, as_json, describe_taught)


def status_command(
    context: typer.Context,
    since: Annotated[
        str, typer.Option(metavar="TIME", help="Also list what changed since, as 7d or 2026-01-05.", show_default=False)
    ] = "",
    as_json: Json = False,
) -> None:
    """Count the patterns, cases, recalls and feedback, and list what has changed.

    Example: wellworn status --since 7d
    """
    from wellworn.usecases.agents.status import describe_status, status

    emit(status(workspace_of(context), since), as_json, describe_status)
