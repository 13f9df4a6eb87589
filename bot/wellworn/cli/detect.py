"""`wellworn detect`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, emit, tell, workspace_of
from wellworn.errors import InputError
from wellworn.wording import counted

if TYPE_CHECKING:
    from wellworn.usecases.patterns.detect import Detection
    from wellworn.usecases.workspace import Workspace

CLOSEST_SHOWN = 3
Rev = Annotated[str, typer.Option("--rev", metavar="REV", help="Mine history up to here, and nothing later.")]
MaxChanges = Annotated[int | None, typer.Option(metavar="N", help="How many changes to read. [default: 2000]")]


def detect_command(
    context: typer.Context,
    rev: Rev = "HEAD",
    max_changes: MaxChanges = None,
    min_cluster: Annotated[
        str | None, typer.Option(metavar="N", help="The fewest cases in a cluster, or a share such as 1%. [default: 5]")
    ] = None,
    min_reward: Annotated[
        float | None, typer.Option(metavar="R", help="The least reward that is a success. [default: 0.6]")
    ] = None,
    distance: Annotated[
        float | None, typer.Option(metavar="D", help="Cut clusters at this cosine distance. [default: several]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find the work that keeps succeeding, and prove its steps.

    Mines the git history and any ingested cases, and keeps only the steps that at least three independent cases
    reproduce. It changes nothing in the repository. Options override .github/wellworn.yml.

    Example: wellworn detect --max-changes 500
    """
    from wellworn.usecases.patterns.detect import detect

    options = {"max_changes": max_changes, "min_cluster": min_cluster, "min_reward": min_reward, "distance": distance}
    detection = detect(with_options(workspace_of(context), options), rev)
    if as_json and not detection.patterns:
        tell(describe(detection))
    emit(detection.patterns, as_json, lambda _: describe(detection))


def with_options(workspace: "Workspace", options: dict[str, str | float | None]) -> "Workspace":
    from pydantic import ValidationError

    mining = workspace.settings.mining
    given = {name: value for name, value in options.items() if value is not None}
    try:
        mining = mining.model_validate(mining.model_dump() | given)
    except ValidationError as error:
        name, problem = str(error.errors()[0]["loc"][0]), error.errors()[0]["msg"].removeprefix("Input")
        problem = " should be a whole number from 1, or a share such as 1%" if name == "min_cluster" else problem
        raise InputError(f"--{name.replace('_', '-')}{problem}, not {given[name]}.") from None
    return replace(workspace, settings=workspace.settings.but(mining=mining))


def describe(detection: "Detection") -> str:
    from wellworn.cli.patterns import table
    from wellworn.model.status import UNREVIEWED, Status
    from wellworn.model.trigger import ERROR

    read = counted(detection.cases, "case") + (
        f", from the last {detection.cut_at:,} changes" if detection.cut_at else ""
    )
    aside = [f"Also found, but {p.status}: {p.title} ({p.id})" for p in detection.set_aside]
    if detection.patterns:
        detected = [pattern for pattern in detection.patterns if pattern.status is Status.DETECTED]
        if first := next((pattern.id for pattern in detected if not pattern.aside), None):
            hint = f"Next: `wellworn show {first}`, then `wellworn propose {first} --dry-run`."
        elif detected:
            hint = f"wellworn would propose none of these unasked. `wellworn show {detected[0].id}` says why."
        else:
            hint = f"Nothing is left to propose. `wellworn show {detection.patterns[0].id}` gives the steps."
        if any(pattern.is_convention and pattern.status in UNREVIEWED for pattern in detection.patterns):
            hint += "\n`wellworn check --unreviewed` tries the conventions on your own change."
        if any(pattern.trigger.kind == ERROR and pattern.is_one_persons for pattern in detection.patterns):
            hint = f"An error that only one person met may be about their machine.\n{hint}"
        found = f"{counted(len(detection.patterns), 'pattern')} in {read}:"
        return "\n\n".join(filter(None, [found, table(detection.patterns), "\n".join(aside), hint]))
    lines = [f"No {'new ' * bool(aside)}pattern in {read}.", *aside]
    if detection.closest:
        lines.append("Closest:")
        for pattern in detection.closest[:CLOSEST_SHOWN]:
            lines.append(f"  {pattern.id}  {pattern.title} ({counted(len(pattern.cases), 'case')}): {pattern.lacks}.")
    elif not aside:
        lines.append(
            f"A pattern starts from {detection.smallest_cluster} successful cases of one kind of task, and no kind has"
            f" that many among the {detection.successes} that succeeded. `--min-cluster 3` looks at smaller groups,"
            " and `wellworn ingest` adds coding agents' sessions."
        )
    return "\n".join(lines)
