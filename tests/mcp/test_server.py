"""The real servers, driven by the SDK's client and by the MCP Inspector."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx
import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError

from tests.support.app import START, InProcess, Server, app_environment
from tests.support.app_github import FakeAppGitHub
from tests.support.checked_project import CHANGESET, PROTO, TWINS, checked_project
from tests.support.command import Wellworn
from tests.support.github_serving import on_loopback
from tests.support.needs import need
from tests.support.recallable import EXPORTER, SKILL, TASK, exporter_run, merge, pattern_of, skill_with, stored
from tests.support.repos import FORMATS, Repo
from wellworn.mcp.server import tool_list
from wellworn.store import cases, deliveries, patterns
from wellworn.store.database import Database
from wellworn.text.tokens import count_tokens
from wellworn.usecases.app.tokens import authenticate, create_token, revoke_token, workspace_for
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.propose import propose

TOOLS = ["recall", "procedure", "feedback", "observe", "teach", "related", "status", "check"]
FILES = START | {"app/exporters/base.py": ""}


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return [tool.name for tool in self.portal.call(self.client.list_tools).tools]

    def call(self, tool, *, fails=False, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error == fails, result.content[0].text
        return result.content[0].text


@contextmanager
def connected(server, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, **options)) as client:
        yield Agent(portal, client)


def over_stdio(path):
    command, *arguments = Wellworn(path).argv
    return StdioServerParameters(command=command, args=[*arguments, "mcp"], env=dict(os.environ))


def over_http(server, token):
    client = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=120)
    return streamable_http_client(f"{server.url}/mcp", http_client=client)


def learn_and_use(agent, detect_and_merge):
    """Returns the pattern's id."""
    assert agent.tools() == TOOLS
    runs = [exporter_run(name, f"session-{name}") for name in FORMATS[:5]]
    assert agent.call("observe", cases=runs[:1]) == "Recorded 1, of which 1 succeeded."
    assert agent.call("observe", cases=runs[1:]) == "Recorded 4, of which 4 succeeded."
    assert agent.call("recall", task=TASK.format("pdf")).startswith("No pattern fits")

    detect_and_merge()
    pack = agent.call("recall", task=TASK.format("pdf"))
    (pattern_id,) = re.findall(r"<!-- wellworn v1 (\w+)", pack)
    assert "follow, confidence 0.99, no feedback yet" in pack
    steps = agent.call("procedure", id=pattern_id, values={"name": "pdf"})
    assert "`app/exporters/pdf.py`" in steps
    assert "`make catalogue`" in steps

    agent.call("feedback", id=pattern_id, success=False, note="The catalogue was stale")
    assert "confidence 0.84, succeeded 0 of 1" in agent.call("recall", task=TASK.format("pdf"), search=True)
    assert f"v1 {pattern_id} -->" in agent.call("related", entity="app/registry.py")
    assert f"{pattern_id} merged" in agent.call("status", since="2020-01-01")
    return pattern_id


def inspector(*arguments):
    program = need(shutil.which("mcp-inspector"), "the MCP Inspector")
    done = subprocess.run([program, "--cli", *arguments], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def inspect(*target):
    assert [tool["name"] for tool in inspector(*target, "--method", "tools/list")["tools"]] == TOOLS
    call = ("--method", "tools/call", "--tool-name", "recall", "--tool-arg", "task=Add a PDF exporter")
    assert "app/exporters/<name>.py" in inspector(*target, *call)["content"][0]["text"]


def test_over_stdio_five_runs_become_a_pattern_whose_confidence_moves(tmp_path, workspace_at):
    repo = Repo(tmp_path / "project", FILES)
    workspace = workspace_at(repo.path)

    def detect_and_merge():
        (pattern,) = detect(workspace).patterns
        proposal = propose(workspace, pattern.id, dry_run=True)
        repo.commit(proposal.title, {proposal.path: proposal.content})

    with connected(over_stdio(repo.path)) as agent:
        pattern_id = learn_and_use(agent, detect_and_merge)
        agent.call("observe", cases=[exporter_run("pdf")])
    newest = cases.load(workspace.store, history=False)[-1]
    assert (newest.shown, newest.session) == ((pattern_id,), deliveries.load(workspace.store)[0].session)


def test_over_stdio_a_merge_made_since_the_server_started_is_seen(repo):
    with connected(over_stdio(repo.path)) as agent:
        assert "Patterns: none yet" in agent.call("status")
        merge(repo, pattern_of(*EXPORTER).markdown)
        assert "Patterns: 1 merged" in agent.call("status")


def test_over_stdio_check_reads_the_working_tree_or_the_paths_given(tmp_path):
    project = checked_project(tmp_path / "project")
    project.write({"api/memo.proto": "1\n"})
    with connected(over_stdio(project.path)) as agent:
        said = agent.call("check")
        assert ("`make proto`" in said, "Wellworn-Skip" in said) == (True, False)
        assert "db/b.sql is new, but db/b.yml is missing" in agent.call("check", files=[f"{project.path}/db/b.sql"])
        assert "Nothing is missing" in agent.call("check", files=["./api/memo.proto", "gen\\memo.go"])
        assert "from the top of the repository" in agent.call("check", files=["../a"], fails=True)


def test_a_bad_call_is_told_how_to_mend_it_and_the_server_lives_on(repo):
    bad_calls = [
        ("recall", {"tsak": "x"}, "Did you mean `task`?"),
        ("recall", {"files": "a.py"}, "`files` should be a valid list"),
        ("recall", {"scopes": ["world"]}, "`scopes.0` should be 'global', 'team', 'repository' or 'agent'"),
        ("feedback", {"id": "abcd"}, "`success` is required. The arguments are: id, success, note?, session?."),
        ("feedback", {"id": "abcd", "success": True}, "There is no pattern 'abcd'"),
        ("feedback", {"id": "abcd", "success": True, "session": "a\0"}, "one line"),
        ("observe", {"cases": [{"task": "x"}]}, 'Case 1: a case needs "success"'),
        ("teach", {"title": "x", "steps": ["do it"]}, "run: COMMAND"),
        ("teach", {"title": "x", "steps": ["run: x"], "approved_by": "me"}, "no argument `approved_by`"),
        ("related", {"entity": ""}, "Name a file"),
        ("status", {"since": "lately"}, "such as 7d"),
    ]
    with connected(over_stdio(repo.path), mode="legacy") as agent:
        for tool, arguments, advice in bad_calls:
            assert advice in agent.call(tool, fails=True, **arguments)
        with pytest.raises(MCPError, match="The tools are: recall"):
            agent.call("approve")
        assert "is a candidate" in agent.call("teach", title="Deploy", steps=["run: make deploy"], when=None)
        assert "Patterns: 1 candidate" in agent.call("status")


def test_stdout_holds_only_protocol_also_outside_a_repository_and_after_junk(tmp_path):
    client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": client},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "status"}},
    ]
    lines = [json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*Wellworn(tmp_path).argv, "mcp"], **pipes) as server:
        server.stdin.writelines([*lines[:2], "not json\n", lines[2]])
        server.stdin.flush()
        answer = next(message for message in map(json.loads, server.stdout) if message.get("id") == 2)
        assert server.communicate()[0] == ""
    assert "not a usable git repository" in answer["result"]["content"][0]["text"]
    assert server.returncode == 0


def test_the_tool_list_stays_cheap():
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tool_list()]
    assert count_tokens(json.dumps(listed, separators=(",", ":"))) < 1200


def test_the_inspector_lists_and_calls_the_tools_over_stdio(repo, tmp_path):
    merge(repo, pattern_of(*EXPORTER).markdown)
    server = {"command": sys.executable, "args": over_stdio(repo.path).args, "env": dict(os.environ)}
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"wellworn": server}}))
    inspect("--config", str(tmp_path / "mcp.json"), "--server", "wellworn")


class Hosted:
    """The App's server, installed on two repositories, with a token for each. Its jobs are done in this process."""

    def __init__(self, github, database, folder):
        self.github, self.database = github, database
        self.app, source = InProcess(github, database, folder / "clones"), Repo(folder / "source", FILES).path
        self.repositories = [github.add_repository(name, source) for name in ("acme/shop", "acme/billing")]
        self.app.deliver(github.install(*self.repositories))
        self.tokens = [create_token(database, name, "dev-1") for name in ("acme/shop", "acme/billing")]
        self.server = Server(app_environment(github.url), folder / "log", "--no-worker")

    def agent(self, number, **options):
        return connected(over_http(self.server, self.tokens[number].token), **options)

    def workspace(self, number):
        return workspace_for(self.database, authenticate(self.database, self.tokens[number].token))


@pytest.fixture
def hosted(tmp_path):
    database = Database()
    with on_loopback(FakeAppGitHub(tmp_path / "github")) as github:
        hosted = Hosted(github, database, tmp_path)
        with hosted.server:
            yield hosted
    database.close()


def test_over_http_a_merge_made_since_the_server_started_is_seen_once_the_app_hears_of_it(hosted):
    shop = hosted.repositories[0]
    with hosted.agent(0) as agent:
        assert "Patterns: none yet" in agent.call("status")
        shop.push("trunk", {SKILL: skill_with(pattern_of(*EXPORTER).markdown)})
        hosted.app.deliver(hosted.github.event(shop, "push"))
        assert "Patterns: 1 merged" in agent.call("status")


def test_over_http_check_needs_no_clone(hosted):
    shop, diff = hosted.repositories[0], "--- a/api/memo.proto\n+++ b/api/memo.proto\n"
    shop.push("trunk", {SKILL: skill_with(*(one.markdown for one in (PROTO, CHANGESET, TWINS)))})
    hosted.app.deliver(hosted.github.event(shop, "push"))
    with hosted.agent(0) as agent, hosted.agent(1) as other:
        assert "Give `files`" in agent.call("check", fails=True)
        assert agent.call("check", diff=diff).startswith("warning: api/memo.proto changed")
        assert agent.call("check", files=["src/a.js"], added=["db/b.sql"], title="fix: x").endswith("2 warnings.")
        assert "Nothing was checked" in other.call("check", diff=diff)


def test_over_http_the_same_happens_and_a_token_reaches_nothing_of_another_repository(hosted):
    shop = hosted.repositories[0]

    def detect_and_merge():
        hosted.app.deliver(hosted.github.event(shop, "push"))
        (pull,) = hosted.github.proposals(shop)
        pull.draft = False
        shop.merge(pull.number)
        hosted.app.deliver(hosted.github.event(shop, "push"))

    with hosted.agent(0) as agent:
        pattern_id = learn_and_use(agent, detect_and_merge)
    assert {case.actor for case in cases.load(hosted.workspace(0).store) if case.origin == "session"} == {"dev-1"}

    def all_of_the_shop():
        store = hosted.workspace(0).store
        return cases.load(store), patterns.load(store), deliveries.load(store), deliveries.load_outcomes(store)

    before = all_of_the_shop()
    with hosted.agent(1, mode="legacy") as other:
        for scopes in ([], ["team", "global"]):
            assert "No pattern fits" in other.call("recall", task=TASK.format("pdf"), scopes=scopes, unreviewed=True)
        assert "There is no pattern" in other.call("procedure", id=pattern_id, fails=True)
        assert "There is no pattern" in other.call("feedback", id=pattern_id, success=True, fails=True)
        assert "No case has" in other.call("related", entity="make catalogue")
        assert "Changes: none" in other.call("status", since="2020-01-01")
        other.call("observe", cases=[exporter_run("csv", "session-csv") | {"success": False}])
        other.call("teach", title=EXPORTER[0], steps=EXPORTER[1:])
    assert all_of_the_shop() == before

    def status_with(token, **headers):
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        accept = {"Accept": "application/json, text/event-stream"}
        return httpx.post(f"{hosted.server.url}/mcp", json=message, headers=headers | accept).status_code

    token = hosted.tokens[1]
    assert [status_with(None), status_with("wellworn_0"), status_with(token.token)] == [401, 401, 200]
    assert status_with(token.token, Origin="https://example.com") == 403
    revoke_token(hosted.database, token.id)
    assert status_with(token.token) == 401


def test_the_inspector_lists_and_calls_the_tools_over_http(hosted):
    stored(hosted.workspace(0), *EXPORTER)
    inspect(
        f"{hosted.server.url}/mcp", "--transport", "http", "--header", f"Authorization: Bearer {hosted.tokens[0].token}"
    )
