"""`wellworn demo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, emit
from wellworn.wording import counted

if TYPE_CHECKING:
    from wellworn.usecases.demo import Demo


def demo_command(
    keep: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Make the repository here and keep it, to try commands on.")
    ] = None,
    as_json: Json = False,
) -> None:
    """See the whole job on a small generated repository.

    Mines its history, makes the branch of a proposal and prints the pull request, all in a temporary folder. One
    commit carries a planted line, which the proof holds back.

    Example: wellworn demo --keep tables
    """
    from wellworn.cli.progress import TerminalProgress
    from wellworn.usecases.demo import demo

    emit(demo(TerminalProgress(), keep), as_json, _describe)


def _describe(result: "Demo") -> str:
    from wellworn.cli.patterns import table
    from wellworn.mining.claims import describe

    proposal = result.proposal
    held = [f"  {describe(claim)}: {claim.witnesses} of {claim.of}" for claim in result.patterns[0].held]
    return "\n\n".join(
        [
            f"{counted(len(result.patterns), 'pattern')} in {result.cases} commits of a generated repository:",
            table(result.patterns),
            "\n".join(["Held back, because the other cases do not reproduce it:", *held]),
            f"Branch {proposal.branch}:\n\n{result.diff}",
            f"Its draft pull request, labelled {' and '.join(proposal.labels)}:\n\n# {proposal.title}",
            proposal.body.rstrip(),
            "Now run `wellworn detect` in a repository of yours, or `wellworn -C PATH detect`.",
        ]
    )
