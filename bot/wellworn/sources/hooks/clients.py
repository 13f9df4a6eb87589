"""The clients that take hooks: where each keeps a person's own, and its names for the events."""

import json
import shutil
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wellworn.errors import InputError
from wellworn.sources.transcripts import claude_code, codex_cli, gemini_cli

TIMEOUT_SECONDS = 10
LAST_TIMEOUT_SECONDS = 3
"""At the end of a session, Codex allows no more."""


@dataclass(frozen=True)
class Client:
    name: str
    title: str
    program: str
    folder: Callable[[], Path]
    file: str
    events: Mapping[str, str | None]
    """Each with the tools that it is wanted for."""
    ticks_a_second: int = 1

    @property
    def settings(self) -> Path:
        return self.folder() / self.file

    def is_present(self) -> bool:
        return self.folder().is_dir() or bool(shutil.which(self.program))

    def groups(self, command: str) -> dict[str, dict[str, Any]]:
        """What has it run the command, by event."""
        groups = {}
        for event, tools in self.events.items():
            seconds = LAST_TIMEOUT_SECONDS if event == "SessionEnd" else TIMEOUT_SECONDS
            hook = {"type": "command", "command": command, "timeout": seconds * self.ticks_a_second}
            groups[event] = {**({"matcher": tools} if tools else {}), "hooks": [hook]}
        return groups


SESSION: dict[str, str | None] = {"SessionStart": None, "SessionEnd": None}
TURN = {"UserPromptSubmit": None, "PostToolUse": "Bash", "Stop": None}
CLAUDE_CODE = Client(
    "claude-code",
    "Claude Code",
    "claude",
    claude_code.config_folder,
    "settings.json",
    {**SESSION, **TURN, "PostToolUseFailure": "Bash"},
)
CODEX = Client("codex", "Codex", "codex", codex_cli.config_folder, "hooks.json", {**SESSION, **TURN})
GEMINI_CLI = Client(
    "gemini-cli",
    "Gemini CLI",
    "gemini",
    gemini_cli.config_folder,
    "settings.json",
    {**SESSION, "BeforeAgent": None, "AfterTool": "run_shell_command", "AfterAgent": None},
    ticks_a_second=1000,
)
CLIENTS = (CLAUDE_CODE, CODEX, GEMINI_CLI)


def client_named(name: str) -> Client:
    for client in CLIENTS:
        if name in (client.name, client.program):
            return client
    raise InputError(f"There are no hooks for '{name}'. Name one of {', '.join(one.name for one in CLIENTS)}.")


def has_plugin(checkout: Path) -> bool:
    """Whether Claude Code runs our plugin there. The last of these files to name it decides."""
    is_on = False
    for path in (CLAUDE_CODE.settings, checkout / ".claude/settings.json", checkout / ".claude/settings.local.json"):
        plugins = _table(path, json.loads, "enabledPlugins")
        is_on = next((value is True for name, value in plugins.items() if name.startswith("wellworn@")), is_on)
    return is_on


def codex_has_reviewed(event: str, group: int, place: int) -> bool:
    """Codex runs a hook only after the person has trusted it. Whether it has changed since, only Codex can tell."""
    states = _table(CODEX.folder() / "config.toml", tomllib.loads, "hooks", "state")
    ending = f"{CODEX.file}:{event.lower()}:{group}:{place}"
    own = (str(CODEX.folder()), str(CODEX.folder().resolve()))
    return any(key.startswith(own) and key.replace("_", "").endswith(ending) for key in states)


def _table(path: Path, parse: Callable[[str], Any], *keys: str) -> dict[str, Any]:
    try:
        found = parse(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError):
        return {}
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found if isinstance(found, dict) else {}
