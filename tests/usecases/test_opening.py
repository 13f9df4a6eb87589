"""No entry point has to remember to read the default branch. MCP's and the App's tests are with their others."""

from tests.support.command import Wellworn
from tests.support.recallable import EXPORTER, merge, pattern_of
from wellworn.api import Repository, Status
from wellworn.store import patterns
from wellworn.usecases import opening
from wellworn.usecases.opening import OpenClone

ENTRY = pattern_of(*EXPORTER)


def test_a_command_sees_a_merge_made_since_the_last_one(repo):
    wellworn = Wellworn(repo.path)
    assert wellworn.json("list") == []
    merge(repo, ENTRY.markdown)
    assert [(found["id"], found["status"]) for found in wellworn.json("list")] == [(ENTRY.id, "merged")]


def test_an_open_repository_sees_a_merge_and_a_deletion_made_since(repo):
    with Repository(repo.path) as repository:
        assert repository.recall("Add an exporter") == []
        merge(repo, ENTRY.markdown)
        assert [found.id for found in repository.recall("Add an exporter")] == [ENTRY.id]
        merge(repo)
        assert repository.pattern(ENTRY.id).status is Status.IGNORED


def test_a_command_that_needs_no_patterns_does_not_read_the_skills(repo, workspace):
    merge(repo, ENTRY.markdown)
    assert Wellworn(repo.path).json("cases") == []
    assert patterns.load(workspace.store) == []


def test_git_is_not_asked_again_while_no_branch_has_moved(repo, workspace, tmp_path, monkeypatch):
    clone = OpenClone(repo.path, workspace.store.database)
    clone.workspace()
    monkeypatch.setenv("GIT_TRACE", str(trace := tmp_path / "trace"))
    clone.workspace()
    assert not trace.exists()


def test_a_merge_to_a_branch_in_a_folder_is_seen_at_once(repo, workspace):
    repo.git("branch", "--move", "release/one")
    clone = OpenClone(repo.path, workspace.store.database)
    clone.workspace()
    merge(repo, ENTRY.markdown)
    assert patterns.get(clone.workspace().store, ENTRY.id).status is Status.MERGED


def test_a_merge_that_the_quick_look_misses_is_seen_soon_after(repo, workspace, monkeypatch):
    monkeypatch.setattr(opening, "refs_stamp", lambda folder: ())
    clone = OpenClone(repo.path, workspace.store.database)
    clone.workspace()
    merge(repo, ENTRY.markdown)
    monkeypatch.setattr(opening, "LOOK_AGAIN_SECONDS", 0)
    assert patterns.get(clone.workspace().store, ENTRY.id).status is Status.MERGED
