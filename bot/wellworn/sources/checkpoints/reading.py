"""A saved session as cases."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from wellworn.errors import InputError
from wellworn.model.rule import Rule
from wellworn.sources.checkpoints.copies import Copy, Saved
from wellworn.sources.checkpoints.listing import write_transcript
from wellworn.sources.formats import first_session, format_of
from wellworn.sources.git import Git
from wellworn.sources.instructions import instructions_at
from wellworn.sources.lines import starts_with
from wellworn.sources.packed import ZSTANDARD
from wellworn.sources.transcripts.agents import AGENTS, storage_of
from wellworn.sources.transcripts.checkout import Checkout


class CommittedCheckout(Checkout):
    """The repository as anyone on the team has it: none of this machine's folders or uncommitted instructions."""

    @cached_property
    def worktrees(self) -> list[str]:
        return []

    @cached_property
    def _instructions_now(self) -> list[Rule]:
        head = self.git.find_commit("HEAD")
        return instructions_at(self.git, [head])[head] if head else []


@contextmanager
def as_file(git: Git, saved: Saved, copy: Copy, folder: Path) -> Iterator[Path]:
    """Readers name a session after its file where its records do not name it."""
    path = folder / (re.sub(r"[^\w-]", "_", saved.name, flags=re.ASCII)[:200] + ".jsonl")
    try:
        write_transcript(git, copy.blobs, path)
        yield path
    finally:
        path.unlink(missing_ok=True)


def agent_of(path: Path) -> str:
    """The metadata often names none. A file of cases is refused, since it could claim any reward and any id."""
    # Entire writes neither, and what they unpack to would get round the limits on size.
    if starts_with(path, ZSTANDARD) or storage_of(path):
        raise InputError(f"{path} is compressed or a database, which is not read from checkpoints.")
    kind = format_of(path)
    if kind is None or kind not in AGENTS:
        raise InputError(f"{path} is no agent's transcript.")
    return kind


def parent_in(path: Path) -> str | None:
    try:
        session = first_session(path, agent_of(path))
    except Exception:  # Reading it meets the same fault, and reports it.
        return None
    return session.parent if session else None
