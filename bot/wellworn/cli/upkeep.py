"""`audit`, `consolidate` and `regress`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, columns, emit, workspace_of
from wellworn.wording import counted

if TYPE_CHECKING:
    from wellworn.upkeep.regression import Regression
    from wellworn.usecases.upkeep.audit import Audit
    from wellworn.usecases.upkeep.consolidate import Consolidation


def audit_command(
    context: typer.Context,
    rev: Annotated[str, typer.Option("--rev", metavar="REV", help="The commit whose skills are checked.")] = "HEAD",
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 for a guide that is out of date too.")] = False,
    as_json: Json = False,
) -> None:
    """Check that the committed skills are still true, small and valid. Exits with 1 on a finding.

    It looks for entries whose paths are gone, that recent cases contradict, or that an agent would act on as it
    loads them. It also finds duplicates, drift from your global skills, skills over budget, and skills that break
    the Agent Skills specification.

    After `wellworn detect`, it also says where a guide such as CONTRIBUTING.md gives a recipe that is out of date.

    Example: wellworn audit
    """
    from wellworn.usecases.upkeep.audit import audit

    result = audit(workspace_of(context), rev)
    emit(result, as_json, _describe_audit)
    raise typer.Exit(1 if result.findings or (strict and result.guides) else 0)


def consolidate_command(context: typer.Context, as_json: Json = False) -> None:
    """Weigh merged patterns against recent cases, fold duplicates together, and prune old sessions.

    It changes only the store, and leaves a receipt for each change to a pattern.

    Example: wellworn detect && wellworn consolidate
    """
    from wellworn.usecases.upkeep.consolidate import consolidate

    emit(consolidate(workspace_of(context)), as_json, _describe_consolidation)


def regress_command(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Tasks as YAML, JSON or JSON Lines.")],
    unreviewed: Annotated[bool, typer.Option("--unreviewed", help="Also recall patterns not yet merged.")] = False,
    as_json: Json = False,
) -> None:
    """Run a file of tasks against recall. Exits with 1 unless 80% pass.

    \b
    Example: wellworn regress tasks.yml, with this in the file:
      - task: Add a PDF exporter
        mustInclude: [app/registry.py]
        mustNotInclude: [setup.py]
    """
    from wellworn.usecases.upkeep.regress import regress

    result = regress(workspace_of(context), file, unreviewed=unreviewed)
    emit(result, as_json, _describe_regression)
    raise typer.Exit(0 if result.passed else 1)


def _describe_audit(result: "Audit") -> str:
    lines = [
        f"{one.path}: {one.kind}: {f'entry {one.pattern}: ' if one.pattern else ''}{one.message}"
        for one in result.findings
    ]
    entries = counted(result.entries, "learned entry", "learned entries")
    total = counted(len(lines), "finding") if lines else "No findings"
    lines.append(f"{total} in {counted(result.skills, 'skill')} with {entries}, at commit {result.commit[:8]}.")
    if any(one.pattern and one.kind != "drift" for one in result.findings):
        lines.append("Edit an entry yourself, or propose a change with `wellworn revise ID` or `wellworn retire ID`.")
    if result.guides:
        lines += [
            "",
            "Guides that are out of date:",
            *(f"{one.path}:{one.line}: {one.message}." for one in result.guides),
        ]
    return "\n".join(lines)


def _describe_consolidation(result: "Consolidation") -> str:
    changes = columns([(change.pattern, change.event, change.why) for change in result.changes])
    pruned = f"{counted(result.pruned, 'old case')} and {counted(result.pruned_deliveries, 'record')} of recall"
    return f"{changes or 'No pattern changed.'}\nPruned: {pruned}."


def _describe_regression(result: "Regression") -> str:
    from wellworn.upkeep.regression import PASS_MARK

    lines = []
    for one in (one for one in result.results if not one.passed):
        lines.append(f"failed: {' '.join(one.task.split())} (recalled {', '.join(one.recalled) or 'nothing'})")
        lines += [*(f"  missing: {text}" for text in one.missing), *(f"  unwanted: {text}" for text in one.unwanted)]
    passed = sum(one.passed for one in result.results)
    verdict = "The gate passes" if result.passed else "The gate fails"
    return "\n".join(
        [*lines, f"{verdict}: {passed} of {len(result.results)} tasks passed, and it needs {PASS_MARK:.0%}."]
    )
