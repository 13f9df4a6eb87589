"""`wellworn doctor`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, columns, emit, repository_path

if TYPE_CHECKING:
    from wellworn.usecases.doctor import Finding


def doctor_command(
    context: typer.Context,
    repair: Annotated[bool, typer.Option("--repair", help="Move damaged rows out of the store, into a file.")] = False,
    as_json: Json = False,
) -> None:
    """Check git, the repository, its settings, the store, the model, the GitHub token, the skills and the hooks.

    Says how to mend what is wrong. Exits with 1 on a fault, and with 0 if there are only warnings.

    Example: wellworn -C ~/src/project doctor
    """
    from wellworn.usecases.doctor import examine

    findings = examine(repository_path(context), repair=repair)
    emit(findings, as_json, _describe)
    if any(finding.state == "fault" for finding in findings):
        raise typer.Exit(1)


def _describe(findings: "list[Finding]") -> str:
    rows = []
    for finding in findings:
        first, *more = finding.detail.split("\n")
        rows.append((str(finding.state), finding.check, first))
        rows += [("", "", line) for line in (*more, finding.advice) if line]
    return columns(rows)
