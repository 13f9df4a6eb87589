"""The agents whose transcripts are read. To add one, write its module and name it in `AGENTS`."""

from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Protocol

from wellworn.sources.lines import Line, Record, Stamp
from wellworn.sources.transcripts import (
    claude_code,
    codex_cli,
    copilot_cli,
    cursor,
    gemini_cli,
    opencode,
    opencode_database,
    opencode_files,
)
from wellworn.sources.transcripts.activity import Activity


class Agent(Protocol):
    def files(self) -> Iterator[Path]:
        """All files with its transcripts on this machine."""

    def personal_instructions(self) -> Path | None:
        """The file that it gives to every session of this user."""

    def recognises(self, entry: Record) -> bool:
        """Whether a file with this record near its start is one of them."""

    @property
    def Reader(self) -> Callable[[Path], Callable[[Record], Iterator[Activity]]]:
        """One is made for each transcript, and called with its records in order."""


class Storage(Protocol):
    """A way to keep transcripts other than as one JSON file each. It gets from a path to records."""

    def holds(self, path: Path) -> bool:
        """Whether the path is one of its files, or one of their transcripts."""

    def transcripts(self, path: Path) -> list[Path]:
        """A path for each transcript in this file. It need not be on disk."""

    def stamp(self, path: Path) -> Stamp: ...

    def records(self, path: Path, advance: Callable[[int], None]) -> Generator[Line, None, None]:
        """The first must be cheap to get, and one that its agent recognises."""


AGENTS: dict[str, Agent] = {
    "claude-code": claude_code,
    "codex": codex_cli,
    "gemini-cli": gemini_cli,
    "copilot-cli": copilot_cli,
    "opencode": opencode,
    "cursor": cursor,
}
STORAGES: tuple[Storage, ...] = (opencode_database, opencode_files)


def storage_of(path: Path) -> Storage | None:
    """None for a file that holds its own records as JSON."""
    return next((storage for storage in STORAGES if storage.holds(path)), None)
