"""The real Claude Code, Codex and Gemini CLI, with no account and no network.

The model's requests show what they tell it. Each runs in the test's own home, with little else of its environment.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import scripted_model
from tests.support.needs import need

URL = f"http://127.0.0.1:{scripted_model.PORT}"
NO_NETWORK = ["unshare", "--net", *(() if os.geteuid() == 0 else ["--map-root-user"])]
INHERITED = ("HOME", "PATH", "PYTHONPATH", "WELLWORN_DATABASE_URL")


def claude_code(folder, task, calls=()):
    """The text of each request, with these tool calls made in between. It may run any command."""
    program = need(shutil.which("claude"), "Claude Code")
    env = {"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": "none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    argv = [program, "-p", task, "--permission-mode", "default", "--allowedTools", "Skill", "Bash", "Read", "Write"]
    return _told(folder, argv, env, calls)


def codex(folder, task, calls=()):
    program = need(shutil.which("codex"), "Codex")
    provider = f'model_providers.m={{name="m",base_url="{URL}/v1",env_key="KEY",wire_api="responses"}}'
    argv = [program, "exec", "--sandbox", "workspace-write", "-c", 'model_provider="m"', "-c", provider, task]
    return _told(folder, argv, {"KEY": "none"}, calls)


def gemini_cli(folder, task, calls=()):
    program = need(shutil.which("gemini"), "Gemini CLI")
    env = {"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": "none", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    return _told(folder, [program, "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", task], env, calls)


def load_skill(name, arguments=""):
    return {"name": "Skill", "input": {"skill": name, "args": arguments}}


def shell_call(client, line):
    tools = {
        claude_code: ("Bash", "command"),
        codex: ("exec_command", "cmd"),
        gemini_cli: ("run_shell_command", "command"),
    }
    name, argument = tools[client]
    return {"name": name, "input": {argument: line}}


def trust_codex_hooks(folder):
    """Writes what `/hooks` does when a person has reviewed them. Returns them as Codex lists them."""
    start = {"id": 0, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}
    asked = [start, {"method": "initialized"}, {"id": 1, "method": "hooks/list", "params": {"cwds": [str(folder)]}}]
    argv = [*_no_network(), need(shutil.which("codex"), "Codex"), "app-server"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(*map(json.dumps, asked), sep="\n", file=server.stdin, flush=True)
        [listed] = next(one for one in map(json.loads, server.stdout) if one.get("id") == 1)["result"]["data"]
    assert (listed["warnings"], listed["errors"]) == ([], [])
    with (Path.home() / ".codex/config.toml").open("a") as settings:
        for hook in listed["hooks"]:
            settings.write(f'\n[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{hook["currentHash"]}"\n')
    return listed["hooks"]


def claude_command(folder, *args):
    argv = [*_no_network(), need(shutil.which("claude"), "Claude Code"), *map(str, args)]
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def _no_network():
    can_isolate = shutil.which("unshare") and not subprocess.run([*NO_NETWORK, "true"], capture_output=True).returncode
    need(can_isolate, "network namespaces")
    return NO_NETWORK


def _told(folder, argv, env, calls):
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    script = {"argv": argv, "env": env | inherited, "calls": list(calls)}
    runner = [*_no_network(), sys.executable, "-P", Path(scripted_model.__file__)]
    done = subprocess.run(runner, cwd=folder, input=json.dumps(script), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return ["\n".join(_texts(request)) for request in json.loads(done.stdout)]


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
