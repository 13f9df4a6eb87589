"""`wellworn report`."""

from pathlib import Path
from typing import Annotated

import typer

from wellworn.cli.terminal import Json, emit, workspace_of
from wellworn.wording import counted


def report_command(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write it.")] = Path(
        "wellworn-report.html"
    ),
    as_json: Json = False,
) -> None:
    """Write one HTML page: the clusters, each pattern's proof, the backtest, the proposals and the graph.

    It shows the last `wellworn detect`, and runs the first one itself. The page needs no network.

    Example: wellworn report --output report.html
    """
    from wellworn.usecases.report import report

    done = report(workspace_of(context), output)
    summary = f"{counted(done.patterns, 'pattern')} in {counted(done.cases, 'case')}"
    emit(done, as_json, f"{summary}: {done.path.as_uri()}")
