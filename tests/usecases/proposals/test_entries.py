import pytest

from tests.support.patterns_to_propose import SKILL, SKILL_TEXT, drifted, exporter_pattern, store_pattern
from tests.support.repos import Repo
from wellworn.model.pattern import Known
from wellworn.model.status import Status
from wellworn.skills.entry import append_entry
from wellworn.store import patterns, receipts
from wellworn.usecases.default_branch.entries import read_skills, refresh_entries
from wellworn.usecases.workspace import Workspace

PATTERN = exporter_pattern()
WITH_ENTRY = append_entry(SKILL_TEXT, PATTERN.markdown)


@pytest.fixture
def merged(database_url, repo, workspace):
    repo.commit("Learn", {SKILL: WITH_ENTRY})
    refresh_entries(workspace)
    return workspace


def test_an_empty_store_learns_an_entry_from_the_default_branch(merged, repo):
    [pattern] = patterns.load(merged.store)
    assert (pattern.id, pattern.status, pattern.path) == (PATTERN.id, Status.MERGED, SKILL)
    assert (pattern.title, pattern.when, pattern.markdown) == (PATTERN.title, PATTERN.when, PATTERN.markdown)
    assert (pattern.merged_at, pattern.edited) == (repo.time, False)
    assert Known([pattern]).same_as(PATTERN.fingerprint) == [pattern]


def test_a_persons_edit_becomes_the_patterns_text(merged, repo):
    repo.commit("Reword", {SKILL: WITH_ENTRY.replace("Add an exporter", "Add an output format")})
    refresh_entries(merged)
    [pattern] = patterns.load(merged.store)
    assert (pattern.title, pattern.edited) == ("Add an output format", True)


def test_deleting_an_entry_rejects_it(merged, repo):
    repo.commit("Unlearn", {SKILL: SKILL_TEXT})
    refresh_entries(merged)
    assert patterns.get(merged.store, PATTERN.id).status is Status.IGNORED


@pytest.mark.parametrize("after", [SKILL_TEXT, None])
def test_a_deleted_entry_stays_rejected_from_an_empty_store_though_it_drifted(repo, workspace, after):
    repo.commit("Learn", {SKILL: WITH_ENTRY})
    repo.commit("Unlearn", {SKILL: after})
    store_pattern(workspace, drifted(PATTERN))
    refresh_entries(workspace)
    assert [(p.id, p.status) for p in patterns.load(workspace.store)] == [(PATTERN.id, Status.IGNORED)]


def test_a_drifted_pattern_keeps_only_the_steps_that_were_reviewed(repo, workspace):
    repo.commit("Learn", {SKILL: WITH_ENTRY})
    store_pattern(workspace, drifted(PATTERN))
    refresh_entries(workspace)
    [pattern] = patterns.load(workspace.store)
    assert [step.path for step in pattern.steps] == [step.path for step in PATTERN.steps[:-1]]


def test_moving_an_entry_to_another_skill_is_no_rejection(merged, repo):
    repo.commit("Move", {SKILL: None, ".claude/skills/formats/SKILL.md": WITH_ENTRY})
    refresh_entries(merged)
    assert patterns.get(merged.store, PATTERN.id).path == ".claude/skills/formats/SKILL.md"
    assert [receipt.after for receipt in receipts.load(merged.store)] == [Status.MERGED]


@pytest.mark.parametrize("status", [Status.PAUSED, Status.RETIRED])
def test_paused_and_retired_patterns_stay_so(repo, workspace, status):
    store_pattern(workspace, PATTERN.but(status=status))
    repo.commit("Learn", {SKILL: WITH_ENTRY})
    refresh_entries(workspace)
    assert patterns.get(workspace.store, PATTERN.id).status is status


def test_a_clone_that_has_not_fetched_rejects_nothing(repo, workspace, tmp_path, workspace_at):
    repo.git("clone", "-q", repo.path, tmp_path / "stale")
    repo.commit("Learn", {SKILL: WITH_ENTRY})
    refresh_entries(workspace)
    refresh_entries(Workspace(workspace.store, workspace.name, workspace_at(tmp_path / "stale").git))
    assert patterns.get(workspace.store, PATTERN.id).status is Status.MERGED


def test_an_entry_on_another_branch_is_not_merged(repo, workspace):
    repo.git("checkout", "-qb", "feature")
    repo.commit("Learn", {SKILL: WITH_ENTRY})
    refresh_entries(workspace)
    assert patterns.load(workspace.store) == []


def test_an_entry_saved_as_utf16_is_still_read(repo, workspace):
    repo.commit("Learn", {SKILL: WITH_ENTRY.replace("\n", "\r\n").encode("utf-16")})
    refresh_entries(workspace)
    assert patterns.get(workspace.store, PATTERN.id).markdown == PATTERN.markdown


def test_skills_are_found_wherever_agents_keep_them(repo, workspace):
    wanted = [".claude/skills/a/SKILL.md", "plugins/p/skills/b/SKILL.md", "plugins/p/skills/b/references/x.md"]
    others = ["node_modules/x/skills/c/SKILL.md", "tests/data/d/SKILL.md", "docs/references/y.md"]
    repo.commit("Skills", dict.fromkeys([*wanted, *others], SKILL_TEXT))
    assert [skill.path for skill in read_skills(workspace)] == wanted


def test_there_are_no_skills_without_a_clone_or_a_commit(workspace, tmp_path, workspace_at):
    for bare in (Workspace(workspace.store, "acme/app"), workspace_at(Repo(tmp_path / "empty").path)):
        refresh_entries(bare)
        assert read_skills(bare) == []
