import pytest

from tests.support.patterns_to_propose import exporter_pattern, proved, store_pattern
from tests.support.repos import Repo, exporters_repo
from tests.support.sessions_that_ran import independent, ran
from wellworn.errors import InputError
from wellworn.model.claim import Step
from wellworn.model.status import Status
from wellworn.skills.snapshot import snapshot_of
from wellworn.store import patterns, repositories
from wellworn.usecases.default_branch.copies import keep_snapshot
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.sessions.ingest import store_cases
from wellworn.usecases.transfer.discover import discover, take


@pytest.fixture
def there(tmp_path, workspace_at):
    return workspace_at(Repo(tmp_path / "ledger", {"README.md": ""}).path)


@pytest.fixture
def here(tmp_path, workspace_at):
    here = workspace_at(exporters_repo(tmp_path / "tiles", count=2, files={"tiles/version.py": ""}).path)
    detect(here)
    return here


def test_a_pattern_that_fits_is_found_with_what_is_missing_here(here, there):
    fitting = store_pattern(there, exporter_pattern())
    store_pattern(there, proved("Add a migration", ["db/migrations/<name>.sql", "db/schema.sql"]))
    store_pattern(there, proved("Rotate the certificates", ["app/registry.py", "docs/formats.md", "certs.pem"]))
    store_pattern(there, proved("Add an exporter too", ["app/registry.py", "docs/formats.md"], status=Status.IGNORED))
    (found,) = discover(here).patterns
    assert (found.id, found.repository, found.share, found.similar_cases) == (fitting.id, "ledger", 0.75, 2)
    assert [step.lacks for step in found.steps] == [None, None, None, "CHANGES.md"]


def test_a_repository_that_holds_a_skill_repositorys_entries_lends_nothing(here, there):
    offered = store_pattern(there, exporter_pattern(status=Status.MERGED))
    assert discover(here).patterns != []
    keep_snapshot(there.store, "acme/skills", snapshot_of("trunk", "0" * 40, {}, {}))
    assert discover(here).patterns == []
    with pytest.raises(InputError, match="No other repository"):
        take(here, offered.id)


def test_a_taken_pattern_is_a_candidate_in_this_projects_words(here, there):
    offered = store_pattern(there, proved("Release", ["ledger/version.py", "docs/formats.md"], status=Status.MERGED))
    assert [found.id for found in discover(here).patterns] == [offered.id]
    taken = patterns.get(here.store, take(here, offered.id[:5])[0].id)
    assert (taken.status, taken.witnesses, taken.held[0].path) == (Status.CANDIDATE, (), "tiles/version.py")
    assert discover(here).patterns == []


def test_steps_are_mapped_to_the_other_agents_tools_and_missing_ones_are_named(workspace, there):
    pattern = proved("Release", ["README.md"], agents=("claude-code",))
    make = Step(kind="command", text="make release", key="make release", witnesses=5, of=5)
    tools = ("Read", "Edit", "TodoWrite", "WebFetch", "mcp__tracker__close", "mcp__chat__post")
    store_pattern(workspace, pattern.but(steps=(*pattern.steps, make), tools=tools))
    codex = ran("make", agent="codex", tools=("shell", "apply_patch", "tracker__close"))
    store_cases(there, independent([codex, codex.but(tools=("shell",)), ran(agent="reader", tools=("read_file",))]))

    discovery = discover(workspace, "Codex")
    assert discovery.agents[0].model_dump() == {
        "agent": "codex",
        "cases": 2,
        "tools": {"shell": 2, "apply_patch": 1, "tracker__close": 1},
    }
    (found,) = discovery.patterns
    assert [step.tool for step in found.steps] == ["apply_patch", "shell"]
    assert found.tools == {"Read": "shell", "Edit": "apply_patch", "mcp__tracker__close": "tracker__close"}
    assert found.missing_tools == ("WebFetch", "mcp__chat__post")
    assert "a tool to run commands" in discover(workspace, "reader").patterns[0].missing_tools


def test_an_unknown_agent_is_refused_with_those_that_are_known(workspace):
    store_cases(workspace, [ran(agent="codex")])
    with pytest.raises(InputError, match="Those seen: codex"):
        discover(workspace, "cursor")


def test_an_apps_repositories_are_not_the_users(here, there):
    offered = store_pattern(there, exporter_pattern())
    repositories.change(there.store.database, there.store.repository, key="github:7")
    assert discover(here).patterns == []
    with pytest.raises(InputError, match="No other repository"):
        take(here, offered.id)
