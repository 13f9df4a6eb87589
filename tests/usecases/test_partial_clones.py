import json
from contextlib import contextmanager

import pytest

from tests.support.command import Wellworn
from tests.support.patterns_to_propose import SKILL, SKILL_TEXT
from tests.support.repos import FORMATS, exporters_repo
from wellworn.errors import WellwornError
from wellworn.model.status import Status
from wellworn.sources.git import Git
from wellworn.sources.history import read_history
from wellworn.sources.settings_file import read_settings
from wellworn.store import patterns
from wellworn.usecases.default_branch.entries import refresh_entries
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.sessions.forget import forget

every_filter = pytest.mark.parametrize("without", ["blob:none", "tree:0"])
NOTES = "".join(f"Note {number}\n" for number in range(20))


@pytest.fixture
def source(tmp_path):
    """Its history has a file that was moved and edited at once, and instructions and a skill that changed."""
    files = {
        "AGENTS.md": "Be brief.\n",
        SKILL: SKILL_TEXT,
        "notes.md": NOTES,
        ".mailmap": "dev-9 <dev-1@example.com>\n",
    }
    repo = exporters_repo(tmp_path / "source", len(FORMATS), files)
    repo.commit("Move the notes", {"notes.md": None, "docs/old.md": NOTES + "More\n", "AGENTS.md": "Be kind.\n"})
    repo.commit("Say more", {SKILL: SKILL_TEXT + "\nMore.\n", "docs/old.md": NOTES})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    return repo


def partial(source, without, *options):
    source.git(
        "clone", "-q", f"--filter={without}", *options, source.path.as_uri(), path := source.path.parent / "part"
    )
    return path


@contextmanager
def offline(source):
    away = source.path.rename(source.path.with_name("away"))
    try:
        yield
    finally:
        away.rename(source.path)


@every_filter
@pytest.mark.parametrize("options", [[], ["--bare"], ["--no-checkout"]])
def test_a_partial_clone_gives_what_a_whole_one_does_in_a_few_fetches(
    source, workspace_at, tmp_path, monkeypatch, without, options
):
    for number in range(15):
        source.git("switch", "-qc", f"v{number}")
        source.commit(f"Add v{number} exporter", source.exporter_files(f"v{number}"), author=f"dev-{number % 3}")
        source.git("switch", "-q", "trunk")
        source.commit("Note", {SKILL: f"{SKILL_TEXT}\n{number}\n"})
        source.git("merge", "-q", "--no-edit", f"v{number}")
    path, whole = partial(source, without, *options), tmp_path / "whole"
    source.git("clone", "-q", *options, ".", whole)
    monkeypatch.setenv("GIT_TRACE2_EVENT", str(trace := tmp_path / "trace"))
    found = detect(workspace_at(path)).patterns
    events = map(json.loads, trace.read_text().splitlines())
    assert sum(event["event"] == "cmd_name" and event["name"] == "upload-pack" for event in events) <= 12
    assert found == detect(workspace_at(whole)).patterns != []

    with offline(source):
        assert detect(workspace_at(path)).patterns == found
        history = read_history(Git.open(path), "HEAD", 100)
    assert history == read_history(Git.open(whole), "HEAD", 100)


@every_filter
def test_offline_detect_says_that_the_clone_is_partial_and_keeps_no_result(source, workspace_at, without):
    workspace = workspace_at(partial(source, without))
    refresh_entries(workspace)
    read_history(workspace.git, "HEAD", 100)
    with offline(source), pytest.raises(WellwornError, match=r"partial clone.*`origin`"):
        detect(workspace)
    assert patterns.load(workspace.store) == []
    assert detect(workspace).patterns == detect(workspace_at(source.path)).patterns


@every_filter
@pytest.mark.parametrize("command", ["detect", "backtest", "audit", "list"])
def test_every_command_that_lacks_a_file_says_why(source, without, command):
    wellworn = Wellworn(partial(source, without, "--no-checkout"))
    with offline(source):
        done = wellworn.run(command)
    assert (done.returncode, "partial clone" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


@every_filter
def test_a_skill_that_cannot_be_fetched_is_not_taken_for_a_deleted_one(source, workspace_at, without):
    workspace = workspace_at(path := partial(source, without))
    plan = propose(workspace, detect(workspace).patterns[0].id, dry_run=True)
    for content, reachable in ((plan.content, True), (plan.content + "\n## Later\n", False)):
        source.commit("Edit the skill", {plan.path: content})
        source.git("-C", path, "fetch", "-q")
        if reachable:
            refresh_entries(workspace)
    with offline(source), pytest.raises(WellwornError, match="partial clone"):
        refresh_entries(workspace)
    assert len(patterns.load(workspace.store, [Status.MERGED])) == 1


@every_filter
def test_settings_that_cannot_be_fetched_are_not_taken_for_the_defaults(source, without):
    source.commit("Set up", {".github/wellworn.yml": "mining:\n  min_cluster: 7\n"})
    git = Git.open(partial(source, without, "--bare"))
    with offline(source), pytest.raises(WellwornError, match="partial clone"):
        read_settings(git)
    assert read_settings(git).mining.min_cluster == 7
    assert git.read("HEAD", "no/such/file") is git.read("no-such-branch", "AGENTS.md") is None


def test_forgetting_works_offline(source, workspace_at):
    workspace = workspace_at(path := partial(source, "tree:0"))
    detect(workspace)
    for name in ("pdf", "svg"):
        source.commit(f"Add {name} exporter", source.exporter_files(name))
    source.git("-C", path, "pull", "-q")
    with offline(source):
        assert forget(workspace, "dev-2", actor=True).cases
