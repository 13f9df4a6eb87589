"""What mining reads from git besides the log."""

from collections.abc import Sequence

from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case, Source
from wellworn.safety.redact import redact
from wellworn.sources.git import Git
from wellworn.sources.history import read_diffs
from wellworn.sources.instructions import instructions_at


def in_full(git: Git, cases: Sequence[Case]) -> list[Case]:
    """With their diffs and the instruction files of their day, for those that are from history."""
    commits = [case for case in cases if case.origin == "history"]
    diffs, instructions = read_diffs(git, [case.id for case in commits]), _instructions(git, commits)
    return [
        case.but(diff=redact(diffs[case.id]), sources=instructions[case.id]) if case.id in diffs else case
        for case in cases
    ]


def _instructions(git: Git, commits: Sequence[Case]) -> dict[str, tuple[Source, ...]]:
    """What an agent could have been told about each commit's files, as the commit's author found it."""
    in_order = sorted(commits, key=lambda case: case.time or LONG_AGO)
    asked = [f"{case.id}^" for case in in_order]
    parents = git.run("cat-file", "--batch-check=%(objectname)", lines=asked).decode().splitlines()
    rules = instructions_at(git, [parent for parent in parents if parent.isalnum()], on_request=True)
    return {
        case.id: tuple(
            Source(name=rule.path, text=rule.text)
            for rule in rules.get(parent, ())
            if rule.holds_for(path for file in case.files for path in (file.path, file.was) if path)
        )
        for case, parent in zip(in_order, parents, strict=True)
    }
