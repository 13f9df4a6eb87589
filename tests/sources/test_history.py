import pytest

from tests.support.repos import exporters_repo
from wellworn.errors import InputError
from wellworn.sources.git import Git
from wellworn.sources.history import read_diffs, read_history


def history(path, count=100):
    git = Git.open(path)
    return read_history(git, git.resolve("HEAD"), count)


def files(case):
    return [(file.action, file.path) for file in case.files]


def test_a_squashed_pull_request_is_one_case_with_its_number(repo):
    commit = repo.commit("Add a reader (#12)", {"é/图 1.py": "x\n", "logo.png": b"\0\1"}, author="dev-1")
    (case,) = history(repo.path)
    assert (case.id, case.pull_request, case.actor, case.success) == (commit, 12, "dev-1", True)
    assert files(case) == [("add", "logo.png"), ("add", "é/图 1.py")]


@pytest.mark.parametrize(
    ("message", "task", "number"),
    [
        ("Merge pull request #7 from acme/topic\n\nAdd a reader", "Add a reader", 7),
        ("Merge branch 'topic' into 'trunk'\n\nAdd a reader\n\nSee merge request acme/p!7", "Add a reader", 7),
        ("Merge branch 'topic'", "Test it", None),
    ],
)
def test_a_merge_is_one_case_by_the_author_of_its_branch(repo, message, task, number):
    repo.git("switch", "-qc", "topic")
    repo.commit("Start a reader", {"a.py": "a\n"}, author="dev-2")
    repo.commit("Test it", {"b.py": "b\n"}, author="dev-2")
    repo.git("switch", "-q", "trunk")
    repo.git("merge", "-q", "--no-ff", "topic", "-m", message)
    (case,) = history(repo.path)
    assert (case.task, case.pull_request, case.actor) == (task, number, "dev-2")
    assert files(case) == [("add", "a.py"), ("add", "b.py")]


def test_a_reverted_change_failed_until_the_revert_is_reverted(repo):
    repo.commit("Add a reader", {"a.py": "a\n"})
    repo.git("revert", "--no-edit", "HEAD")
    assert [(case.task, case.success) for case in history(repo.path)] == [("Add a reader", False)]
    repo.git("revert", "--no-edit", "HEAD")
    assert [(case.task, case.success) for case in history(repo.path)] == [("Add a reader", True)]


def test_a_pull_request_is_known_as_reverted_by_its_number(repo):
    repo.commit("Add a reader (#3)", {"a.py": "a\n"})
    repo.commit('Revert "Add a reader" (#4)\n\nReverts acme/project#3', {"a.py": None})
    assert [case.success for case in history(repo.path)] == [False]


def test_a_revert_is_known_by_its_title_after_a_rebase(repo):
    repo.commit("Add a reader", {"a.py": "a"})
    repo.commit(f'Revert "Add a reader"\n\nThis reverts commit {"1" * 40}.', {"a.py": None})
    assert [case.success for case in history(repo.path)] == [False]


def test_a_branch_that_a_bot_tidied_last_is_its_authors_work(repo):
    repo.git("switch", "-qc", "topic")
    repo.commit("Add a reader", {"a.py": "a"}, author="dev-2")
    repo.commit("Format", {"a.py": "b"}, author="pre-commit-ci[bot]")
    repo.git("switch", "-q", "trunk")
    repo.git("merge", "-q", "--no-ff", "topic", "-m", "Merge pull request #7 from acme/topic")
    assert [(case.task, case.actor) for case in history(repo.path)] == [("Add a reader", "dev-2")]


def test_a_squashed_proposal_is_no_case(repo):
    repo.commit('docs: Learn "Add a reader" (#9)', {"skills/readers/SKILL.md": "text"})
    assert history(repo.path) == []


def test_a_cherry_pick_names_the_commit_that_it_copies(repo):
    repo.git("switch", "-qc", "topic")
    original = repo.commit("Add a reader", {"a.py": "a\n"})
    repo.git("switch", "-q", "trunk")
    repo.git("cherry-pick", "-x", original)
    assert original in history(repo.path)[0].commits[1:]


def test_older_cases_use_the_name_that_a_file_has_today(repo):
    repo.commit("Create", {"old.py": "line\n" * 20})
    repo.commit("Edit", {"old.py": "line\n" * 21})
    repo.commit("Move", {"old.py": None, "src/new.py": "line\n" * 21})
    moved, edited, _ = history(repo.path)
    assert files(moved) == [("delete", "old.py"), ("add", "src/new.py")]
    assert [(file.path, file.was) for file in edited.files] == [("src/new.py", "old.py")]


def test_a_file_that_changed_its_format_is_the_same_file(repo):
    repo.commit("Note", {"CHANGES.rst": "Old\n===\n"})
    repo.commit("Convert", {"CHANGES.rst": None, "CHANGES.md": "# New\n"})
    assert files(history(repo.path)[1]) == [("add", "CHANGES.md")]


def test_dependency_bots_are_skipped_and_aliases_are_one_actor(repo):
    repo.commit("Map", {".mailmap": "dev-1 <dev-1@example.com> <laptop@example.com>\n"}, author="dev-1")
    repo.commit("Bump left-pad", {"lock": "2\n"}, author="dependabot[bot]")
    repo.commit("Edit", {"a.py": "a\n"}, author="laptop")
    assert [(case.task, case.actor) for case in history(repo.path)] == [("Edit", "dev-1"), ("Map", "dev-1")]


def test_addresses_in_titles_are_removed(repo):
    repo.commit("Thank dev-3@example.org", {"a": "a"})
    assert "@" not in history(repo.path)[0].task


def test_a_bare_clone_reads_the_same_and_a_shallow_one_skips_its_edge(tmp_path):
    repo = exporters_repo(tmp_path / "full")
    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    repo.git("clone", "-q", "--depth=3", repo.path.as_uri(), tmp_path / "shallow")
    assert history(tmp_path / "bare.git") == history(repo.path)
    assert history(tmp_path / "shallow") == history(repo.path, 2)


def test_the_users_git_settings_change_nothing(tmp_path):
    repo = exporters_repo(tmp_path / "project")
    git, cases = Git.open(repo.path), history(repo.path)
    diffs = read_diffs(git, [case.id for case in cases])
    for name, value in {"diff.noprefix": "true", "color.ui": "always", "diff.external": "false"}.items():
        repo.git("config", name, value)
    assert (history(repo.path), read_diffs(git, diffs)) == (cases, diffs)
    assert '+EXPORTERS["avro"]' in diffs[cases[0].id]


def test_a_huge_file_or_a_missing_one_does_not_hide_the_rest(repo):
    first = repo.commit("Data", {"data.csv": "1,2,3\n" * 30_000, "z.py": "small\n"})
    broken = repo.commit("Lost", {"lost.py": "lost\n"})
    last = repo.commit("Edit", {"y.py": "later\n"})
    blob = repo.git("rev-parse", "HEAD:lost.py")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    diffs = read_diffs(Git.open(repo.path), [last, broken, first])
    assert list(diffs) == [last, first]
    assert "+small" in diffs[first]
    assert len(diffs[first]) < 1000


@pytest.mark.parametrize("rev", ["no-such-rev", "--all", "^HEAD", "HEAD:README.md"])
def test_what_is_no_commit_is_refused_by_name(repo, rev):
    with pytest.raises(InputError, match="no revision"):
        Git.open(repo.path).resolve(rev)


def test_a_merged_proposal_with_its_link_is_no_case(repo):
    (repo.path / ".claude/skills").mkdir(parents=True)
    (repo.path / ".claude/skills/deploy").symlink_to("../../.agents/skills/deploy")
    tip = repo.commit('Learn "Deploy" (#4)', {".agents/skills/deploy/SKILL.md": "# Deploy\n"})
    assert read_history(Git.open(repo.path), tip, 10) == []


def test_a_squash_names_the_checkpoints_of_all_its_commits(repo):
    body = "* One\n\nEntire-Checkpoint: 0123456789ab\r\n\n* Two\n\n    Entire-Checkpoint: ba9876543210\n"
    repo.commit(f"Add a reader (#12)\n\n{body}", {"a.py": "a\n"})
    assert history(repo.path)[0].checkpoints == ("0123456789ab", "ba9876543210")


@pytest.mark.parametrize("message", ["Merge pull request #7 from acme/feat/reader", "Merge branch 'feat/reader'"])
def test_a_merge_names_its_branch_with_its_commits_and_their_checkpoints(repo, message):
    repo.git("switch", "-qc", "topic")
    inner = [repo.commit(f"Part {n}\n\nEntire-Checkpoint: {n:012}", {f"{n}.py": "a\n"}) for n in range(3)]
    repo.git("switch", "-q", "trunk")
    other = repo.commit("Other work\n\nEntire-Checkpoint: aaaaaaaaaaaa", {"b.py": "b\n"})
    repo.git("switch", "-q", "topic")
    repo.git("merge", "-q", "trunk", "-m", "Merge branch 'trunk' into topic")
    repo.git("switch", "-q", "trunk")
    repo.git("merge", "-q", "--no-ff", "topic", "-m", message)
    for count in (1, 100):
        case = history(repo.path, count)[0]
        assert (case.branch, sorted(case.checkpoints)) == ("feat/reader", [f"{n:012}" for n in range(3)])
        assert set(case.commits) & {*inner, other} == set(inner)
