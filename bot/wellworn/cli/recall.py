"""`recall`, `context` and `procedure`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, PatternId, emit, tell, workspace_of
from wellworn.errors import InputError

if TYPE_CHECKING:
    from wellworn.recall.query import Query
    from wellworn.recall.recalled import Recalled


class Scope(StrEnum):
    GLOBAL = "global"
    TEAM = "team"
    REPOSITORY = "repository"
    AGENT = "agent"


Task = Annotated[str, typer.Argument(metavar="TASK", help="What is to be done.", show_default=False)]
Files = Annotated[list[Path] | None, typer.Option("--file", metavar="PATH", help="A file involved. May be repeated.")]
Error = Annotated[str, typer.Option("--error", metavar="TEXT", help="An error to recover from.", show_default=False)]
Tools = Annotated[list[str] | None, typer.Option("--tool", metavar="NAME", help="A tool involved. May be repeated.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help="Only what has one of these tags.")]
Scopes = Annotated[
    list[Scope] | None, typer.Option("--scope", case_sensitive=False, help="Only these. By default, all but team.")
]
Unreviewed = Annotated[bool, typer.Option("--unreviewed", help="Also give detected and proposed patterns.")]
Session = Annotated[
    str | None, typer.Option("--session", metavar="ID", envvar="WELLWORN_SESSION", help="The session that asks.")
]
Agent = Annotated[
    str | None, typer.Option("--agent", metavar="NAME", envvar="WELLWORN_AGENT", help="The agent that asks.")
]


def recall_command(
    context: typer.Context,
    task: Task = "",
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Answer each line of this file, or of stdin for -.")
    ] = None,
    files: Files = None,
    error: Error = "",
    tools: Tools = None,
    tags: Tags = None,
    scopes: Scopes = None,
    unreviewed: Unreviewed = False,
    session: Session = None,
    agent: Agent = None,
    as_json: Json = False,
) -> None:
    """Find the patterns that fit a task, best first, or none.

    Example: wellworn recall "Add a PDF exporter"
    """
    from dataclasses import replace

    from wellworn.recall.query import Asker
    from wellworn.sources.agent_input import read_tasks
    from wellworn.usecases.agents.recall import recall, recall_many

    query, asker = _query(task, files, error, tools, tags, scopes), Asker(session, agent)
    if batch is None:
        found = recall(workspace_of(context), query, unreviewed=unreviewed, asker=asker)
        if not found:
            tell("No pattern fits." if unreviewed else "No merged pattern fits. --unreviewed also tries the others.")
        return emit(found, as_json, _describe)
    if task:
        raise InputError("Give a task or --batch, not both.")
    tasks = read_tasks(batch)
    queries = [replace(query, task=one) for one in tasks]
    answers = recall_many(workspace_of(context), queries, unreviewed=unreviewed, asker=asker)
    return emit(answers, as_json, lambda found: "\n".join(map(_describe_briefly, tasks, found)))


def context_command(
    context: typer.Context,
    task: Task = "",
    files: Files = None,
    error: Error = "",
    tools: Tools = None,
    tags: Tags = None,
    scopes: Scopes = None,
    unreviewed: Unreviewed = False,
    session: Session = None,
    agent: Agent = None,
    as_json: Json = False,
) -> None:
    """Print a context pack for an agent: the core rules, then the patterns that fit, within a token budget.

    With no task it holds the repository's best patterns. It prints nothing when there is nothing to say.

    Example: wellworn context "Add a PDF exporter" --file app/registry.py
    """
    from wellworn.recall.query import Asker
    from wellworn.usecases.agents.context import context_pack

    query, asker = _query(task, files, error, tools, tags, scopes), Asker(session, agent)
    emit(context_pack(workspace_of(context), query, unreviewed=unreviewed, asker=asker), as_json, lambda one: one.text)


def procedure_command(
    context: typer.Context,
    pattern_id: PatternId,
    values: Annotated[list[str] | None, typer.Argument(metavar="NAME=VALUE", help="A value for each <NAME>.")] = None,
    unreviewed: Unreviewed = False,
    session: Session = None,
    agent: Agent = None,
    as_json: Json = False,
) -> None:
    """Print a pattern's steps with its placeholders filled in. Nothing is run.

    Example: wellworn procedure 3f9a1c2e name=pdf
    """
    from wellworn.recall.query import Asker
    from wellworn.usecases.agents.procedure import procedure

    pairs = [value.partition("=") for value in values or ()]
    if not all(name and sign for name, sign, _ in pairs):
        raise InputError("Give each value as NAME=VALUE, such as name=pdf.")
    given, asker = {name: value for name, _, value in pairs}, Asker(session, agent)
    found = procedure(workspace_of(context), pattern_id, given, unreviewed=unreviewed, asker=asker)
    emit(found, as_json, lambda one: one.text)


def _query(
    task: str,
    files: list[Path] | None,
    error: str,
    tools: list[str] | None,
    tags: list[str] | None,
    scopes: list[Scope] | None,
) -> "Query":
    from wellworn.recall.query import Query

    paths = tuple(path.as_posix() for path in files or ())
    return Query(task, paths, error, tuple(tools or ()), tuple(tags or ()), tuple(map(str, scopes or ())))


def _describe(found: "list[Recalled]") -> str:
    from wellworn.recall.recalled import whole_text

    return "\n\n".join(map(whole_text, found))


def _describe_briefly(task: str, found: "list[Recalled]") -> str:
    from wellworn.recall.recalled import title_line

    return "\n".join([task, *(f"  {line}" for line in list(map(title_line, found)) or ["- none"])])
