"""`check`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, emit, repository_path, tell
from wellworn.errors import InputError

if TYPE_CHECKING:
    from wellworn.checking.findings import Finding


class Format(StrEnum):
    TEXT = "text"
    GITHUB = "github"


def check_command(
    context: typer.Context,
    staged: Annotated[bool, typer.Option("--staged", help="Check only what is staged.")] = False,
    base: Annotated[
        str | None, typer.Option(metavar="REV", help="Check all since the merge base, with its titles and trailers.")
    ] = None,
    head: Annotated[
        str | None, typer.Option(metavar="REV", help="With --base, end at this commit, not at the working tree.")
    ] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check each case in this file, or in stdin for -.")
    ] = None,
    message_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The commit's message, for its title and trailers.")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The pull request's title.")] = None,
    labels: Annotated[
        list[str] | None, typer.Option("--label", metavar="NAME", help="A pull request's label. May be repeated.")
    ] = None,
    rules_from: Annotated[
        str | None, typer.Option(metavar="REV", help="Read the entries here, not on the default branch.")
    ] = None,
    unreviewed: Annotated[bool, typer.Option("--unreviewed", help="Also use detected and proposed patterns.")] = False,
    form: Annotated[Format, typer.Option("--format", help="github prints annotations for a workflow.")] = Format.TEXT,
    as_json: Json = False,
) -> None:
    """Say what a change lacks, going by the entries on the default branch. Exits with 1 if there is a warning.

    By default it checks the working tree, with its new files, against HEAD.

    Example: wellworn check --base origin/main
    """
    from wellworn.checking.annotations import annotations
    from wellworn.checking.summary import described
    from wellworn.sources.git import Git
    from wellworn.usecases.checks.check import Question, check, check_batch

    if form is Format.GITHUB and (as_json or batch):
        raise InputError("--format github goes with neither --json nor --batch.")
    question = Question(staged, base, head, batch, title, labels or (), message_file, rules_from, unreviewed)
    git = Git.open(repository_path(context))
    if batch:
        answers, remark = check_batch(git, question, batch)
        found = [finding for answer in answers for finding in answer]
        _print(answers, as_json, _describe_batch(answers))
    else:
        found, remark = check(git, question)
        text = annotations(found) if form is Format.GITHUB else described(found)
        _print(found, as_json, f"{text}\n{remark}" if found else "")
    if remark and not found:
        tell(remark)
    if any(finding.is_warning for finding in found):
        raise SystemExit(1)


def _print(result: object, as_json: bool, text: str) -> None:
    """The JSON is written here, since the writer that other commands share is slow to import."""
    emit(result, False, json.dumps(result, default=asdict, indent=2) if as_json else text)


def _describe_batch(answers: Sequence[Sequence["Finding"]]) -> str:
    from wellworn.checking.summary import described
    from wellworn.wording import counted

    cases = [f"Case {number}:\n{described(found)}" for number, found in enumerate(answers, 1) if found]
    return "\n".join([*cases, f"Findings in {len(cases):,} of {counted(len(answers), 'case')}."])
