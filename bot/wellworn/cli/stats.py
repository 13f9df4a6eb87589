"""`stats` and `log`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, columns, emit, workspace_of

if TYPE_CHECKING:
    from wellworn.model.status import Receipt

Since = Annotated[str | None, typer.Option(metavar="PERIOD", help="Only since then: 7d, 2w, 3m, or a date.")]


def stats_command(context: typer.Context, since: Since = None, as_json: Json = False) -> None:
    """Sum up proposals, recall, outcomes, repeated mistakes and gaps, in Markdown.

    Example: wellworn stats --since 7d > weekly.md
    """
    from wellworn.stats.summary import summary
    from wellworn.usecases.upkeep.stats import stats

    emit(stats(workspace_of(context), since), as_json, summary)


def log_command(
    context: typer.Context,
    pattern_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Only this pattern's.")] = None,
    since: Since = None,
    as_json: Json = False,
) -> None:
    """Show the receipts: who did what to each pattern, when and why.

    Example: wellworn log 3f9a1c2e
    """
    from wellworn.usecases.upkeep.stats import log

    emit(log(workspace_of(context), pattern_id, since), as_json, _describe)


def _describe(receipts: "list[Receipt]") -> str:
    def event(receipt: "Receipt") -> str:
        return " → ".join(filter(None, (receipt.before, receipt.after))) if receipt.event == "moved" else receipt.event

    rows = [(f"{r.when:%Y-%m-%d %H:%M}Z", r.pattern, event(r), r.who, " ".join(r.why.split())) for r in receipts]
    return columns(rows) or "There are no receipts."
