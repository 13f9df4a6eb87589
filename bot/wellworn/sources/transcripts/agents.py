"""The agents whose transcripts are read. To add one, write its module and name it in `AGENTS`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

from wellworn.sources.lines import Record
from wellworn.sources.transcripts import claude_code, codex_cli, copilot_cli, gemini_cli
from wellworn.sources.transcripts.activity import Activity


class Agent(Protocol):
    def files(self) -> Iterator[Path]:
        """All of its transcripts on this machine."""

    def personal_instructions(self) -> Path:
        """The file that it gives to every session of this user."""

    def recognises(self, entry: Record) -> bool:
        """Whether a file with this record near its start is one of them."""

    @property
    def Reader(self) -> Callable[[Path], Callable[[Record], Iterator[Activity]]]:
        """One is made for each transcript, and called with its records in order."""


AGENTS: dict[str, Agent] = {
    "claude-code": claude_code,
    "codex": codex_cli,
    "gemini-cli": gemini_cli,
    "copilot-cli": copilot_cli,
}
