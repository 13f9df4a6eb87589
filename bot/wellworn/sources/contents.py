"""What mining reads from git besides the log."""

from collections.abc import Collection, Mapping, Sequence

from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case, Source
from wellworn.model.file_roles import is_generated
from wellworn.safety.redact import redact
from wellworn.sources.git import Git, TreeEntry
from wellworn.sources.history import read_diffs
from wellworn.sources.instructions import instructions_at

NOTICE_BYTES = 2000


def generated_among(git: Git, tree: Mapping[str, TreeEntry], paths: Collection[str]) -> set[str]:
    """Those that a tool writes, by their names or by how they start."""
    blobs = {path: tree[path].blob for path in paths if path in tree and not is_generated(path, "")}
    contents = git.read_blobs(blobs.values()) if blobs else {}
    starts = {path: contents.get(blob, b"")[:NOTICE_BYTES].decode(errors="replace") for path, blob in blobs.items()}
    return {path for path in paths if is_generated(path, starts.get(path, ""))}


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
