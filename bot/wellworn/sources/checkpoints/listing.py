"""Finds the checkpoints in a clone, and reads their files. No command is run once for each checkpoint."""

import subprocess
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from wellworn.encoding import decode
from wellworn.errors import InputError
from wellworn.sources.blob_starts import read_starts
from wellworn.sources.checkpoints.copies import Entry, Saved, sessions_in
from wellworn.sources.checkpoints.layout import BRANCH, REFS, file_at
from wellworn.sources.git import Git, GitError
from wellworn.sources.lines import Record, parse_json
from wellworn.sources.partial_clone import fetch_trees, present_blobs

MAX_METADATA_BYTES = 32 * 2**20
"""It can list every file of a work tree. About this much is also read at a time."""
METADATA_USED = ("session_id", "created_at", "branch", "files_touched")
MAX_FIELD_CHARACTERS = 32_000
"""Every checkpoint's are held at once. With no list of files, one may have taken any."""


class Tip(NamedTuple):
    ref: str
    commit: str
    tree: str


def checkpoint_tips(git: Git) -> list[Tip]:
    patterns = (f"refs/heads/{BRANCH}", f"refs/remotes/**/{BRANCH}", REFS)
    rows = git.offline.text("for-each-ref", "--format=%(refname) %(objectname) %(tree)", *patterns).split("\n")
    return [Tip(*fields) for row in rows if len(fields := row.split(" ")) == len(Tip._fields) and all(fields)]


def saved_sessions(git: Git, tips: Sequence[Tip]) -> list[Saved]:
    fetch_trees(git, (tip.commit for tip in tips))
    entries = list(_entries(git, tips))
    blobs = list({entry.blob: None for entry in entries if entry.file.chunk is None})
    git.fetch_files(blobs)
    metadata: dict[str, Record] = {}
    for batch in _batches(sizes_here(git, blobs)):
        contents = read_starts(git, batch, MAX_METADATA_BYTES)
        metadata |= {blob: _metadata(content) for blob, content in contents.items()}
    return sessions_in(entries, metadata)


def sizes_here(git: Git, blobs: Collection[str]) -> dict[str, int]:
    """Of those that the clone has."""
    asked = present_blobs(git, blobs) if git.promisors else blobs
    rows = git.offline.run("cat-file", "--batch-check", lines=asked).decode().splitlines()
    return {fields[0]: int(fields[2]) for fields in map(str.split, rows) if fields[1] == "blob"}


def write_transcript(git: Git, blobs: Iterable[str], path: Path) -> None:
    """Entire cuts a long transcript between lines, and drops the line break there."""
    with path.open("wb", buffering=0) as file:
        for blob in blobs:
            file.write(b"\n" if file.tell() else b"")
            argv, env = git.argv("cat-file", "blob", blob), git.offline.environment()
            if (done := subprocess.run(argv, stdout=file, stderr=subprocess.PIPE, env=env)).returncode:
                raise GitError(f"git cat-file failed: {done.stderr.decode(errors='replace').strip()}")


def _entries(git: Git, tips: Sequence[Tip]) -> Iterator[Entry]:
    refs = defaultdict(list)
    for tip in tips:
        refs[tip.tree].append(tip.ref)
    empty = git.text("hash-object", "-t", "tree", "--stdin")
    listing = git.run("diff-tree", "--stdin", "-r", "--no-renames", lines=(f"{empty} {tree}" for tree in refs))
    tree = empty
    for row in listing.decode(errors="replace").split("\n"):
        if not row.startswith(":"):
            tree = row.rpartition(" ")[2]
            continue
        details, _, path = row.partition("\t")
        yield from (Entry(ref, file, details.split()[3]) for ref in refs[tree] if (file := file_at(ref, path)))


def _batches(sizes: Mapping[str, int]) -> Iterable[list[str]]:
    batches = defaultdict(list)
    for blob, end in zip(sizes, accumulate(sizes.values()), strict=True):
        batches[end // MAX_METADATA_BYTES].append(blob)
    return batches.values()


def _metadata(content: bytes) -> Record:
    with suppress(ValueError, InputError):
        if isinstance(found := parse_json(decode(content, "metadata")), dict):
            return {key: found.get(key) for key in METADATA_USED if len(str(found.get(key))) <= MAX_FIELD_CHARACTERS}
    return {}
