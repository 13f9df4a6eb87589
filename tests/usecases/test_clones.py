import shutil

import pytest
from sqlalchemy import delete

from tests.support.command import Wellworn
from tests.support.repos import Repo
from wellworn.model.case import Case
from wellworn.store import cases, marks, receipts, repositories

UPSTREAM, FORK = "https://example.test/acme/app.git", "https://example.test/me/fork.git"


@pytest.fixture
def learn(workspace_at):
    def stored(repo, case_id="first"):
        store = workspace_at(repo.path).store
        cases.save(store, [Case(id=case_id, task="Fix the build", success=True, reward=1, origin="file")])
        return store

    return stored


@pytest.fixture
def known(workspace_at):
    return lambda repo: sorted(case.id for case in cases.load(workspace_at(repo.path).store))


def clone_of(repo, path, url, *options):
    repo.git("clone", "-q", *options, repo.path.as_uri(), path)
    clone = Repo(path)
    if url:
        clone.git("remote", "set-url", "origin", url)
    return clone


def as_first_released(store):
    """That release noted only the first clone's folder and tip."""
    with store.write() as connection:
        connection.execute(delete(marks.table).where(marks.table.c.name == "clones"))


def rewrite_history(repo):
    repo.git("commit", "-q", "--amend", "-m", "Start again")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")


def replaced(repo, files):
    shutil.rmtree(repo.path)
    return Repo(repo.path, files)


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("repointed", [0, 1])
def test_a_clone_that_is_pointed_at_a_fork_leaves_its_sibling_the_data(
    database_url, repo, tmp_path, learn, known, repointed, released
):
    clones = [clone_of(repo, tmp_path / name, UPSTREAM) for name in ("one", "other")]
    store, _ = map(learn, clones)
    receipts.add(store, "3f9a1c2e", "pinned", who="dev-0", why="wanted")
    if released:
        as_first_released(store)
        known(clones[repointed])
    fork, sibling = clones[repointed], clones[1 - repointed]
    fork.git("remote", "set-url", "origin", FORK)
    assert known(fork) == known(sibling) == ["first"]
    stores = learn(fork, "fork's"), learn(sibling, "sibling's")
    assert (known(fork), known(sibling)) == (["first", "fork's"], ["first", "sibling's"])
    assert [len(receipts.load(store)) for store in stores] == [1, 1]


@pytest.mark.parametrize("released", [False, True])
def test_a_lone_clone_takes_its_data_to_each_new_remote_and_leaves_no_copy(repo, learn, known, released):
    store = learn(repo)
    for change in (("add", "origin", UPSTREAM), ("set-url", "origin", FORK), ("remove", "origin")):
        if released:
            as_first_released(store)
        repo.git("remote", *change)
        assert known(repo) == ["first"]
        assert len(repositories.every(store.database)) == 1


def test_clones_that_all_follow_a_renamed_remote_go_on_sharing(repo, tmp_path, learn, known):
    clones = [clone_of(repo, tmp_path / name, UPSTREAM) for name in ("one", "other")]
    store, _ = map(learn, clones)
    for clone in clones:
        clone.git("remote", "set-url", "origin", FORK)
    learn(clones[0], "later")
    assert known(clones[1]) == ["first", "later"]
    assert len(repositories.every(store.database)) == 1


def test_another_project_under_a_remotes_old_name_starts_empty(repo, tmp_path, learn, known):
    repo.git("remote", "add", "origin", UPSTREAM)
    learn(repo)
    repo.git("remote", "set-url", "origin", FORK)
    known(repo)
    other = Repo(tmp_path / "other", {"other.md": "Other\n"})
    other.git("remote", "add", "origin", UPSTREAM)
    assert known(other) == []


def test_a_clone_that_joins_a_known_remote_is_told_where_its_own_data_is(repo, tmp_path, learn, known):
    learn(clone_of(repo, tmp_path / "other", UPSTREAM), "theirs")
    learn(repo, "own")
    repo.git("remote", "add", "origin", UPSTREAM)
    assert "comes back" in Wellworn(repo.path).run("cases").stderr
    assert known(repo) == ["theirs"]
    repo.git("remote", "remove", "origin")
    assert known(repo) == ["own"]


@pytest.mark.parametrize("old_files", [{"old.md": "Old\n"}, None])
@pytest.mark.parametrize("new_files", [{"new.md": "New\n"}, None])
@pytest.mark.parametrize(("old_url", "new_url"), [(None, None), (None, FORK), (UPSTREAM, None), (UPSTREAM, FORK)])
def test_a_new_repository_at_an_old_path_starts_empty(tmp_path, learn, known, old_files, new_files, old_url, new_url):
    old = Repo(tmp_path / "project", old_files)
    if old_url:
        old.git("remote", "add", "origin", old_url)
    store = learn(old)
    new = replaced(old, new_files)
    if new_url:
        new.git("remote", "add", "origin", new_url)
    assert known(new) == []
    assert len(cases.load(store)) == 1


def test_a_new_repository_inherits_nothing_from_a_store_of_the_first_release(repo, learn, known):
    as_first_released(learn(repo))
    assert known(replaced(repo, {"new.md": "New\n"})) == []


def test_a_new_clone_of_a_fork_at_an_old_path_starts_empty(repo, tmp_path, learn, known):
    learn(old := clone_of(repo, tmp_path / "clone", UPSTREAM))
    shutil.rmtree(old.path)
    assert known(clone_of(repo, old.path, FORK)) == []


def test_a_clone_of_a_fork_is_not_taken_for_a_deleted_clone_that_moved(repo, tmp_path, learn, known):
    as_first_released(learn(old := clone_of(repo, tmp_path / "clone", UPSTREAM)))
    shutil.rmtree(old.path)
    assert known(clone_of(repo, tmp_path / "fork", FORK)) == []


@pytest.mark.parametrize("released", [False, True])
def test_data_outlives_rewritten_history(repo, learn, known, released):
    store = learn(repo)
    if released:
        receipts.add(store, "3f9a1c2e", "pinned", who="dev-0", why="wanted")
        as_first_released(store)
    rewrite_history(repo)
    assert known(repo) == ["first"]


@pytest.mark.parametrize("released", [False, True])
def test_data_from_before_the_first_commit_is_kept(tmp_path, learn, known, released):
    store = learn(repo := Repo(tmp_path / "empty"))
    if released:
        as_first_released(store)
    repo.commit("Start", {"a.md": "a\n"})
    repo.git("remote", "add", "origin", UPSTREAM)
    assert known(repo) == ["first"]


@pytest.mark.parametrize("released", [False, True])
def test_data_follows_a_moved_folder_though_its_old_path_is_used_again(repo, tmp_path, learn, known, released):
    store = learn(repo)
    if released:
        as_first_released(store)
    moved = Repo(repo.path.rename(tmp_path / "moved"))
    assert known(Repo(repo.path, {"new.md": "New\n"})) == []
    assert known(moved) == ["first"]


def test_a_copy_of_a_folder_takes_nothing_from_it_and_a_worktree_shares_all(repo, tmp_path, learn, known):
    learn(repo)
    repo.git("worktree", "add", "-q", tmp_path / "worktree")
    assert known(Repo(shutil.copytree(repo.path, tmp_path / "copy"))) == []
    assert known(repo) == ["first"]
    assert len(Wellworn(tmp_path / "worktree").json("cases")) == 1


def test_a_folder_that_is_restored_or_cloned_again_keeps_its_data(repo, tmp_path, learn, known):
    learn(repo)
    shutil.copytree(repo.path.rename(tmp_path / "backup"), repo.path, copy_function=shutil.copy)
    assert known(repo) == ["first"]

    learn(shallow := clone_of(repo, tmp_path / "shallow", None, "--depth=1"), "shallow's")
    repo.commit("More", {"a.md": "a\n"})
    shutil.rmtree(shallow.path)
    assert known(clone_of(repo, shallow.path, None, "--depth=1")) == ["shallow's"]


@pytest.mark.parametrize("alias", ["work:", "w:"])
def test_a_remote_written_as_an_alias_shares_with_its_full_address(repo, tmp_path, learn, known, alias):
    learn(clone_of(repo, tmp_path / "full", UPSTREAM))
    short = clone_of(repo, tmp_path / "short", f"{alias}acme/app")
    short.git("config", "url.https://example.test/.insteadOf", alias)
    assert known(short) == ["first"]


@pytest.mark.parametrize("alias", ["work:", "w:"])
def test_data_that_is_stored_under_an_alias_is_still_found(repo, tmp_path, learn, known, alias):
    short = clone_of(repo, tmp_path / "short", f"{alias}acme/app")
    as_first_released(learn(short))
    learn(clone_of(repo, tmp_path / "full", UPSTREAM), "other")
    short.git("config", "url.https://example.test/.insteadOf", alias)
    assert known(short) == ["first"]


def test_a_mirror_does_not_rename_a_repository(repo, workspace_at):
    repo.git("remote", "add", "origin", UPSTREAM)
    repo.git("config", "url.https://mirror.test/cache/.insteadOf", "https://example.test/")
    assert workspace_at(repo.path).name == "acme/app"
