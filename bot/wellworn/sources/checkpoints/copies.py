"""A session is stored again at each checkpoint. These are its copies, and the rules for choosing among them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from wellworn.model.base import LONG_AGO
from wellworn.sources.checkpoints.layout import File, Place, agents_own_id
from wellworn.sources.lines import Record
from wellworn.sources.transcripts.values import text, texts, time_of

MAX_TRANSCRIPT_BYTES = 256 * 2**20
MAX_TOTAL_BYTES = 2 * 2**30
MAX_SESSIONS = 2000
MAX_PARTS = 20
"""Entire cuts a transcript every 50 MB, and each part takes a process to read."""
MAX_BRANCH_LENGTH = 255


class Entry(NamedTuple):
    ref: str
    file: File
    blob: str


class Copy(NamedTuple):
    place: Place
    blobs: tuple[str, ...]
    """The transcript's parts, in order. None at all if the checkpoint was saved without it."""
    time: datetime
    branch: str = ""
    files: frozenset[str] = frozenset()
    """Those that the checkpoint's commit took from the session."""

    def size(self, sizes: Mapping[str, int]) -> int | None:
        """None unless all of it is here."""
        is_here = self.blobs and all(blob in sizes for blob in self.blobs)
        return sum(sizes[blob] for blob in self.blobs) if is_here else None


@dataclass(frozen=True)
class Saved:
    """A session, or a sub-agent with a transcript of its own."""

    name: str
    copies: tuple[Copy, ...]
    """Oldest first."""
    sub_agent: bool = False

    def longest(self, sizes: Mapping[str, int]) -> Copy | None:
        return next(iter(self.longest_first(sizes)), None)

    def longest_first(self, sizes: Mapping[str, int]) -> list[Copy]:
        """Those that are here and within the limits. Of copies that are the same, the latest."""
        distinct = {copy.blobs: (n, copy) for n, copy in enumerate(self.copies) if len(copy.blobs) <= MAX_PARTS}
        here = [(size, n) for n, copy in distinct.values() if (size := copy.size(sizes))]
        return [self.copies[n] for size, n in sorted(here, reverse=True) if size <= MAX_TRANSCRIPT_BYTES]

    def latest_blobs(self) -> tuple[str, ...]:
        return next((copy.blobs for copy in reversed(self.copies) if copy.blobs), ())


def sessions_in(entries: Iterable[Entry], metadata: Mapping[str, Record]) -> list[Saved]:
    """In the order in which they were first saved, sub-agents last. `metadata` is by blob."""
    described: dict[tuple[str, Place], Record] = {}
    parts: dict[tuple[str, Place, str], dict[int, str]] = defaultdict(dict)
    for ref, file, blob in entries:
        if file.chunk is not None:
            parts[ref, file.place, file.sub_agent][file.chunk] = blob
        elif text(metadata.get(blob, {}).get("session_id")):
            described[ref, file.place] = metadata[blob]
            if file.place.folder:
                parts.setdefault((ref, file.place, ""), {})
    copies: dict[tuple[bool, str], set[Copy]] = defaultdict(set)
    for (ref, place, sub_agent), chunks in parts.items():
        facts = described.get((ref, place)) or (sub_agent and described.get((ref, place._replace(folder="0")))) or {}
        name = sub_agent or agents_own_id(text(facts.get("session_id"))) or "-".join(filter(None, place))
        blobs = tuple(blob for _, blob in sorted(chunks.items()))
        time, files = time_of(facts.get("created_at")) or LONG_AGO, frozenset(texts(facts.get("files_touched")))
        copies[bool(sub_agent), name].add(
            Copy(place, blobs, time, text(facts.get("branch"))[:MAX_BRANCH_LENGTH], files)
        )
    found = [Saved(name, tuple(sorted(own, key=_age)), sub_agent) for (sub_agent, name), own in copies.items()]
    return sorted(found, key=lambda saved: (saved.sub_agent, _age(saved.copies[0]), saved.name))


def newest(sessions: Iterable[Saved], sizes: Mapping[str, int]) -> Iterator[Saved]:
    """As many as the limits allow. `detect` holds all cases in memory."""
    total = 0
    for saved in sorted(sessions, key=lambda saved: _age(saved.copies[-1]), reverse=True)[:MAX_SESSIONS]:
        longest = saved.longest(sizes)
        if (total := total + ((longest and longest.size(sizes)) or 0)) > MAX_TOTAL_BYTES:
            return
        yield saved


def _age(copy: Copy) -> tuple[datetime, Place, tuple[str, ...], str]:
    return copy.time, copy.place, copy.blobs, copy.branch
