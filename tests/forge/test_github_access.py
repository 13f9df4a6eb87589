import os

import httpx
import pytest
import respx

from tests.support.github import TOKEN
from tests.support.github_state import Refusal, invalid
from wellworn.errors import InputError
from wellworn.forge import remote
from wellworn.forge.api import Api
from wellworn.forge.errors import AccessError, RateLimitError, UnavailableError
from wellworn.forge.git_data import GitDataBranches
from wellworn.forge.remote import api_url, find_token, parse_remote, user_forge
from wellworn.forge.repository import GitHubRepository
from wellworn.forge.worktree import WorktreeBranches
from wellworn.model.settings.proposals import ProposalSettings
from wellworn.sources.git import Git

REPOSITORY = "/repos/acme/app"
SITE, URL = "https://github.test/", "https://github.test/acme/app"


@pytest.fixture
def hosted(github, project):
    return github.add_repository("acme/app", project.path)


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://github.com/acme/app", "https://github.com"),
        ("https://x:secret@GitHub.com/acme/app.git/", "https://github.com"),
        ("git@github.com:acme/app.git", "https://github.com"),
        ("ssh://git@ssh.github.com:443/acme/app.git", "https://github.com"),
        ("https://x:secret@git.acme.test:8443/acme/app.git", "https://git.acme.test:8443"),
        ("ssh://git@git.acme.test:2222/acme/app", "https://git.acme.test"),
        ("/srv/git/acme/app.git", None),
    ],
)
def test_every_spelling_of_a_remote_gives_its_name_and_site(url, site):
    found = parse_remote(url)
    assert (found.name, found.site) == ("acme/app", site)


def test_the_api_is_found_for_each_kind_of_github(github):
    urls = [api_url(parse_remote(f"git@{host}:acme/app")) for host in ("github.com", "acme.ghe.com", "github.test")]
    assert urls == ["https://api.github.com", "https://api.acme.ghe.com", github.url]


@respx.mock
def test_no_token_goes_to_a_host_that_is_not_github(monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    probe = respx.get("https://other.test/api/v3/meta").respond(404)
    with pytest.raises(InputError, match="does not answer as GitHub"):
        api_url(parse_remote("https://other.test/acme/app"))
    assert "authorization" not in probe.calls.last.request.headers


def test_the_token_comes_from_either_variable_or_gh(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="no GitHub token"):
        find_token("github.com")
    (tmp_path / "gh").write_text('#!/bin/sh\necho "for$3"\n')
    (tmp_path / "gh").chmod(0o755)
    assert find_token("git.acme.test") == "for--hostname=git.acme.test"
    for name in ("GH_TOKEN", "GITHUB_TOKEN"):
        monkeypatch.setenv(name, f"{name}{os.linesep}")
        assert find_token("github.com") == name


def test_a_host_that_only_says_it_is_github_never_gets_the_token_for_github_com(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("GITHUB_TOKEN", "public")
    with pytest.raises(InputError, match="Set GH_ENTERPRISE_TOKEN"):
        find_token("git.acme.test")
    monkeypatch.setenv("WELLWORN_GITHUB_URL", "https://git.acme.test/api/v3")
    assert find_token("git.acme.test") == "public"
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "enterprise")
    assert find_token("git.acme.test") == "enterprise"
    monkeypatch.setenv("WELLWORN_GITHUB_URL", "https://api.github.com/")
    assert find_token("an-ssh-alias") == "public"


@pytest.mark.parametrize(("host", "is_given"), [("github.test", True), ("mirror.test", False)])
def test_git_is_given_the_token_only_for_the_host_whose_api_it_is_for(github, project, monkeypatch, host, is_given):
    monkeypatch.setenv("WELLWORN_GITHUB_URL", github.url)
    project.git("remote", "add", "origin", f"https://{host}/acme/app")
    variables = user_forge(Git(project.path), ProposalSettings()).branches.git.env
    assert any("Authorization" in value for value in variables.values()) == is_given


@pytest.mark.parametrize(
    ("written", "rules", "writer"),
    [
        ("gh:acme/app", {"https://github.test/.insteadOf": "gh:"}, WorktreeBranches),
        ("work:app", {"git@github.test:acme/.insteadOf": "work:"}, WorktreeBranches),
        ("https://git.test/acme/app", {"https://github.test/.insteadOf": "https://git.test/"}, WorktreeBranches),
        (URL, {"git@github.test:.insteadOf": SITE}, WorktreeBranches),
        (URL, {"https://mirror.test/.insteadOf": SITE, "git@github.test:.pushInsteadOf": SITE}, WorktreeBranches),
        (URL, {"git@work:.insteadOf": SITE}, WorktreeBranches),
        (URL, {"git@mirror.test:.insteadOf": SITE}, GitDataBranches),
        (URL, {"https://mirror.test/cache/.insteadOf": SITE}, GitDataBranches),
        (URL, {"/srv/mirror/.insteadOf": SITE}, GitDataBranches),
    ],
)
def test_a_rewritten_remote_leads_to_github_and_nothing_is_pushed_to_a_mirror(
    github, project, tmp_path, monkeypatch, written, rules, writer
):
    (ssh := tmp_path / "bin/ssh").parent.mkdir()
    ssh.write_text('#!/bin/sh\n[ "$3" = work ] && echo "hostname github.test" || echo "hostname $3"\n')
    ssh.chmod(0o755)
    monkeypatch.setenv("PATH", f"{ssh.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(remote, "_answers_as_github", lambda api: api == github.url)
    project.git("remote", "add", "origin", written)
    for key, start in rules.items():
        project.git("config", f"url.{key}", start)
    forge = user_forge(Git(project.path), ProposalSettings())
    assert (forge.github.api.url, forge.github.name, type(forge.branches)) == (github.url, "acme/app", writer)
    assert "mirror" not in str(getattr(forge.branches, "local", forge.branches).git.env)


def test_an_alias_gives_the_repositorys_page_with_no_network(project):
    project.git("remote", "add", "origin", "gh:acme/app")
    project.git("config", "url.git@github.com:.insteadOf", "gh:")
    assert remote.web_url(Git(project.path)) == "https://github.com/acme/app"


def test_a_patient_client_waits_as_long_as_it_is_told_and_repeats_a_read(github, hosted):
    waits = []
    github.rate_limit("GET", REPOSITORY, 7)
    github.fail("GET", REPOSITORY, 503)
    assert Api(TOKEN, github.url, patient=True, sleep=waits.append).request("GET", REPOSITORY)["id"] == hosted.id
    assert waits == [7, 2]


@pytest.mark.parametrize(
    ("outcome", "error"),
    [
        (Refusal(403, "API rate limit exceeded", headers={"retry-after": "3000"}), RateLimitError),
        (Refusal(403, "You have exceeded a secondary rate limit"), RateLimitError),
        (invalid("was submitted too quickly"), RateLimitError),
        (Refusal(401, "Bad credentials"), AccessError),
        (httpx.ConnectError("down"), UnavailableError),
    ],
)
def test_each_failure_has_its_own_error(github, outcome, error):
    github.fail("GET", REPOSITORY, outcome)
    with pytest.raises(error):
        Api(TOKEN, github.url).request("GET", REPOSITORY)


def test_only_a_proposals_branch_can_be_written_and_deleting_it_twice_is_no_error(github, hosted):
    branches = GitDataBranches(GitHubRepository(Api(TOKEN, github.url), "acme/app"))
    sha = hosted.push("bot/learned-pattern/a#b-0badc0de", {"x": "y"})
    with pytest.raises(ValueError, match="trunk"):
        branches.point("trunk", sha, was=hosted.branches()["trunk"])
    for _ in range(2):
        branches.point("bot/learned-pattern/a#b-0badc0de", None, was=sha)
    assert list(hosted.branches()) == ["trunk"]
