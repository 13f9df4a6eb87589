"""Reads skills from git, and what became of the entries in them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol

from wellworn.skills.entry import OPENING, Entry
from wellworn.skills.layout import SKILL_FILE, is_the_projects
from wellworn.skills.skill import REGULAR_FILE
from wellworn.skills.snapshot import Snapshot, paths_to_read, skill_file, snapshot_of
from wellworn.sources.git import Git, TreeEntry, seconds_of
from wellworn.sources.partial_clone import fetch_changes

MAX_COMMITS = 10_000
SKILL_GLOBS = (f":(top,glob)**/{SKILL_FILE}", ":(top,glob)**/references/*.md")
EACH_CHANGE = ("--first-parent", "-m", "--root", "-z", "--no-renames", "--no-show-signature", "--no-follow")


class Objects(Protocol):
    """A clone, or GitHub's API."""

    def tree(self, commit: str) -> Mapping[str, TreeEntry]: ...

    def read_blobs(self, names: Iterable[str]) -> Mapping[str, bytes]: ...


@dataclass(frozen=True)
class PastEntry:
    """An entry as it last was, and when it first came."""

    entry: Entry
    path: str
    added_at: datetime


def read_snapshot(objects: Objects, branch: str, commit: str) -> Snapshot:
    tree = objects.tree(commit)
    modes = {path: file.mode for path, file in tree.items()}
    paths = paths_to_read(modes)
    blobs = objects.read_blobs(tree[path].blob for path in paths) if paths else {}
    contents = {path: blobs[tree[path].blob] for path in paths if tree[path].blob in blobs}
    return snapshot_of(branch, commit, modes, contents)


def past_entries(git: Git, commit: str, since: str | None = None) -> dict[str, PastEntry]:
    """Every entry that the branch has held after `since`, by pattern id."""
    since = since or git.find_commit(f"{commit}~{MAX_COMMITS}")
    span = f"{since}..{commit}" if since else commit
    if git.promisors:
        fetch_changes(git, git.text("rev-list", "--first-parent", span, "--").split(), *SKILL_GLOBS)
    if not (commits := _near_skills(git, span)):
        return {}
    log = git.run(
        *("--no-literal-pathspecs", "log", "--no-walk=unsorted", "--stdin", *EACH_CHANGE, "--raw", "--no-abbrev"),
        *("--no-textconv", "--text", "--format=%ct", f"-G{OPENING}", "--", *SKILL_GLOBS),
        lines=commits,
    )
    versions, time = [], 0
    fields = iter(log.decode(errors="replace").split("\0"))
    for field in map(str.strip, fields):
        if field.isdigit():
            time = seconds_of(field)
        elif field.startswith(":") and is_the_projects(path := next(fields)):
            versions += [(blob, path, time) for blob in field.split()[2:4]]
    blobs = git.read_blobs(blob for blob, _, _ in versions if blob.strip("0")) if versions else {}
    found: dict[str, PastEntry] = {}
    for blob, path, time in versions:
        for entry in skill_file(path, blobs.pop(blob, b""), REGULAR_FILE).entries:
            added_at = found[entry.id].added_at if entry.id in found else datetime.fromtimestamp(time, UTC)
            found[entry.id] = PastEntry(entry, path, added_at)
    return found


def _near_skills(git: Git, span: str) -> list[str]:
    """The commits that may have changed one, oldest first. git lists all changes faster than it matches globs."""
    log = git.run("log", *EACH_CHANGE, "--reverse", "--name-only", "--no-relative", "--format=%x00%H", span, "--")
    changes = log.removeprefix(b"\0").split(b"\0\0")  # No path is empty.
    marks = (SKILL_FILE.encode(), b"references/")
    return [one.partition(b"\0")[0].decode() for one in changes if any(mark in one for mark in marks)]
