"""Which agents will run this repository's hooks."""

import shlex
import shutil
from functools import partial
from pathlib import Path

from wellworn.errors import InputError
from wellworn.sources.git import Git
from wellworn.sources.hooks.clients import CLAUDE_CODE, CLIENTS, CODEX, Client, codex_has_reviewed, has_plugin
from wellworn.sources.hooks.settings import places_of, read_settings_text
from wellworn.usecases.hooks.install import is_ours, names_us

AGAIN = "Run `wellworn hook install` again."
REVIEW = "Codex runs hooks only once you have trusted them: start it, and type /hooks."


def hooked_agents(git: Git) -> dict[str, str | None]:
    """Each that is set up, with what keeps its hooks from working."""
    found: dict[str, str | None] = {}
    for client in filter(names_us, CLIENTS):
        try:
            found |= _installed(client, git.common_dir())
        except InputError as error:
            found[client.title] = str(error)
    if has_plugin(git.path):
        fault = None if shutil.which("wellworn") else "The plugin needs `wellworn` on the PATH."
        found[f"{CLAUDE_CODE.title}'s plugin"] = fault
    return found


def _installed(client: Client, git_folder: Path) -> dict[str, str | None]:
    if not (places := places_of(read_settings_text(client.settings), partial(is_ours, git_folder))):
        return {}
    if client.events.keys() - {one.event for one in places}:
        return {client.title: f"{client.title} has only some of the hooks. {AGAIN}"}
    if not all(_can_run(one.command) for one in places):
        return {client.title: f"{client.title}'s hooks run a wellworn that is no longer there. {AGAIN}"}
    is_held = client is CODEX and not all(codex_has_reviewed(one.event, one.group, one.place) for one in places)
    return {client.title: REVIEW if is_held else None}


def _can_run(command: str) -> bool:
    try:
        python, *words = shlex.split(command)
    except ValueError:
        return False
    return bool(shutil.which(python)) and all(Path(word).is_file() for word in words if word.endswith(".py"))
