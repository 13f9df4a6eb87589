"""The real command, with git pushing over HTTP."""

import pytest

from tests.support.command import Wellworn
from tests.support.github import READ, TOKEN, Access, FakeGitHub
from tests.support.github_serving import on_loopback
from tests.support.patterns_to_propose import exporter_pattern, store_pattern


def test_a_pattern_goes_to_a_draft_is_rejected_and_comes_back(project, workspace_at, tmp_path, monkeypatch):
    with on_loopback(FakeGitHub(tmp_path / "github")) as github:
        hosted = github.add_repository("acme/app", project.path)
        project.git("remote", "add", "origin", f"{hosted.url}.git")
        pattern, wellworn = store_pattern(workspace_at(project.path), exporter_pattern()), Wellworn(project.path)

        github.tokens["read-only"] = Access("dev-0", READ)
        monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "read-only")
        assert "no write access" in wellworn.refusal("propose", pattern.id)

        monkeypatch.setenv("GH_ENTERPRISE_TOKEN", TOKEN)
        assert wellworn.json("propose", pattern.id[:4])["url"] == f"{hosted.url}/pull/1"
        hosted.close(1)
        assert "#1 is rejected" in wellworn.text("sync")
        assert wellworn.json("restore", pattern.id)["status"] == "detected"


@pytest.mark.parametrize("rule", ["alias", "mirror"])
def test_a_remote_that_git_rewrites_can_propose(project, workspace_at, tmp_path, monkeypatch, rule):
    with on_loopback(FakeGitHub(tmp_path / "github")) as github:
        hosted, mirror = github.add_repository("acme/app", project.path), tmp_path / "mirror/acme/app"
        project.git("clone", "-q", "--bare", ".", mirror)
        hosted.push("trunk", {"NOTES.md": "The mirror lacks this.\n"})
        start, base = ("gh:", github.site) if rule == "alias" else (f"{github.site}/", mirror.parents[1])
        project.git("remote", "add", "origin", f"{start}acme/app")
        project.git("config", f"url.{base}/.insteadOf", start)
        monkeypatch.setenv("GH_ENTERPRISE_TOKEN", TOKEN)
        pattern = store_pattern(workspace_at(project.path), exporter_pattern())
        assert Wellworn(project.path).json("propose", pattern.id)["url"] == f"{hosted.url}/pull/1"
        assert project.git("-C", mirror, "branch", "--format=%(refname:short)") == "trunk"


@pytest.mark.parametrize("arguments", [(), ("3f9a1c2e", "--due")])
def test_propose_needs_an_id_or_due_but_not_both(project, arguments):
    assert "either a pattern's ID" in Wellworn(project.path).refusal("propose", *arguments)
