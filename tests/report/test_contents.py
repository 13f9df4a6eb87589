"""What the report says of real repositories, and of their pull requests on a fake GitHub."""

import html
import re

import pytest

from tests.support.command import Wellworn
from tests.support.github import TOKEN, FakeGitHub
from tests.support.github_serving import on_loopback
from tests.support.repos import FORMATS, Repo, exporters_repo
from wellworn.usecases.patterns.backtest import backtest
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.report import report


def words(markup):
    return " ".join(html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", markup)).split())


def part(page, name):
    return re.search(rf'(?s)<section id="{name}".*?</section>', page)[0]


def commit_links(page):
    return set(re.findall(r'<a class="hash" href="([^"]*/commit/[^"]*)"', page))


@pytest.fixture
def project(tmp_path):
    return exporters_repo(tmp_path / "project")


@pytest.fixture
def page_of(workspace_at, tmp_path):
    return lambda path: report(workspace_at(path), tmp_path / "report.html").path.read_text(encoding="utf-8")


def test_a_pattern_leads_with_the_very_text_and_file_that_propose_would_write(project, page_of, workspace_at):
    page = page_of(project.path)
    pattern, file, text = re.search(r'(?s)id="pattern-(\w+)".*?<figcaption>(.*?)<pre>(.*?)</pre>', page).groups()
    proposal, entry = propose(workspace_at(project.path), pattern, dry_run=True), re.sub(r"<[^>]*>", "", text)
    assert words(file) == f"This text would be added to a new skill, {proposal.path}"
    assert html.unescape(entry).startswith("<!-- wellworn v1")
    assert proposal.content.rstrip().endswith(html.unescape(entry).rstrip())


@pytest.mark.parametrize(
    ("remote", "site"),
    [
        ("git@github.com:acme/app.git", "https://github.com"),
        ("ssh://git@git.acme.test:2222/acme/app.git", "https://git.acme.test"),
        ("https://dev:s3cret@git.acme.test:8443/acme/app.git", "https://git.acme.test:8443"),
        ("/srv/acme/app.git", None),
    ],
)
def test_steps_lead_to_their_commits_on_the_remotes_own_host(project, page_of, remote, site):
    project.git("remote", "add", "origin", remote)
    page, commits = page_of(project.path), project.git("rev-list", "-6", "HEAD").split()
    assert commit_links(page) == {f"{site}/acme/app/commit/{commit}" for commit in commits if site}
    assert all(f">{commit[:7]}<" in page for commit in commits)
    assert "s3cret" not in page


def test_the_report_follows_a_pull_request_from_rejection_to_merge(project, page_of, tmp_path, monkeypatch):
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", TOKEN)
    with on_loopback(FakeGitHub(tmp_path / "github")) as github:
        hosted, wellworn = github.add_repository("acme/app", project.path), Wellworn(project.path)
        project.git("remote", "add", "origin", f"{hosted.url}.git")
        pattern = wellworn.json("detect")[0]["id"]
        path = wellworn.json("propose", pattern)["path"]
        page = page_of(project.path)
        assert "It is waiting for your review." in words(page)
        assert f'href="{hosted.url}/pull/1"' in part(page, "next")
        assert f"{hosted.url}/commit/{project.git('rev-parse', 'HEAD')}" in commit_links(page)

        hosted.close(1, by="dev-2")
        wellworn.text("sync")
        page = page_of(project.path)
        assert re.search(r"#1 Add an exporter Rejected on \d+ \w+ \d+ by dev-2", words(part(page, "proposals")))
        assert f"wellworn restore {pattern}" in words(page)

        wellworn.text("restore", pattern)
        hosted.merge(merged := int(wellworn.json("propose", pattern)["url"].rpartition("/")[2]))
        wellworn.text("sync")
        page = page_of(project.path)
    assert f"#{merged} Add an exporter Merged on" in words(part(page, "proposals"))
    assert f'href="{hosted.url}/pull/{merged}"' in part(page, "proposals")
    assert f"This text is in {path}" in words(part(page, "merged"))
    assert "wellworn check" in part(page, "next")


def test_a_second_report_takes_in_new_commits(tmp_path, page_of):
    project = exporters_repo(tmp_path / "project", 2)
    assert "No patterns found yet." in page_of(project.path)
    for number, name in enumerate(FORMATS[2:6]):
        newest = project.commit(f"Add {name} exporter", project.exporter_files(name), author=f"dev-{number}")
    said = words(page_of(project.path))
    assert "Found 1 pattern. It is ready to propose." in said
    assert f"Learned from 6 changes up to commit {newest[:7]}" in said


def test_a_backtest_is_told_of_only_until_there_are_new_commits(tmp_path, page_of, workspace_at):
    project = exporters_repo(tmp_path / "project", 10)
    backtest(workspace_at(project.path))
    assert "of the last 2. A recipe applied to 2. Those changes touched 100%" in words(page_of(project.path))
    project.commit("Add rtf exporter", project.exporter_files("rtf"))
    assert "A recipe applied" not in page_of(project.path)


def test_the_report_keeps_to_the_options_of_the_last_detect_and_says_so(project, page_of):
    Wellworn(project.path).text("detect", "--max-changes", 2)
    said = words(page_of(project.path))
    assert "Learned from 2 changes" in said
    assert "your last wellworn detect --max-changes 2." in said


def test_a_shallow_clone_is_named_with_its_cure(project, page_of, tmp_path):
    project.git("clone", "-q", "--depth=2", project.path.as_uri(), tmp_path / "shallow")
    page = page_of(tmp_path / "shallow")
    assert "This clone is shallow" in page
    assert "git fetch --unshallow" in part(page, "next")


def test_a_pattern_that_a_guide_gives_is_not_recommended(project, page_of):
    guide = (
        "# Adding an exporter\n\nCreate `app/exporters/<name>.py`, then edit `app/registry.py` and `docs/formats.md`.\n"
    )
    project.commit("Write a guide", {"CONTRIBUTING.md": guide})
    page = page_of(project.path)
    assert "already said in CONTRIBUTING.md" in part(page, "written")
    assert "wellworn propose " not in page


@pytest.mark.parametrize(("files", "why"), [(None, "there is none to read"), ({"a": ""}, "a history this short")])
def test_a_repository_with_nothing_to_learn_gets_a_page_that_says_why(tmp_path, files, why):
    result = Wellworn(Repo(tmp_path / "new", files).path).json("report", "--output", tmp_path / "out.html")
    assert (result["patterns"], result["cases"]) == (0, 0)
    assert why in words(part((tmp_path / "out.html").read_text(encoding="utf-8"), "why"))
