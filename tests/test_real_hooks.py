"""What the real Claude Code, Codex and Gemini CLI make of the hooks and the plugin."""

import json
import os
import sys
from pathlib import Path

import pytest

from tests.support import clients
from tests.support.app import wait_for
from tests.support.command import Wellworn
from tests.support.hooked_project import RULE, hooked_project
from tests.support.lessons import DRAFTS, LINT_FIRST, NO_LIB, NO_SHIMS
from wellworn import __version__
from wellworn.sources.git import Git
from wellworn.sources.hooks.clients import CLAUDE_CODE
from wellworn.usecases.hooks.install import SILENT, install_hook
from wellworn.usecases.hooks.status import hooked_agents

ROOT = Path(__file__).parents[1]
CLIENTS = {"claude-code": clients.claude_code, "codex": clients.codex, "gemini-cli": clients.gemini_cli}
TASK = "Add a field to the message"
LINES = ("sh cargo test --lib", "sh cargo test --lib 2>&1 | tail -3", "echo more >> api/a.proto")
SAID = ("Run `make lint` before committing", "instead of `cargo test --lib …`", "no file that matches gen/** changed")
# By request: the first, one after each command, and one after the stop.
TIMES_SAID = [[1, 0, 0], [1, 1, 0], [1, 1, 0], [1, 1, 0], [1, 1, 1]]


def works(client, project, log):
    """A session meets a known error and forgets a file. Its case must be stored by itself."""
    requests = client(project.path, TASK, [clients.shell_call(client, line) for line in LINES])
    # Claude Code gives the reason for a refused stop in two forms.
    times = [[request.count(said) for said in SAID] for request in requests]
    times[-1][-1] -= client is clients.claude_code and times[-1][-1] == 2
    assert times == TIMES_SAID

    assert wait_for(log.read_text, "the ingest in the background").startswith("Read 1 case")
    [case] = Wellworn(project.path).json("cases")
    assert (case["task"], case.get("follow_ups", []), case.get("corrections", [])) == (TASK, [], [])
    assert [(one["run"], one["exit"]) for one in case["commands"]] == list(zip(LINES, (101, 0, 0), strict=True))
    assert set(case["shown"]) == {LINT_FIRST.id, DRAFTS.id, NO_SHIMS.id, NO_LIB.id, RULE}


@pytest.mark.parametrize("agent", CLIENTS)
def test_it_is_told_the_lesson_and_one_warning_and_its_session_is_ingested(tmp_path, own_home, agent):
    project = hooked_project(tmp_path)
    (own_home / ".gemini").mkdir()
    (own_home / ".gemini/settings.json").write_text(
        '// With no account.\n{"security": {"auth": {"selectedType": "gemini-api-key"}}}'
    )
    hook = install_hook(project.path, [agent])
    if agent == "codex":
        clients.trust_codex_hooks(project.path)
    assert list(hooked_agents(Git(project.path)).values()) == [None]
    works(CLIENTS[agent], project, hook.log)


@pytest.mark.parametrize("is_installed_too", [False, True], ids=["alone", "with hook install"])
def test_the_plugin_installs_from_the_marketplace_with_the_hooks_and_the_tools(tmp_path, monkeypatch, is_installed_too):
    project = hooked_project(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    clients.claude_command(ROOT, "plugin", "marketplace", "add", "./")
    clients.claude_command(project.path, "plugin", "install", "wellworn@wellworn")
    assert hooked_agents(Git(project.path)) == {"Claude Code's plugin": None}
    log = project.path / ".git/wellworn-hooks/ingest.log"
    if is_installed_too:  # Either may be the one to ingest.
        (other := install_hook(project.path, ["claude-code"]).log).parent.mkdir(parents=True, exist_ok=True)
        other.symlink_to(log)
    works(clients.claude_code, project, log)
    if not is_installed_too:  # A session starts without waiting for the server, but a search for tools waits.
        search = {"name": "ToolSearch", "input": {"query": "wellworn recall"}}
        assert "mcp__plugin_wellworn_wellworn__recall" in clients.claude_code(project.path, TASK, [search])[-1]


def test_the_plugin_is_valid_and_has_the_hooks_that_install_writes():
    for folder in (ROOT, ROOT / "plugin"):
        assert "Validation passed" in clients.claude_command(ROOT, "plugin", "validate", "--strict", folder)
    groups = CLAUDE_CODE.groups(f"wellworn hook run {SILENT}")
    hooks = json.loads((ROOT / "plugin/hooks/hooks.json").read_text())["hooks"]
    assert hooks == {event: [group] for event, group in groups.items()}
    assert json.loads((ROOT / "plugin/.claude-plugin/plugin.json").read_text())["version"] == __version__
