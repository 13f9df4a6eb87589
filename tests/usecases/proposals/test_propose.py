import httpx
import pytest

from tests.support.github import READ
from tests.support.patterns_to_propose import SKILL, SKILL_TEXT, drifted, proved
from wellworn.errors import InputError, ProposeError
from wellworn.forge.errors import AccessError, UnavailableError
from wellworn.forge.marker import GENERATED_BY
from wellworn.model.settings import SETTINGS_PATH
from wellworn.skills.entry import append_entry
from wellworn.usecases.agents.borrow import borrowed
from wellworn.usecases.default_branch.entries import refresh_entries
from wellworn.usecases.patterns.explain import list_patterns
from wellworn.usecases.proposals.ignore import restore
from wellworn.usecases.proposals.propose import propose

SHARED = "proposals:\n  shared_with: [acme/app]\n"


class Crash(BaseException):
    """The process dies."""


def checkout(repo):
    commands = ("status --porcelain --ignored", "for-each-ref", "worktree list", "diff", "diff --cached")
    return [repo.git(*command.split()) for command in commands]


def test_proposing_twice_gives_one_branch_one_commit_one_draft_and_an_untouched_checkout(either, project):
    project.git("checkout", "-qb", "feature")
    project.commit("Not pushed", {"secret-plan.txt": "x"})
    project.write({SKILL: "unsaved work", "staged.txt": "x"})
    project.git("add", "staged.txt")
    before, trunk = checkout(project), either.hosted.branches()["trunk"]

    first, second = either.propose(), either.propose()

    [pull] = either.hosted.pulls.values()
    assert (pull.draft, pull.labels, pull.base) == (True, ["automated", "learned-pattern"], "trunk")
    assert GENERATED_BY in pull.body
    assert either.hosted.branches() == {"trunk": trunk, first.branch: pull.sha}
    assert first.branch == f"bot/learned-pattern/exporters-{either.pattern.content_hash}"
    assert either.hosted.git("rev-list", f"trunk..{first.branch}") == pull.sha
    assert either.hosted.git("diff", "--name-only", "trunk", first.branch) == SKILL
    assert either.hosted.read(SKILL, first.branch) == append_entry(SKILL_TEXT, either.pattern.markdown)
    assert (second.url, second.content, second.body) == (first.url, first.content, first.body)
    assert either.status() == "proposed"
    assert checkout(project) == before


def test_the_files_mode_and_line_endings_stay(team_of, project, writer):
    text = "\ufeff" + SKILL_TEXT.replace("\n", "\r\n")
    (project.path / SKILL).chmod(0o755)
    project.commit("Windows", {SKILL: text})
    project.git("config", "core.autocrlf", "input")
    team = team_of(project, writer)
    branch = team.propose().branch
    assert team.hosted.git("ls-tree", branch, SKILL).startswith("100755")
    assert team.hosted.read(SKILL, branch) == append_entry(text, team.pattern.markdown)


def test_it_builds_on_what_github_has_now_not_on_a_stale_clone(either):
    tip = either.hosted.push("trunk", {SKILL: SKILL_TEXT + "\nA newer line.\n"})
    proposal = either.propose()
    assert either.hosted.git("rev-parse", f"{proposal.branch}^") == tip
    assert "A newer line." in proposal.content


def test_another_machine_with_a_drifted_pattern_and_another_skill_finds_the_open_proposal(team):
    first = team.propose()
    team.new_store()
    again = team.propose(team.add(drifted(team.pattern)), target_skill="other")
    assert (again.url, len(team.hosted.pulls), len(team.bot_branches())) == (first.url, 1, 1)
    assert team.stored().markdown == team.pattern.markdown


@pytest.mark.parametrize("path", ["/git/commits$", "/git/refs$", "/pulls$", "/requested_reviewers$"])
def test_a_crash_at_any_step_heals_on_the_next_run(team, path):
    team.configure(reviewers=["dev-2"])
    team.github.fail("POST", path, Crash(), after=True)
    with pytest.raises(Crash):
        team.propose()
    pushed = team.bot_branches()
    team.propose()
    [pull] = team.hosted.pulls.values()
    assert (pull.labels, pull.reviewers) == (["automated", "learned-pattern"], ["dev-2"])
    assert team.bot_branches() == (pushed or {pull.branch: pull.sha})
    assert team.status() == "proposed"


@pytest.mark.parametrize("outcome", [502, httpx.ReadTimeout("slow")])
def test_a_lost_answer_to_opening_is_not_retried_and_doubles_nothing(team_of, project, outcome):
    team = team_of(project, "worktree")
    team.github.fail("POST", "/pulls$", outcome, after=True)
    with pytest.raises(UnavailableError):
        team.propose()
    team.propose()
    assert team.github.writes().count(("POST", "/repos/acme/app/pulls")) == len(team.hosted.pulls) == 1


@pytest.mark.parametrize("moment", ["/git/refs$", "/pulls$"])
@pytest.mark.parametrize("skill", [None, "other"])
def test_two_machines_at_once_leave_one_open_pull_request(team, moment, skill):
    rival = team.new_store()
    team.add(team.pattern)
    theirs = []
    team.github.fail(
        "POST", moment, lambda: theirs.append(propose(rival, team.pattern.id, target_skill=skill, forge=team.forge))
    )
    ours = team.propose()
    [pull] = [pull for pull in team.hosted.pulls.values() if pull.state == "open"]
    assert ours.number == theirs[0].number == pull.number
    assert (list(team.bot_branches()), team.status()) == ([pull.branch], "proposed")
    assert skill or len(team.hosted.pulls) == 1


def test_a_branch_that_a_person_made_is_never_overwritten(either):
    branch = either.propose(dry_run=True).branch
    theirs = either.hosted.push(branch, {"notes.txt": "mine"})
    with pytest.raises(ProposeError, match="A person has pushed"):
        either.propose()
    assert (either.bot_branches(), either.hosted.pulls) == ({branch: theirs}, {})


def test_without_drafts_it_fails_with_that_reason_and_leaves_nothing(either):
    either.hosted.drafts = False
    with pytest.raises(ProposeError, match="Draft pull requests are not available"):
        either.propose()
    assert (either.hosted.pulls, either.bot_branches(), either.status()) == ({}, {}, "detected")


def test_where_pull_requests_are_off_it_says_so_and_pushes_nothing(either):
    either.hosted.has_pull_requests = False
    with pytest.raises(ProposeError, match="Pull requests are switched off"):
        either.propose()
    assert either.bot_branches() == {}


def test_a_read_only_token_is_named_as_the_cause(team):
    for access in team.github.tokens.values():
        access.permissions = READ
    with pytest.raises(AccessError, match="needs write access"):
        team.propose()
    assert team.status() == "detected"


def test_prefixes_sign_off_and_reviewers_are_configurable(either):
    either.configure(
        title_prefix="docs:", commit_prefix="chore:", sign_off=True, reviewers=["@dev-1", "gone", "acme/core"]
    )
    warnings = either.hear_warnings()
    branch = either.propose().branch
    [pull] = either.hosted.pulls.values()
    is_app = pull.author.endswith("[bot]")
    assert (pull.title, pull.reviewers) == (
        "docs: Tell coding agents how to add an exporter",
        ["dev-1"] if is_app else ["dev-1", "core"],
    )
    assert any("read the organisation's members" in warning for warning in warnings) == is_app
    subject, signer = either.hosted.git("log", "-1", "--format=%s%n%(trailers:key=Signed-off-by)", branch).split("\n")
    assert subject == "chore: Tell coding agents how to add an exporter"
    assert signer.startswith(f"Signed-off-by: {pull.author} <")


def test_labels_that_the_token_may_not_create_are_added_once_they_exist_and_nobody_is_asked_twice(team):
    team.configure(reviewers=["dev-2"])
    for access in team.github.tokens.values():
        del access.permissions["issues"]
    warnings = team.hear_warnings()
    pull = team.hosted.pulls[team.propose().number]
    assert (pull.labels, team.status()) == ([], "proposed")
    assert "Create `automated` and `learned-pattern` in acme/app" in warnings[0]
    team.hosted.labels.update(["automated", "learned-pattern"])
    assert team.sync().changes == ["#1: labelled"]
    assert (pull.labels, pull.reviewers) == (["automated", "learned-pattern"], ["dev-2"])


def test_a_renamed_repository_is_followed(team):
    team.github.rename(team.hosted, "acme/renamed")
    assert team.propose().url.endswith("/acme/renamed/pull/1")


def test_a_tree_too_large_for_one_answer_is_still_read(team):
    team.github.tree_size = 2
    team.hosted.push("trunk", {"a/b.txt": "so that the clone lacks this commit"})
    assert team.propose().path == SKILL


def test_a_dry_run_makes_no_request_and_plans_what_is_then_opened(team):
    planned = team.propose(dry_run=True)
    assert (team.github.requests, planned.url, team.status()) == ([], None, "detected")
    opened = team.propose()
    assert (opened.branch, opened.content, opened.title) == (planned.branch, planned.content, planned.title)


def test_a_worktree_left_by_a_killed_run_is_cleared_and_the_users_own_stays(team_of, project, tmp_path):
    team = team_of(project, "worktree")
    for place in ("wellworn-old/wellworn-proposal", "mine"):
        project.git("worktree", "add", "-q", "--detach", tmp_path / place)
    team.propose()
    assert [line.split()[0] for line in project.git("worktree", "list").splitlines()[1:]] == [str(tmp_path / "mine")]


class TestSkillRepository:
    @pytest.fixture
    def shelf(self, team):
        team.configure(skill_repository="acme/skills")
        hosted = team.github.add_repository("acme/skills", team.repo.path)
        hosted.push("trunk", {SETTINGS_PATH: SHARED})
        return hosted

    def test_without_its_consent_the_error_gives_the_line_to_add(self, team, shelf):
        shelf.push("trunk", {SETTINGS_PATH: None})
        for attempt in (team.sync, team.propose, team.due):
            with pytest.raises(InputError, match=r"branch of acme/skills.*\n\nproposals:\n  shared_with: \[acme/app]"):
                attempt()
        assert team.github.writes() == []

    def test_its_pins_hold_for_a_named_skill_and_in_a_dry_run(self, team, shelf):
        shelf.push("trunk", {SETTINGS_PATH: SHARED + "  pinned: [exporters]\n"})
        for dry_run in (False, True):
            with pytest.raises(ProposeError, match="pinned"):
                team.propose(target_skill="exporters", dry_run=dry_run)

    @pytest.mark.parametrize("loss", ["unlisted", "out of the token's reach", "setting removed"])
    def test_a_persons_edit_goes_with_access_and_the_pattern_is_not_rejected(self, team, shelf, loss):
        shelf.merge(team.propose().number)
        shelf.push("trunk", {SKILL: shelf.read(SKILL).replace("Change", "Quietly change")})
        team.sync()
        if loss == "setting removed":
            team.configure()
            refresh_entries(team.workspace)
        else:
            shelf.push("trunk", {SETTINGS_PATH: None})
            for access in team.github.tokens.values() if loss != "unlisted" else ():
                access.repositories = {team.hosted.id}
            with pytest.raises((InputError, AccessError)):
                team.sync()
        [pattern] = list_patterns(team.workspace)
        assert (pattern.status, pattern.path, pattern.steps) == ("candidate", None, team.pattern.steps)
        assert "Quietly" not in pattern.markdown

    def test_a_rejection_and_its_undoing_outlast_a_loss_of_access(self, team, shelf):
        other = team.add(proved("Cut a release", ["VERSION", "NEWS.rst"]))
        for pattern in (team.pattern, other):
            shelf.close(team.propose(pattern).number)
        team.sync()
        restore(team.workspace, other.id)
        for name in (None, "acme/skills"):
            team.configure(skill_repository=name)
            team.sync()
            assert (team.status(), team.status(other)) == ("ignored", "detected")

    def test_a_process_that_started_before_the_setting_was_made_drops_nothing(self, team, shelf):
        shelf.merge(team.propose().number)
        team.sync()
        team.repo.write({SETTINGS_PATH: "proposals:\n  skill_repository: acme/skills\n"})
        team.configure()
        assert [pattern.status for pattern in list_patterns(team.workspace)] == ["merged"]

    def test_its_entries_are_not_lent_to_the_owners_other_clones(self, team, shelf, repo, workspace_at):
        shelf.merge(team.propose().number)
        team.sync()
        repo.git("remote", "add", "origin", f"{team.github.site}/acme/other")
        assert borrowed(workspace_at(repo.path), team=True) == []

    def test_the_proposal_goes_there_and_its_merge_comes_back(self, team, shelf):
        proposal = team.propose()
        assert (team.hosted.pulls, list(shelf.pulls)) == ({}, [1])
        assert f"{team.hosted.url}/commit/" in proposal.body
        shelf.merge(1)
        team.sync()
        assert (team.status(), team.stored().path) == ("merged", SKILL)
        shelf.push("trunk", {SKILL: SKILL_TEXT})
        team.sync()
        assert team.status() == "ignored"

    def test_a_dry_run_works_from_the_last_sync(self, team, shelf):
        shelf.push("trunk", {SKILL: SKILL_TEXT + "\nOnly there.\n"})
        team.sync()
        assert "Only there." in team.propose(dry_run=True).content

    @pytest.mark.parametrize(
        ("source", "target"), [("private", "public"), ("private", "internal"), ("internal", "public")]
    )
    def test_evidence_never_goes_somewhere_more_public(self, team, shelf, source, target):
        team.hosted.visibility, shelf.visibility = source, target
        for attempt in (team.propose, team.due):
            with pytest.raises(ProposeError, match=f"it is {target}"):
                attempt()
        assert team.github.writes() == []

    def test_private_evidence_never_goes_to_another_owner(self, team, shelf):
        shelf.name = "other/skills"
        team.configure(skill_repository="other/skills")
        with pytest.raises(ProposeError, match="another owner"):
            team.propose()

    def test_one_outside_the_installation_is_named(self, team, shelf):
        for access in team.github.tokens.values():
            access.repositories = {team.hosted.id}
        with pytest.raises(AccessError, match="no repository acme/skills"):
            team.propose()

    def test_another_repositorys_proposals_there_are_not_ours(self, team, shelf):
        shelf.close(team.propose().number)
        team.hosted.name = "acme/first"
        team.github.add_repository("acme/app", team.repo.path)
        team.new_store()
        assert team.sync().proposals == []
