"""The real Claude Code and Codex, with no account and no network. The model's requests show what they tell it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import scripted_model
from tests.support.needs import need

URL = f"http://127.0.0.1:{scripted_model.PORT}"
NO_NETWORK = ["unshare", "--net", *(() if os.geteuid() == 0 else ["--map-root-user"])]


def claude_code(folder, task, calls=()):
    """All that it told the model, after making these tool calls. It may run any command that a skill asks for."""
    program = need(shutil.which("claude"), "Claude Code")
    env = {"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": "none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    argv = [program, "-p", task, "--permission-mode", "default", "--allowedTools", "Skill", "Bash", "Read"]
    return _told(folder, argv, env, calls)


def codex(folder, task):
    program = need(shutil.which("codex"), "Codex")
    provider = f'model_providers.m={{name="m",base_url="{URL}/v1",env_key="KEY",wire_api="responses"}}'
    argv = [program, "exec", "-c", 'model_provider="m"', "-c", provider, task]
    return _told(folder, argv, {"KEY": "none"})


def load_skill(name, arguments=""):
    return {"name": "Skill", "input": {"skill": name, "args": arguments}}


def _told(folder, argv, env, calls=()):
    can_isolate = shutil.which("unshare") and not subprocess.run([*NO_NETWORK, "true"], capture_output=True).returncode
    need(can_isolate, "network namespaces")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        script = {"argv": argv, "env": {**env, "HOME": home, "PATH": os.environ["PATH"]}, "calls": list(calls)}
        runner = [*NO_NETWORK, sys.executable, "-P", Path(scripted_model.__file__)]
        done = subprocess.run(runner, cwd=folder, input=json.dumps(script), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return "\n".join(_texts(json.loads(done.stdout)[-1]))


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
