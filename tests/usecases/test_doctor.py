import json
import os

import httpx
import pytest

from tests.support.command import Wellworn
from tests.support.github import TOKEN, FakeGitHub
from tests.support.github_serving import under_respx
from tests.support.repos import Repo, exporters_repo
from wellworn.usecases.doctor import examine
from wellworn.usecases.embed import embed

SKILL = "---\nname: release\ndescription: Use when making a release.\n---\n"


def findings(path):
    return {finding.check: finding for finding in examine(path)}


@pytest.fixture
def github(repo, tmp_path, monkeypatch):
    fake = FakeGitHub(tmp_path)
    fake.add_repository("acme/project", repo.path)
    repo.git("remote", "add", "origin", f"{fake.site}/acme/project.git")
    monkeypatch.setenv("WELLWORN_GITHUB_URL", fake.url)
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    with under_respx(fake):
        yield fake


def test_a_sound_setup_passes_every_check(repo, request, database_url, workspace):
    embed(workspace, ["Fetches the model on a new machine"], keep=False)
    repo.commit("Add a skill", {"skills/release/SKILL.md": SKILL, ".github/wellworn.yml": "mining:\n  min_cluster: 7"})
    request.getfixturevalue("github")
    found = findings(repo.path)
    assert list(found) == ["git", "repository", "history", "settings", "store", "model", "token", "skills", "hooks"]
    assert {finding.state for finding in found.values()} == {"ok"}
    assert "mining.min_cluster" in found["settings"].detail
    assert found["history"].detail == "2 changes"


def test_outside_a_repository_the_machine_is_still_checked_and_the_command_fails(tmp_path):
    done = Wellworn(tmp_path).run("doctor", "--json")
    states = {finding["check"]: finding["state"] for finding in json.loads(done.stdout)}
    assert done.returncode == 1
    assert (states["repository"], states["store"], "skills" in states) == ("fault", "ok", False)


def test_a_warning_is_printed_with_its_advice_and_does_not_fail_the_command(tmp_path):
    source = exporters_repo(tmp_path / "source", 2)
    source.git("clone", "-q", "--depth=1", source.path.as_uri(), tmp_path / "shallow")
    assert "git fetch --unshallow" in Wellworn(tmp_path / "shallow").text("doctor")


def test_a_repository_without_commits_is_a_fault(tmp_path):
    assert findings(Repo(tmp_path / "empty").path)["history"].state == "fault"


def test_a_missing_or_old_git_is_a_fault(repo, only_git_on_the_path):
    only_git_on_the_path.unlink()
    assert "not installed" in findings(repo.path)["git"].detail
    only_git_on_the_path.write_text("#!/bin/sh\necho git version 2.9.5\n")
    only_git_on_the_path.chmod(0o755)
    assert findings(repo.path)["git"].advice == "Install git 2.31 or newer."


def test_every_fault_is_reported_in_one_run(repo, tmp_path, monkeypatch):
    repo.write({".github/wellworn.yml": "mining:\n  min_clutser: 7\n"})
    (tmp_path / "store.db").write_text("This is no database. " * 100)
    monkeypatch.setenv("WELLWORN_DATABASE_URL", f"sqlite:///{tmp_path}/store.db")
    monkeypatch.setenv("WELLWORN_MODEL", str(tmp_path))
    faults = {check: finding.detail for check, finding in findings(repo.path).items() if finding.state == "fault"}
    assert list(faults) == ["settings", "store", "model"]
    assert "Did you mean `mining.min_cluster`" in faults["settings"]


def test_a_model_that_is_not_here_yet_is_not_downloaded(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
    assert findings(repo.path)["model"].state == "warning"
    assert not (tmp_path / "cache").exists()


def test_a_missing_token_is_a_warning(repo, github, only_git_on_the_path):
    del os.environ["GITHUB_TOKEN"]
    token = findings(repo.path)["token"]
    assert (token.state, "gh auth login" in token.detail) == ("warning", True)


def test_a_refused_token_is_a_fault_and_is_not_shown(repo, github, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "expired-token")
    token = findings(repo.path)["token"]
    assert token.state == "fault"
    assert "expired-token" not in token.model_dump_json()


def test_an_unreachable_github_is_a_warning(repo, github):
    github.fail("GET", "/repos/.*", httpx.ConnectError("no route"))
    assert findings(repo.path)["token"].state == "warning"


def test_a_skill_that_agents_would_not_load_is_named(repo):
    repo.commit("Add a skill", {"skills/deploy/SKILL.md": SKILL})
    skills = findings(repo.path)["skills"]
    assert skills.state == "warning"
    assert skills.detail.startswith("skills/deploy/SKILL.md: its name 'release' differs")
