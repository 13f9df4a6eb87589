"""`push`: sends this repository's stored sessions to the team's App."""

import os
from typing import Annotated

import typer

from wellworn.cli.terminal import Json, emit, workspace_of
from wellworn.errors import InputError


def push_command(
    context: typer.Context,
    url: Annotated[str, typer.Argument(metavar="URL", envvar="WELLWORN_SERVER_URL", help="The App's address.")],
    resend: Annotated[bool, typer.Option("--all", help="Also send the cases that were sent before.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would be sent, and send nothing.")] = False,
    forget: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Send nothing, and have the App forget a case or session of yours, or `all`."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Send the ingested cases, redacted, to your team's App, where they can be witnesses beside other people's.

    WELLWORN_TOKEN holds your token, from the App's operator. `wellworn cases --json` shows all that is sent.

    \b
    Example:
      wellworn ingest && wellworn push https://wellworn.example.com
    """
    from wellworn.usecases.sessions.push import TOKEN_VARIABLE, Team, forget_on_server, push

    if forget is not None and (dry_run or resend):
        raise InputError("--forget goes with neither --dry-run nor --all.")
    workspace, team = workspace_of(context, needs_patterns=False), Team.at(url, os.environ.get(TOKEN_VARIABLE, ""))
    if forget is not None:
        count = forget_on_server(team, forget)
        emit({"forgotten": count}, as_json, f"Cases that the App has forgotten: {count}.")
        return
    pushed = push(workspace, team, resend=resend, dry_run=dry_run)
    if not pushed.cases:
        summary = "Nothing new to send. `wellworn ingest` reads your latest sessions."
    elif dry_run:
        summary = "\n".join(["Would send:", *(f"  {case_id}" for case_id in pushed.cases)])
    else:
        summary = f"Cases sent to {pushed.repository}, as {pushed.actor}: {len(pushed.cases)}."
    emit(pushed, as_json, summary)
