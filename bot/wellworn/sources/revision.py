"""Answers mining's questions about one commit of a repository."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache

from wellworn.mining.revision import Revision
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case, Source
from wellworn.model.file_roles import is_generated
from wellworn.safety.redact import redact
from wellworn.sources.git import Git
from wellworn.sources.history import read_diffs
from wellworn.sources.instructions import instructions_at

NOTICE_BYTES = 2000


def revision_at(git: Git, commit: str, exclude: Sequence[str]) -> Revision:
    tree = git.tree(commit)

    @cache
    def generated(path: str) -> bool:
        start = (git.read(commit, path) or b"")[:NOTICE_BYTES] if path in tree else b""
        return is_generated(path, start.decode(errors="replace"))

    def excluded(path: str) -> bool:
        globs = [glob.strip("/") for glob in exclude]
        return any(
            fnmatchcase(path, f"{glob.removeprefix('**/')}{rest}") or fnmatchcase(path, f"{glob}{rest}")
            for glob in globs
            for rest in ("", "/*")
        )

    def in_full(cases: Sequence[Case]) -> list[Case]:
        commits = [case for case in cases if case.origin == "history"]
        diffs = read_diffs(git, [case.id for case in commits])
        instructions = _instructions(git, commits)
        return [
            case.but(diff=redact(diffs[case.id]), sources=instructions[case.id]) if case.id in diffs else case
            for case in cases
        ]

    return Revision(tree.keys(), generated, excluded, in_full)


def _instructions(git: Git, commits: Sequence[Case]) -> dict[str, tuple[Source, ...]]:
    """What an agent could have been told about each commit's files, as the commit's author found it."""
    in_order = sorted(commits, key=lambda case: case.time or LONG_AGO)
    asked = "".join(f"{case.id}^\n" for case in in_order).encode()
    parents = git.run("cat-file", "--batch-check=%(objectname)", stdin=asked).decode().splitlines()
    rules = instructions_at(git, [parent for parent in parents if parent.isalnum()], on_request=True)
    return {
        case.id: tuple(
            Source(name=rule.path, text=rule.text)
            for rule in rules.get(parent, ())
            if rule.holds_for(path for file in case.files for path in (file.path, file.was) if path)
        )
        for case, parent in zip(in_order, parents, strict=True)
    }
