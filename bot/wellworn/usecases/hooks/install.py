"""Adds this repository's hooks to a person's own settings of each agent, and removes them."""

import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wellworn.sources.git import Git
from wellworn.sources.hooks.clients import CLAUDE_CODE, CLIENTS, Client, client_named
from wellworn.sources.hooks.notes import read_note, write_note
from wellworn.sources.hooks.settings import empty_holders, read_settings_text, with_hooks
from wellworn.sources.whole_file import write_whole
from wellworn.store.database import data_folder

SCRIPT = "usecases/sessions/hook_script.py"
SILENT = "2>/dev/null || true"
"""The shell's part, which holds even after wellworn has been removed."""
FOUND_EMPTY = "found-empty"


@dataclass(frozen=True)
class AgentsHooks:
    agent: str
    title: str
    settings: Path
    changed: bool


@dataclass(frozen=True)
class Hook:
    settings: Path
    """The first agent's."""
    installed: bool
    changed: bool
    log: Path
    agents: list[AgentsHooks]


def install_hook(repository: Path, agents: Sequence[str] = ()) -> Hook:
    """With no agents, for those on this machine."""
    git_folder = Git.open(repository).common_dir()
    script = Path(__file__).parents[2] / SCRIPT
    argv = [Path(sys.executable).as_posix(), "-I", "-S", script.as_posix(), git_folder.as_posix(), _log().as_posix()]
    clients = _named(agents) or [client for client in CLIENTS if client.is_present()]
    return _ensure(git_folder, clients, f"{shlex.join(argv)} {SILENT}")


def uninstall_hook(repository: Path, agents: Sequence[str] = ()) -> Hook:
    return _ensure(Git.open(repository).common_dir(), _named(agents) or list(filter(names_us, CLIENTS)), None)


def is_ours(git_folder: Path, command: str) -> bool:
    """Whichever installation of wellworn wrote it."""
    return f"wellworn/{SCRIPT}" in command and f" {shlex.quote(git_folder.as_posix())} " in command


def names_us(client: Client) -> bool:
    """Settings that do not are none of our business, even if they are broken."""
    return client.settings.is_file() and Path(SCRIPT).name.encode() in client.settings.read_bytes().replace(b"\0", b"")


def _named(agents: Sequence[str]) -> list[Client]:
    named = list(map(client_named, agents))
    return [client for client in CLIENTS if client in named]


def _log() -> Path:
    return data_folder() / "hook.log"


def _ensure(git_folder: Path, clients: Sequence[Client], command: str | None) -> Hook:
    """Every file is read before any is written, so that a broken one leaves all as they were."""
    texts = [(client, read_settings_text(client.settings)) for client in clients or [CLAUDE_CODE]]
    done, found_empty = [], read_note(git_folder, FOUND_EMPTY)
    for client, text in texts:
        kept = found_empty.get(client.name, [])
        new = with_hooks(text, client.groups(command) if command else {}, partial(is_ours, git_folder), kept)
        if new != text:
            if command and (empty := empty_holders(text)):
                found_empty[client.name] = [*kept, *empty]  # They are the person's, and stay after `uninstall`.
                write_note(git_folder, FOUND_EMPTY, found_empty)
            client.settings.resolve().parent.mkdir(parents=True, exist_ok=True)
            write_whole(client.settings, new)  # All at once: the agent may be reading it.
        done.append(AgentsHooks(client.name, client.title, client.settings, new != text))
    return Hook(done[0].settings, bool(command), any(one.changed for one in done), _log(), done)
