"""Reads how files start, without holding the whole of a huge one."""

import subprocess
from collections.abc import Collection

from wellworn.sources.git import Git

# A larger blob gets a process of its own, which is stopped once it has given enough.
LARGEST_IN_A_BATCH = 1_000_000
BYTES_IN_A_BATCH = 32_000_000


def read_starts(git: Git, names: Collection[str], size: int) -> dict[str, bytes]:
    """The first `size` bytes of each blob id or `commit:path` that exists."""
    wanted = [name for name in dict.fromkeys(names) if "\n" not in name]
    if not wanted:
        return {}
    git.fetch_files(wanted)
    rows = git.run("cat-file", "--batch-check=%(objecttype) %(objectname) %(objectsize)", lines=wanted).split(b"\n")
    found = {name: row.split() for name, row in zip(wanted, rows, strict=False)}
    blobs = {
        name: (row[1].decode(), int(row[2])) for name, row in found.items() if row[0] == b"blob" and row[-1].isdigit()
    }
    starts: dict[str, bytes] = {}
    batches: list[list[str]] = [[]]
    total = 0
    for blob, length in dict(blobs.values()).items():
        if length > LARGEST_IN_A_BATCH:
            starts[blob] = _start_of(git, blob, size)
            continue
        if (total := total + length) > BYTES_IN_A_BATCH:
            batches.append([])
            total = length
        batches[-1].append(blob)
    for batch in filter(None, batches):
        starts |= {blob: content[:size] for blob, content in git.read_blobs(batch).items()}
    return {name: starts[blob] for name, (blob, _) in blobs.items() if blob in starts}


def _start_of(git: Git, blob: str, size: int) -> bytes:
    argv = git.argv("-c", "core.bigFileThreshold=1m", "cat-file", "blob", blob)
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=git.environment()) as process:
        start = process.stdout.read(size) if process.stdout else b""
        process.kill()
    return start
