"""`wellworn report`."""

from pathlib import Path
from typing import Annotated

import typer

from wellworn.cli.terminal import Json, emit, workspace_of


def report_command(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write it.")] = Path(
        "wellworn-report.html"
    ),
    as_json: Json = False,
) -> None:
    """Write one HTML page: the text that each pattern would add to a skill, its commits, and what to do next.

    It first takes in new commits, with the options of the last `wellworn detect`. The page needs no network.

    Example: wellworn report --output report.html
    """
    from wellworn.usecases.report import report

    done = report(workspace_of(context), output)
    emit(done, as_json, f"{done.headline} Open the report in a browser:\n{done.path.as_uri()}")
