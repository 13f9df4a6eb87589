"""Reads the files that proved lines were written in, so that each line is held against them."""

from collections.abc import Collection, Mapping, Sequence

from wellworn.mining.proof.hearing import Hearing
from wellworn.mining.proof.judge import Proof, Today
from wellworn.mining.proof.lost_lines import TodaysLines, homes
from wellworn.sources.blob_starts import read_starts
from wellworn.sources.git import Git, TreeEntry

MAX_BYTES = 2_000_000


def with_todays_lines(
    git: Git,
    files: Mapping[str, TreeEntry],
    today: Today,
    heard: Sequence[Hearing],
    proofs: Sequence[Proof],
    merged: Collection[str],
) -> list[Proof]:
    proved = [(proof, one.witnesses) for proof, one in zip(proofs, heard, strict=True)]
    blobs = {path: files[path].blob for proof, cases in proved for path in homes(proof, cases, today.tree, merged)}
    starts = read_starts(git, blobs.values(), MAX_BYTES)
    texts = {path: starts.get(blob, b"").decode("utf-8-sig", errors="replace") for path, blob in blobs.items()}
    lines = TodaysLines(today, texts, merged)
    return [lines.true_today(proof, witnesses) for proof, witnesses in proved]
