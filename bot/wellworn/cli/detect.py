"""`wellworn detect`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.prose import advised, paragraphs, section, wrapped
from wellworn.cli.terminal import Json, emit, tell, workspace_of

if TYPE_CHECKING:
    from wellworn.report.findings import Findings, Outlook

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
    from wellworn.usecases.patterns.options import remember_options, with_options

    options = {"max_changes": max_changes, "min_cluster": min_cluster, "min_reward": min_reward, "distance": distance}
    workspace = with_options(workspace_of(context), options)
    detection = detect(workspace, rev)
    remember_options(workspace, options)

    def described(_: object = None) -> str:
        from wellworn.usecases.proposals.outlook import findings_of

        return describe(findings_of(workspace, detection))

    # A script's author would not learn from the JSON why it is empty.
    if as_json and not detection.patterns:
        tell(described())
    emit(detection.patterns, as_json, described)


def describe(findings: "Findings") -> str:
    from wellworn.report import advice
    from wellworn.report import sentences as say
    from wellworn.report.findings import Standing
    from wellworn.skills.entry import unwrap

    def listing(standing: Standing, group: "list[Outlook]") -> str:
        return section(say.HEADINGS[standing], "\n".join(map(_item, group)))

    blocks = [
        f"{say.headline(findings)}\n{wrapped(say.what_was_read(findings.reading))}",
        wrapped(say.PURPOSE),
        *(listing(standing, group) for standing, group in findings.groups.items()),
    ]
    if findings.worthwhile:
        best = findings.worthwhile[0]
        if best.standing is Standing.READY:
            blocks.append(section(say.destination(best), unwrap(best.pattern.markdown)))
        blocks.append(advised("Next", advice.next_steps(findings)))
    else:
        blocks.append(listing(Standing.SHORT, findings.near_misses[:CLOSEST_SHOWN]))
        blocks += [wrapped(say.why_few(findings)), advised("To find more", advice.ways_to_more(findings))]
    return paragraphs([*blocks, wrapped(advice.LOOK_CLOSER) * bool(findings.outlooks)])


def _item(outlook: "Outlook") -> str:
    from wellworn.forge.lesson_body import one_persons
    from wellworn.report import sentences as say

    pattern = outlook.pattern
    place = f"{'In' if pattern.path else 'For'} `{outlook.path}`." if outlook.path else ""
    said = say.sentence(outlook.why) or " ".join(filter(None, [say.reproduced(pattern), place, one_persons(pattern)]))
    return f"{pattern.id}  {say.named(pattern)}\n{wrapped(said, len(pattern.id) + 2)}".rstrip()
