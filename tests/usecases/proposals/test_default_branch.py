"""The default branch is replaced by another, or pushed back."""

from dataclasses import replace

import pytest

from tests.support.patterns_to_propose import SKILL, SKILL_TEXT, proved, store_pattern
from wellworn.cli.proposals import _describe_synced
from wellworn.forge.errors import UnavailableError
from wellworn.skills import changes
from wellworn.skills.entry import append_entry
from wellworn.sources.git import Git
from wellworn.usecases.agents.catalogue import catalogue_of
from wellworn.usecases.default_branch.entries import read_skills, refresh_entries
from wellworn.usecases.proposals.propose import propose


def switch(team, start=None):
    team.hosted.push("develop", {"NOTES.md": "Notes\n"}, start=start)
    team.hosted.change_default_branch("develop")


def recalled(team):
    return [row.pattern.id for row in catalogue_of(team.workspace).rows]


def test_an_open_proposal_moves_to_each_new_default_branch_without_the_old_ones_commits(either):
    start = either.hosted.branches()["trunk"]
    either.hosted.push("trunk", {"old.txt": "Only on trunk\n"})
    branch = either.propose().branch
    switch(either, start)
    synced = either.sync()
    assert (synced.changes, synced.proposals[0].base) == (["#1: rebuilt on develop", "#1: moved to develop"], "develop")
    assert either.hosted.git("diff", "--name-only", "develop", branch) == SKILL
    assert either.sync().changes == []
    either.hosted.change_default_branch("trunk")
    either.new_store()
    assert "#1: moved to trunk" in either.sync().changes
    either.hosted.merge(1)
    either.sync()
    assert either.status() == "merged"


def test_a_move_that_fails_halfway_is_finished_by_the_next_sync(team):
    team.propose()
    switch(team)
    team.github.fail("PATCH", "/pulls/1$", 502)
    with pytest.raises(UnavailableError):
        team.sync()
    assert team.sync().changes == ["#1: moved to develop"]


def test_a_base_that_a_person_chose_stays(team):
    team.propose()
    team.hosted.push("release", {"VERSION": "1\n"})
    team.hosted.change_base(1, "release")
    assert (team.sync().changes, team.hosted.pulls[1].base) == ([], "release")


def test_a_default_branch_with_another_history_gets_a_new_pull_request(team):
    team.propose()
    switch(team, team.hosted.git("commit-tree", "trunk^{tree}", "-m", "Start again"))
    assert ([proposal.state for proposal in team.sync().proposals], team.status()) == (["withdrawn"], "detected")
    assert (team.propose().number, team.hosted.pulls[2].base) == (2, "develop")


@pytest.mark.parametrize("synced_first", [False, True])
def test_a_merge_into_the_former_default_branch_rejects_nothing(either, synced_first):
    start = either.hosted.branches()["trunk"]
    either.hosted.merge(either.propose().number)
    if synced_first:
        either.sync()
    switch(either, start)
    either.sync()
    assert either.status() == ("candidate" if synced_first else "detected")
    either.new_store()
    either.add(either.pattern)
    either.sync()
    assert either.status() == "detected"
    assert either.propose().base == "develop"


def test_an_entry_deleted_on_the_new_default_branch_is_still_rejected(team_of, project):
    team = team_of(project, "worktree")
    team.hosted.merge(team.propose().number)
    switch(team)
    team.hosted.push("develop", {SKILL: SKILL_TEXT})
    team.new_store()
    team.sync()
    assert team.status() == "ignored"


class TestForcePush:
    @pytest.fixture
    def team(self, team_of, project):
        team = team_of(project, "worktree")
        team.start = team.hosted.branches()["trunk"]
        team.merged = team.hosted.push("trunk", {SKILL: append_entry(SKILL_TEXT, team.pattern.markdown)})
        team.sync()
        project.git("fetch", "-q")
        assert (team.status(), recalled(team)) == ("merged", [team.pattern.id])
        return team

    @pytest.mark.parametrize("goes_on", [False, True])
    @pytest.mark.parametrize("learns_by", ["fetch", "sync"])
    def test_a_dropped_entry_leaves_recall_for_good(self, team, project, learns_by, goes_on):
        team.hosted.git("update-ref", "refs/heads/trunk", team.start)
        if goes_on:
            team.hosted.push("trunk", {"NOTES.md": "Notes\n"})
        if learns_by == "fetch":
            project.git("fetch", "-q")
        else:
            assert f"{team.pattern.id} is ignored: its entry is no longer on trunk" in _describe_synced(team.sync())
        refresh_entries(team.workspace)
        assert (team.status(), recalled(team)) == ("ignored", [])
        assert [skill.entries for skill in read_skills(team.workspace)] == [[]]
        assert team.sync().changes == []

    def test_a_fresh_clone_sees_it_and_a_sibling_that_has_not_fetched_does_not_undo_it(self, team, tmp_path):
        team.repo.git("clone", "-q", team.hosted.path, tmp_path / "fresh")
        team.hosted.git("update-ref", "refs/heads/trunk", team.start)
        team.repo.git("-C", tmp_path / "fresh", "fetch", "-q")
        for workspace in (replace(team.workspace, clone=Git(tmp_path / "fresh")), team.workspace):
            refresh_entries(workspace)
            assert team.status() == "ignored"

    def test_pushing_it_back_brings_the_entry_back(self, team, project):
        team.hosted.git("update-ref", "refs/heads/trunk", team.start)
        project.git("fetch", "-q")
        team.sync()
        team.hosted.git("update-ref", "refs/heads/trunk", team.merged)
        team.sync()
        refresh_entries(team.workspace)
        assert team.status() == "merged"


def test_an_earlier_releases_new_skill_is_not_written_again_if_an_agent_would_act_on_it(team, monkeypatch):
    pattern = store_pattern(team.workspace, proved("Add a query", ["README.md", "queries/$1.sql"]))
    with monkeypatch.context() as earlier:
        earlier.setattr(changes, "refuse_loader_syntax", lambda *_: None)
        propose(team.workspace, pattern.id, target_skill="queries", forge=team.forge)
    switch(team)
    assert "withdrawn, since it no longer applies" in team.sync().changes[0]
