"""A clone whose default branch has lessons and a convention, and its hooks as an agent would call them."""

import json
import subprocess
from datetime import UTC, datetime, timedelta

from tests.support.lessons import LESSONS
from tests.support.repos import Repo
from wellworn.skills.entry import wrap
from wellworn.usecases.hooks.install import install_hook

SKILL, RULE = "skills/habits/SKILL.md", "3f9a1c2e"
REGENERATE = """### Regenerate gen

When: a change touches `api/*.proto`.

1. Run `make proto` to regenerate `gen/**`. Never edit them by hand.
2. Usually, update `README.md`.
"""
NO_LIBRARY = "error: no library targets found in package `app`"


def skill_with(*entries):
    return "---\nname: habits\ndescription: Use when a command fails.\n---\n\n" + "\n".join(entries)


def hooked_project(folder):
    skill = skill_with(*(lesson.markdown for lesson in LESSONS), wrap(RULE, REGENERATE, ()))
    files = {"api/a.proto": "a\n", "api/b.proto": "b\n", "gen/a.go": "a\n", "README.md": "# App\n", SKILL: skill}
    origin = Repo(folder / "origin", {**files, "cargo": f"echo '{NO_LIBRARY}' >&2; exit 101\n"})
    origin.git("clone", "-q", origin.path, folder / "app")
    clone = Repo(folder / "app")
    clone.origin = origin
    return clone


def commit_now(repo, message, files):
    return repo.commit(message, files, after=datetime.now(UTC) + timedelta(seconds=1) - repo.time)


class Session:
    """Claude Code's events, sent to the command that `hook install` wrote."""

    def __init__(self, repo, name="s1", command=None):
        self.folder, self.name = repo.path, name
        settings = json.loads(install_hook(repo.path, ["claude-code"]).settings.read_text())
        self.command = command or settings["hooks"]["Stop"][-1]["hooks"][0]["command"]

    def raw(self, sent):
        done = subprocess.run(self.command, shell=True, input=sent, capture_output=True, cwd=self.folder)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    def send(self, event, **fields):
        """What the agent is told."""
        sent = {"hook_event_name": event, "session_id": self.name, "cwd": str(self.folder), **fields}
        said = json.loads(self.raw(json.dumps(sent).encode()) or "{}")
        return said.get("reason") or said.get("hookSpecificOutput", {}).get("additionalContext", "")

    def fails(self, line="cargo test --lib", output=NO_LIBRARY, **fields):
        return self.send("PostToolUseFailure", tool_input={"command": line}, error=f"Exit code 1\n{output}", **fields)

    def passes(self, line, output):
        return self.send("PostToolUse", tool_input={"command": line}, tool_response={"stdout": output, "stderr": ""})
