"""`graph` and `related`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, columns, day, emit, tell, workspace_of
from wellworn.wording import counted

if TYPE_CHECKING:
    from wellworn.graph.related import Related

ENTITY = "A path, a command or an error, or part of one."
NO_CASES = "`wellworn detect` reads the history, and `wellworn ingest` reads sessions."


def graph_command(
    context: typer.Context,
    around: Annotated[str | None, typer.Argument(metavar="[ENTITY]", help=f"What to centre on. {ENTITY}")] = None,
    limit: Annotated[int, typer.Option(help="The most nodes to draw, up to 200.")] = 60,
    as_json: Json = False,
) -> None:
    """Print the graph of files, commands, errors and patterns, as Mermaid. --json adds each one's history.

    Example: wellworn graph app/registry.py > registry.mmd
    """
    from wellworn.graph.mermaid import as_mermaid
    from wellworn.usecases.graph import graph

    found = graph(workspace_of(context), around, limit)
    if not found.nodes:
        tell("Nothing recurs together yet." if found.entities else f"There are no cases yet. {NO_CASES}")
    emit(found, as_json, as_mermaid)


def related_command(
    context: typer.Context,
    entity: Annotated[str, typer.Argument(metavar="ENTITY", help=ENTITY)],
    as_json: Json = False,
) -> None:
    """Show what goes with a file, a command or an error, and its history.

    Example: wellworn related app/registry.py
    """
    from wellworn.usecases.related import related

    emit(related(workspace_of(context), entity), as_json, _describe)


def _describe(found: "Related") -> str:
    if found.kind is None:
        return f"No case has a file, command or error like that. {NO_CASES}"
    sections: dict[str, list[tuple[object, ...]]] = {
        "Goes with": [(link.relation, f"{link.witnesses} of {link.of}", link.name) for link in found.links],
        "Patterns": [(one.id, one.status, ", then ".join((one.title, *one.followed_by[:1]))) for one in found.patterns],
        "History": [(day(event.time, "undated"), event.what, event.task) for event in found.history],
        "Also matches": [(name,) for name in found.other_matches],
    }
    heading = f"{found.name} ({found.kind}, in {counted(found.cases, 'case')})"
    tables = (f"{name}\n{columns([('', *row) for row in rows])}" for name, rows in sections.items() if rows)
    return "\n\n".join([heading, *tables])
