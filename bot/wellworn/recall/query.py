"""What is asked, who asks, and which patterns and rules they may be given."""

import re
import uuid
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from wellworn.errors import InputError
from wellworn.model.pattern import Pattern, Scope
from wellworn.model.rule import Rule

SCOPES: tuple[Scope, ...] = get_args(Scope)
MAX_TEXT = 20_000
"""Only this much of a task or an error is read."""
MAX_NAMES = 1000
MAX_NAME_LENGTH = 500
UNNAMED = "unnamed-"
"""Starts the name that stands in for a session which gave none."""


@dataclass(frozen=True)
class Query:
    task: str = ""
    files: tuple[str, ...] = ()
    error: str = ""
    tools: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    """Keeps only what has one of these."""
    scopes: tuple[str, ...] = ()
    """Keeps only what has one of these. Other repositories' patterns come only when `team` is named."""

    def __post_init__(self) -> None:
        if unknown := [scope for scope in self.scopes if scope not in SCOPES]:
            raise InputError(f"There is no scope '{unknown[0]}'. Choose from {', '.join(SCOPES)}.")
        if max(map(len, (self.files, self.tools, self.tags))) > MAX_NAMES:
            raise InputError(f"Name at most {MAX_NAMES} files, tools or tags.")

    @property
    def text(self) -> str:
        """The task, else the error, whose end says the most."""
        return self.task.strip()[:MAX_TEXT] or self.error.strip()[-MAX_TEXT:]

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.files or self.tools)

    @property
    def is_only_an_error(self) -> bool:
        return not (self.task.strip() or self.files) and bool(self.error.strip())

    def keeps(self, item: Pattern | Rule, agent: str | None) -> bool:
        if self.scopes and item.scope not in self.scopes:
            return False
        if self.tags and not _folded(self.tags) & _folded(item.tags):
            return False
        return item.scope != "agent" or any(is_agent(agent, name) for name in item.agents)


@dataclass(frozen=True)
class Asker:
    session: str | None = None
    agent: str | None = None
    connected: datetime | None = None
    """When its MCP connection began."""

    def __post_init__(self) -> None:
        for kind, name in (("session", self.session), ("agent", self.agent)):
            if name and (len(name) > MAX_NAME_LENGTH or not name.isprintable()):
                raise InputError(f"The {kind} must be one line of at most {MAX_NAME_LENGTH} characters.")


ANYONE = Asker()


def unnamed_session() -> str:
    return f"{UNNAMED}{uuid.uuid4().hex[:12]}"


def is_agent(client: str | None, name: str) -> bool:
    """Clients add to their agent's name: `codex-mcp-client` is `codex`, and `Claude Code` is `claude-code`."""
    given, wanted = (re.findall(r"[^\W_]+", text.casefold()) for text in (client or "", name))
    return bool(given and wanted) and all(one == other for one, other in zip(given, wanted, strict=False))


def _folded(names: Collection[str]) -> set[str]:
    return {name.strip().casefold() for name in names}
