"""`wellworn backtest`."""

from typing import TYPE_CHECKING

import typer

from wellworn.cli.detect import MaxChanges, Rev
from wellworn.cli.terminal import Json, columns, emit, workspace_of
from wellworn.wording import counted

if TYPE_CHECKING:
    from wellworn.stats.scoring import Score
    from wellworn.usecases.patterns.backtest import Backtest


def backtest_command(
    context: typer.Context, rev: Rev = "HEAD", max_changes: MaxChanges = None, as_json: Json = False
) -> None:
    """See what the patterns are worth in this repository.

    Mines the older four fifths of history, then predicts from each newer change's title which files it touches.
    The baseline replays the files of the older commit with the nearest title. For each convention it also
    counts the newer changes on which `check` would have spoken.

    Example: wellworn backtest
    """
    from wellworn.usecases.patterns.backtest import backtest
    from wellworn.usecases.patterns.options import with_options

    workspace = with_options(workspace_of(context, needs_patterns=False), {"max_changes": max_changes})
    emit(backtest(workspace, rev), as_json, _describe)


def _describe(result: "Backtest") -> str:
    def row(name: str, score: "Score") -> tuple[object, ...]:
        shares = ("-" if share is None else f"{share:.2f}" for share in (score.precision, score.coverage))
        return name, score.answered, *shares

    rows = [
        ("", "ANSWERED", "PRECISION", "COVERAGE"),
        row("Patterns", result.score),
        *(row(f"  {pattern.title}", pattern.score) for pattern in result.patterns if pattern.score.answered),
        row("Nearest commit, same changes", result.baseline),
        row("Nearest commit, every change", result.baseline_on_all),
    ]
    return (
        f"Mined {result.mined:,} changes up to {result.split[:9]}, then predicted {result.asked:,} from their titles."
        f"\n\n{columns(rows)}\n\n"
        "Precision is the share of the files named that the change touched. "
        "Coverage is the share of its files that were named."
        f"{_describe_check(result)}"
    )


def _describe_check(result: "Backtest") -> str:
    if not (result.conventions and (total := result.check)):
        return ""
    rows = [
        ("", "HELD BEFORE", "APPLIED LATER", "WARNINGS", "NOTES"),
        *(
            (one.title, f"{one.held} of {one.of}", one.trial.applied, one.trial.warned, one.trial.noted)
            for one in result.conventions
        ),
    ]
    return (
        f"\n\n{columns(rows)}\n\nWith these merged, `wellworn check` would have warned on {total.warned:,} of "
        f"{counted(total.later, 'later change')}, and given only notes on {total.noted:,}."
    )
