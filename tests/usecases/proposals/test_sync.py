from datetime import timedelta

import pytest

from tests.support.github import READ, Access
from tests.support.patterns_to_propose import SKILL, SKILL_TEXT, drifted, proved
from wellworn.entries.identity import identify
from wellworn.errors import InputError, ProposeError
from wellworn.forge.errors import UnavailableError
from wellworn.forge.repository import GitHubRepository
from wellworn.model.status import Status
from wellworn.skills.entry import append_entry, find_entries
from wellworn.store import patterns, receipts
from wellworn.usecases.proposals.ignore import ignore, restore

RELEASE = proved("Cut a release", ["VERSION", "NEWS.rst", "debian/changelog"])


def test_a_merge_makes_the_pattern_merged_as_people_edited_it(either):
    proposal = either.propose()
    either.hosted.push(proposal.branch, {SKILL: proposal.content.replace("an exporter\n", "a format\n")})
    either.hosted.merge(proposal.number)
    either.sync()
    assert (either.status(), either.stored().title, either.stored().edited) == ("merged", "Add a format", True)


def test_closing_rejects_for_good_and_deletes_the_branch(either):
    either.hosted.close(either.propose().number, by="dev-0")
    assert either.sync().changes == ["#1 is rejected", "#1: branch deleted"]
    assert (either.status(), either.bot_branches()) == ("ignored", {})
    assert receipts.load(either.workspace.store)[-1].who == "dev-0"
    with pytest.raises(ProposeError, match="wellworn restore"):
        either.propose()
    writes = either.github.writes()
    assert (either.sync().changes, either.github.writes()) == ([], writes)


def test_a_rejection_is_rebuilt_from_github_when_sync_runs_after_detect(team):
    team.hosted.close(team.propose().number)
    team.sync()
    team.new_store()
    later = team.add(drifted(team.pattern))
    with pytest.raises(ProposeError, match="was rejected"):
        team.propose(later)
    assert [(p.id, p.status) for p in patterns.load(team.workspace.store)] == [(team.pattern.id, Status.IGNORED)]


def test_a_rejection_is_rebuilt_from_github_when_sync_runs_before_detect(team):
    team.hosted.close(team.propose().number)
    team.new_store()
    team.sync()
    [found] = identify([drifted(team.pattern)], patterns.load(team.workspace.store))
    assert (found.id, found.status) == (team.pattern.id, Status.IGNORED)


def test_a_rejection_is_known_by_its_witnesses_when_every_claim_differs(team):
    team.hosted.close(team.propose().number)
    team.new_store()
    with pytest.raises(ProposeError, match="was rejected"):
        team.propose(team.add(proved("Add an exporter", ["src/a.py", "src/b.py"], cases=team.pattern.cases)))


def test_closed_pull_requests_are_found_on_any_page_and_read_only_once(team):
    team.hosted.close(team.propose().number)
    team.hosted.push("feature", {"x": "y"})
    for _ in range(5):
        team.github.time += timedelta(hours=1)
        team.hosted.close(team.hosted.open_pull("feature", "Other work").number)
    team.github.page_size = 3
    team.new_store()
    team.sync()
    assert team.status() == "ignored"
    team.github.requests.clear()
    team.sync()
    assert team.github.requests.count(("GET", "/repos/acme/app/pulls")) == 1


def test_reopening_undoes_a_rejection_and_the_restored_branch_is_not_deleted_meanwhile(either):
    number = either.propose().number
    either.hosted.close(number)
    either.sync()
    either.hosted.restore_branch(number)
    either.new_store()
    either.sync()
    either.hosted.reopen(number)
    either.sync()
    assert (either.status(), either.stored().markdown) == ("proposed", either.pattern.markdown)


def test_restore_then_propose_reopens_the_same_pull_request(database_url, either):
    proposal = either.propose()
    branches = either.bot_branches()
    either.hosted.close(proposal.number)
    either.sync()
    assert restore(either.workspace, either.pattern.id).status is Status.DETECTED
    either.sync()
    assert either.status() == "detected"
    assert either.propose().url == proposal.url
    assert (either.hosted.pulls[1].state, either.bot_branches(), either.status()) == ("open", branches, "proposed")
    either.hosted.close(proposal.number)
    either.sync()
    assert either.status() == "ignored"


@pytest.mark.parametrize("how", ["branch deleted by a bot", "closed by a bot", "base force-pushed"])
def test_closed_is_not_always_rejected(team, how):
    proposal, hosted = team.propose(), team.hosted
    if how == "branch deleted by a bot":
        hosted.delete_branch(proposal.branch, by="tidy[bot]")
    if how == "base force-pushed":
        hosted.note(hosted.pulls[1], "base_ref_force_pushed", "dev-1")
    hosted.close(1, by="stale[bot]" if how == "closed by a bot" else "dev-1")
    assert [proposal.state for proposal in team.sync().proposals] == ["withdrawn"]
    assert team.status() == "detected"
    assert (team.propose().number, len(hosted.pulls)) == (1, 1)


@pytest.mark.parametrize("by", ["dev-1", None], ids=["a person", "a deleted account"])
def test_closing_and_then_deleting_the_branch_is_a_rejection(team, by):
    proposal = team.propose()
    team.hosted.close(proposal.number, by)
    team.hosted.delete_branch(proposal.branch, by)
    assert [proposal.state for proposal in team.sync().proposals] == ["rejected"]


def as_first_released(pull):
    pull.body = pull.body.replace(',"deleting_rejects":true', "")


@pytest.mark.parametrize(
    ("is_older", "state", "status"), [(False, "rejected", "ignored"), (True, "withdrawn", "detected")]
)
@pytest.mark.parametrize("closes_first", [False, True])
def test_deleting_the_branch_rejects_but_older_proposals_keep_their_outcome(
    team, closes_first, is_older, state, status
):
    proposal = team.propose()
    if is_older:
        as_first_released(team.hosted.pulls[1])
    if closes_first:
        team.hosted.close(1)
        team.github.time -= timedelta(seconds=1)  # As `gh pr close --delete-branch` does both in one second.
    team.hosted.delete_branch(proposal.branch)
    for _ in range(2):
        assert ([proposal.state for proposal in team.sync().proposals], team.status()) == ([state], status)
        team.new_store()
        team.add(team.pattern)


def test_a_deleted_branch_does_not_excuse_a_later_closing(team):
    proposal = team.propose()
    as_first_released(team.hosted.pulls[1])
    team.hosted.delete_branch(proposal.branch)
    team.hosted.restore_branch(proposal.number)
    team.hosted.reopen(proposal.number)
    team.hosted.close(proposal.number)
    assert [proposal.state for proposal in team.sync().proposals] == ["rejected"]


def test_a_list_that_trails_does_not_undo_a_rejection(team, monkeypatch):
    number = team.propose().number
    stale = team.forge.github.pulls_since(None)
    monkeypatch.setattr(GitHubRepository, "pulls_since", lambda *_: stale)
    team.hosted.close(number)
    team.sync()
    assert (team.sync().changes, team.status()) == ([], "ignored")


def test_a_ruleset_that_forbids_deleting_and_rebuilding_holds_up_nothing_else(either):
    first, second = either.propose(), either.propose(either.add(RELEASE), target_skill="exporters")
    either.hosted.merge(first.number)
    either.hosted.forbid_rewriting()
    branches, warnings = either.bot_branches(), either.hear_warnings()
    either.sync()
    assert (either.status(), either.bot_branches()) == ("merged", branches)
    assert ["rule" in warning for warning in warnings] == [True, True]
    third = either.add(proved("Add a locale", ["po/LINGUAS", "po/new.po", "docs/locales.md"]))
    assert either.propose(third, target_skill="locales").number == second.number + 1


@pytest.mark.parametrize("where", ["fork", "own branch"])
def test_a_marker_copied_by_a_stranger_changes_nothing(team, where):
    planned = team.propose(dry_run=True)
    head = team.github.add_repository("stranger/app", team.repo.path, fork=True) if where == "fork" else team.hosted
    sha = head.push(planned.branch, {SKILL: planned.content})
    author = "dev-1" if where == "fork" else "stranger"
    team.hosted.close(
        team.hosted.open_pull(planned.branch, planned.title, planned.body, author, head_repository=head).number
    )
    assert (team.sync().proposals, team.status()) == ([], "detected")
    assert (head.branches()[planned.branch], team.github.writes()) == (sha, [])


def test_a_proposal_in_conflict_after_a_sibling_merges_is_rebuilt_from_github_alone(either):
    first, second = either.propose(), either.propose(either.add(RELEASE), target_skill="exporters")
    either.hosted.merge(first.number)
    either.new_store()
    assert "#2: rebuilt on trunk" in either.sync().changes
    assert either.hosted.git("rev-list", "--count", f"trunk..{second.branch}") == "1"
    either.hosted.merge(second.number)
    assert [entry.markdown for entry in find_entries(either.hosted.read(SKILL))] == [
        either.pattern.markdown,
        RELEASE.markdown,
    ]


def test_a_proposal_is_frozen_while_it_merges_cleanly(team):
    team.propose()
    branches = team.bot_branches()
    team.hosted.push("trunk", {"README.md": "new"})
    assert (team.sync().changes, team.bot_branches()) == ([], branches)


@pytest.mark.parametrize("how", ["added", "amended"])
def test_a_persons_commit_is_neither_overwritten_nor_deleted(team, how):
    proposal, hosted = team.propose(), team.hosted
    message = hosted.git("log", "-1", "--format=%B", proposal.branch)
    theirs = hosted.push(proposal.branch, {SKILL: proposal.content + "Mine.\n"})
    if how == "amended":
        theirs = hosted.git("commit-tree", f"{theirs}^{{tree}}", "-p", "trunk", "-m", message)
        hosted.git("update-ref", f"refs/heads/{proposal.branch}", theirs)
    hosted.push("trunk", {SKILL: SKILL_TEXT + "\nIn the way.\n"})
    assert "left alone" in team.sync().changes[0]
    hosted.close(proposal.number)
    team.sync()
    assert (team.status(), team.bot_branches()) == ("ignored", {proposal.branch: theirs})


def test_a_push_during_a_rebuild_is_not_overwritten(either):
    proposal, hosted = either.propose(), either.hosted
    hosted.push("trunk", {SKILL: SKILL_TEXT + "\nIn the way.\n"})
    theirs, sha = [], hosted.pulls[1].sha
    either.github.fail("GET", f"/git/commits/{sha}", lambda: theirs.append(hosted.push(proposal.branch, {"x": "y"})))
    either.sync()
    assert either.bot_branches() == {proposal.branch: theirs[0]}


def test_a_proposal_whose_skill_is_gone_is_withdrawn_not_rejected(either):
    either.propose()
    either.hosted.push("trunk", {SKILL: None})
    either.sync()
    assert (either.hosted.pulls[1].state, either.status(), either.bot_branches()) == ("closed", "detected", {})
    either.new_store()
    assert [proposal.state for proposal in either.sync().proposals] == ["withdrawn"]


def test_a_proposal_whose_entry_was_added_by_hand_is_withdrawn(team):
    team.hosted.push("trunk", {SKILL: team.propose().content})
    team.sync()
    assert (team.hosted.pulls[1].state, team.status()) == ("closed", "merged")


def test_a_branch_that_could_not_be_deleted_is_deleted_next_time(team):
    team.hosted.close(team.propose().number)
    team.github.fail("DELETE", "/git/refs", 500)
    with pytest.raises(UnavailableError):
        team.sync()
    assert team.status() == "ignored"
    team.sync()
    assert team.bot_branches() == {}


def test_someone_who_may_only_read_still_brings_their_store_up_to_date(team_of, project):
    team = team_of(project, "worktree")
    team.hosted.close(team.propose().number)
    team.writer, team.github.tokens = "api", dict.fromkeys(team.github.tokens, Access("reader", READ))
    team.new_store()
    team.sync()
    assert team.status() == "ignored"


def test_a_merged_entry_later_deleted_stays_rejected_from_an_empty_store_until_restored(either):
    either.hosted.merge(either.propose().number)
    either.hosted.push("trunk", {SKILL: SKILL_TEXT})
    either.new_store()
    either.add(either.pattern)
    either.sync()
    assert either.status() == "ignored"
    restore(either.workspace, either.pattern.id)
    either.hosted.push("trunk", {"README.md": "moved on"})
    assert either.propose().number == 2
    either.new_store()
    either.sync()
    assert either.status() == "proposed"


def test_ignore_holds_while_the_pull_request_stays_open_and_restore_undoes_it(team):
    team.propose()
    ignore(team.workspace, team.pattern.id)
    team.sync()
    assert team.status() == "ignored"
    assert restore(team.workspace, team.pattern.id).status is Status.PROPOSED


def test_restore_cannot_skip_the_proof(team):
    candidate = team.add(RELEASE.but(status=Status.CANDIDATE))
    ignore(team.workspace, candidate.id)
    assert restore(team.workspace, candidate.id).status is Status.CANDIDATE
    with pytest.raises(InputError, match="nothing to restore"):
        restore(team.workspace, candidate.id)


class TestChanges:
    @pytest.fixture
    def team(self, team):
        text = append_entry(SKILL_TEXT, team.pattern.markdown) + "\nA person's note.\n"
        team.hosted.push("trunk", {SKILL: text})
        team.sync()
        self.revised = drifted(team.pattern).but(id=team.pattern.id)
        patterns.change(team.workspace.store, team.pattern.id, revised=self.revised)
        return team

    def test_a_merged_revision_replaces_the_entry_and_its_steps(self, team):
        team.hosted.merge(team.change("revise", self.revised).number)
        team.sync()
        stored = team.stored()
        assert (stored.status, stored.steps, stored.revised) == (Status.MERGED, self.revised.steps, None)
        assert team.hosted.read(SKILL) == append_entry(SKILL_TEXT, stored.markdown) + "\nA person's note.\n"

    @pytest.mark.parametrize("kind", ["revise", "retire"])
    def test_closing_a_change_rejects_only_that_change(self, team, kind):
        team.hosted.close(team.change(kind, self.revised).number)
        team.new_store()
        team.sync()
        assert team.status() == "merged"
        with pytest.raises(ProposeError, match="proposed and rejected"):
            team.change(kind, self.revised)

    @pytest.mark.parametrize(("kind", "status"), [("retire", "retired"), ("rollback", "ignored")])
    def test_a_merged_removal_leaves_what_people_wrote(self, team, kind, status):
        team.hosted.merge(team.change(kind, team.stored()).number)
        team.sync()
        assert team.status() == status
        assert team.hosted.read(SKILL) == SKILL_TEXT + "\n## Learned Patterns\n\nA person's note.\n"

    def test_one_pattern_has_one_open_proposal(self, team):
        assert team.change("revise", self.revised).url == team.change("revise", self.revised).url
        with pytest.raises(ProposeError, match="open proposal already"):
            team.change("retire", team.stored())

    def test_an_entry_that_a_person_edits_is_theirs(self, team):
        team.change("retire", team.stored())
        team.hosted.push("trunk", {SKILL: team.hosted.read(SKILL).replace("Change", "Edit")})
        assert [proposal.state for proposal in team.sync().proposals] == ["withdrawn"]
        with pytest.raises(ProposeError, match="A person has edited"):
            team.change("revise", self.revised)

    def test_a_merged_pattern_is_not_ignored_behind_the_default_branchs_back(self, team):
        with pytest.raises(InputError, match="Delete its entry"):
            ignore(team.workspace, team.pattern.id)
