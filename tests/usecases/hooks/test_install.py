import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import wellworn
from tests.support.app import wait_for
from tests.support.command import Wellworn
from tests.support.repos import Repo
from tests.support.transcripts import ClaudeCode
from wellworn.errors import InputError
from wellworn.sources.git import Git
from wellworn.text import jsonc
from wellworn.usecases.doctor import examine
from wellworn.usecases.hooks.install import install_hook, uninstall_hook
from wellworn.usecases.hooks.status import hooked_agents
from wellworn.usecases.sessions.ingest import ingested_cases

THEIRS = {"model": "é", "hooks": {"SessionEnd": [{"hooks": [{"type": "command", "command": "say bye"}]}], "Stop": []}}


@pytest.fixture
def settings(own_home):
    (own_home / ".claude").mkdir()
    return own_home / ".claude/settings.json"


def commands(settings):
    return [
        hook["command"] for group in json.loads(settings.read_text())["hooks"]["SessionEnd"] for hook in group["hooks"]
    ]


def end_session(command, stdin, folder):
    done = subprocess.run(command, shell=True, input=stdin, capture_output=True, text=True, cwd=folder)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_users_other_settings_stay_as_they_were(repo, settings, tmp_path):
    before = json.dumps(THEIRS, indent=4, ensure_ascii=False).encode() + b"\n"
    (kept := tmp_path / "dotfile.json").write_bytes(before)
    kept.chmod(0o600)
    settings.symlink_to(kept)

    assert [install_hook(repo.path).changed for _ in range(2)] == [True, False]
    assert (len(commands(settings)), commands(settings)[0]) == (2, "say bye")
    assert [uninstall_hook(repo.path).changed for _ in range(2)] == [True, False]
    assert (settings.is_symlink(), kept.read_bytes(), kept.stat().st_mode & 0o777) == (True, before, 0o600)


def test_each_repository_has_its_own_hook(repo, settings, tmp_path):
    other = Repo(tmp_path / "project 2")
    install_hook(other.path)
    theirs = commands(settings)
    install_hook(repo.path)
    uninstall_hook(repo.path)
    assert commands(settings) == theirs
    assert Wellworn(other.path).json("hook", "uninstall")["changed"]
    assert json.loads(settings.read_text()) == {}


@pytest.mark.parametrize(
    "content",
    ['{"model": ', "[]", '{"hooks": []}', '{"hooks": {"SessionEnd": [7]}}', pytest.param("[" * 100_000, id="deep")],
)
def test_settings_that_cannot_be_understood_are_left_alone(repo, settings, content):
    settings.write_text(content)
    with pytest.raises(InputError, match="left as it is"):
        install_hook(repo.path)
    assert settings.read_text() == content


def test_a_session_that_ends_in_a_worktree_is_ingested(tmp_path, workspace_at):
    repo = Repo(tmp_path / "it's $(mine)", {"wellworn/__init__.py": "raise SystemExit('the wrong one')\n"})
    repo.git("worktree", "add", "-q", worktree := tmp_path / "feature")
    hook = install_hook(repo.path)
    ClaudeCode(worktree).add_exporter("csv")
    end_session(commands(hook.settings)[0], json.dumps({"cwd": str(worktree)}), worktree)

    assert wait_for(hook.log.read_text, "the ingest in the background").startswith("Read 1 case")
    assert [case.session for case in ingested_cases(workspace_at(repo.path))] == ["s1"]


def test_the_hook_never_fails_a_session_and_ignores_other_repositories(repo, tmp_path):
    hook = install_hook(repo.path)
    (command,) = commands(hook.settings)
    other = Repo(tmp_path / "other").path
    for stdin in ("", "{", "[]", '{"cwd": 7}', '{"cwd": "/nowhere"}', json.dumps({"cwd": str(other)})):
        end_session(command, stdin, tmp_path)
    end_session(command.replace("hook_script", "uninstalled"), json.dumps({"cwd": str(repo.path)}), tmp_path)
    assert not hook.log.exists()


def test_the_agents_on_this_machine_are_set_up_or_those_that_are_named(repo, own_home, only_git_on_the_path):
    wellworn = Wellworn(repo.path)

    def changed(*args):
        return [one["agent"] for one in wellworn.json("hook", *args)["agents"] if one["changed"]]

    (own_home / ".gemini").mkdir()
    assert changed("install") == ["gemini-cli"]
    assert "/hooks" in wellworn.text("hook", "install", "--agent", "codex")
    assert not (own_home / ".claude").exists()
    assert "claude-code, codex, gemini-cli" in wellworn.refusal("hook", "install", "--agent", "cursor")
    assert changed("uninstall", "--agent", "gemini") == ["gemini-cli"]
    assert changed("uninstall") == ["codex"]


@pytest.mark.parametrize(
    "before",
    [
        '// Mine.\r\n{\r\n\t"ui": {"theme": "a//b"} // Dark.\r\n}',
        '{"hooks":{"disabled":["x"],"AfterTool":[{"matcher":"a","hooks":[{"command":"b"}]}]}, "n": 1.50}',
        '{\n  "hooks": {\n    /* None yet. */\n  }\n}\n',
        '{\n  "hooks": {\n    "SessionEnd": [\n      // Soon.\n    ]\n  }\n}\n',
    ],
)
def test_comments_and_formatting_stay(repo, own_home, before):
    (path := own_home / ".gemini/settings.json").parent.mkdir()
    path.write_bytes(before.encode())
    install_hook(repo.path, ["gemini-cli"])
    rest = iter(path.read_bytes().decode())
    assert all(character in rest for character in before)
    assert jsonc.loads(path.read_text())["hooks"]["AfterAgent"][0]["hooks"][0]["timeout"] == 10_000
    uninstall_hook(repo.path)
    assert path.read_bytes().decode() == before


def test_one_agents_broken_settings_stop_the_install_but_not_the_uninstall(repo, settings, own_home):
    (own_home / ".codex").mkdir()
    (own_home / ".codex/hooks.json").write_text("{\n,")
    with pytest.raises(InputError, match=r"hooks\.json, line 2"):
        install_hook(repo.path)
    assert not settings.exists()
    install_hook(repo.path, ["claude-code"])
    assert uninstall_hook(repo.path).changed


def test_the_hook_of_an_earlier_release_still_ingests_and_is_upgraded_in_its_place(repo, settings, tmp_path):
    script, log = Path(wellworn.__file__).parent / "usecases/sessions/hook_script.py", tmp_path / "hook.log"
    old = f"{sys.executable} -I -S {script} {repo.path}/.git {log} 2>/dev/null || true"
    groups = [{"hooks": [{"type": "command", "command": command, "timeout": 5}]} for command in (old, "say bye")]
    settings.write_text(json.dumps({"hooks": {"SessionEnd": groups}}, indent=2))
    ClaudeCode(repo.path).add_exporter("csv")
    end_session(old, json.dumps({"cwd": str(repo.path), "hook_event_name": "SessionEnd", "session_id": "s1"}), tmp_path)
    assert wait_for(log.read_text, "the ingest in the background").startswith("Read 1 case")
    assert "only some" in hooked_agents(Git(repo.path))["Claude Code"]

    install_hook(repo.path, ["claude-code"])
    assert commands(settings)[1:] == ["say bye"]
    assert hooked_agents(Git(repo.path)) == {"Claude Code": None}


def test_doctor_says_whether_the_hooks_will_run(repo, settings, only_git_on_the_path):
    def finding():
        [found] = [one for one in examine(repo.path) if one.check == "hooks"]
        return f"{found.state}: {found.detail}. {found.advice}"

    assert finding().startswith("ok: not set up. `wellworn hook install`")
    install_hook(repo.path)
    assert finding() == "ok: set up for Claude Code. None"
    settings.write_text(settings.read_text().replace(sys.executable, "/gone/python"))
    install_hook(repo.path, ["codex"])
    assert re.fullmatch("warning: set up for Claude Code, Codex.*no longer there.*/hooks.", finding())
    uninstall_hook(repo.path)
    settings.write_text('{"enabledPlugins": {"wellworn@wellworn": true}}')
    assert finding() == "warning: set up for Claude Code's plugin. The plugin needs `wellworn` on the PATH."
