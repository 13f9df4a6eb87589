"""The real command, in real repositories."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.checked_project import CHANGESET, PROTO, SKILL, SOURCES, TWINS, checked_project, skill_of
from tests.support.command import Wellworn
from tests.support.conventions import convention
from tests.support.repos import Repo
from wellworn.api import Repository
from wellworn.model.status import Status
from wellworn.skills.snapshot import snapshot_of
from wellworn.store import patterns
from wellworn.usecases.default_branch.copies import Grant, keep_grant, keep_snapshot

FORGETFUL = {"api/memo.proto": "1\n"}
WARNED = [("warning", "gen/**")]
SETTINGS = ".github/wellworn.yml"


@pytest.fixture
def project(tmp_path):
    return checked_project(tmp_path / "project")


def lacking(path, *options):
    done = Wellworn(path).run("check", "--json", *options)
    assert done.stdout, done.stderr
    found = [(one["level"], one["path"]) for one in json.loads(done.stdout)]
    assert done.returncode == any(level == "warning" for level, _ in found), done.stderr
    return found


def remark(path, *options):
    done = Wellworn(path).run("check", *options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (0, "", 1), done.stderr
    return done.stderr


def cloned(project, *options):
    path = project.path.with_name("clone")
    project.git("clone", "-q", *options, f"file://{project.path}", path)
    return path if "--bare" in options else Repo(path)


def on_branch(project, message, files, name="work"):
    project.git("switch", "-qc", name, "trunk")
    return project.commit(message, files)


def install_hook(project, stage, *options):
    hook = project.path / ".git/hooks" / stage
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m wellworn {shlex.join(options)} "$@"\n')
    hook.chmod(0o755)


def attempt(path, *args):
    return subprocess.run(["git", "-C", path, *args], capture_output=True, text=True)


def header(path):
    return f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n"


def test_forgotten_file_is_a_warning_until_it_is_changed_and_no_store_is_made(project, own_home):
    project.write(FORGETFUL)
    done = Wellworn(project.path / "src").run("check", "--unreviewed")

    assert (done.returncode, done.stderr) == (1, "")
    cause, command, closing = done.stdout.splitlines()
    assert cause == "warning: api/memo.proto changed, but no file that matches gen/** changed."
    assert "`make proto`" in command
    assert f"Wellworn-Skip: {PROTO.id}" in closing
    project.write({"gen/new.go": ""})
    assert remark(project.path) == "Nothing is missing: 2 changed files, 3 entries.\n"
    assert list(own_home.iterdir()) == []


def test_new_files_count_and_ignored_touched_or_restored_ones_do_not(project):
    project.write(FORGETFUL)
    project.git("add", "-A")
    project.write({"api/memo.proto": "0\n", "db/é b.sql": "", "src/a.tmp": ""})
    os.utime(project.path / "api/user.proto", (1, 1))
    project.git("config", "diff.autoRefreshIndex", "false")

    assert lacking(project.path) == [("warning", "db/é b.yml")]


def test_staged_change_is_not_completed_by_a_file_that_is_not_staged(project):
    project.write(FORGETFUL | {"gen/memo.go": "1\n"})
    project.git("add", "api")

    assert (lacking(project.path, "--staged"), lacking(project.path)) == (WARNED, [])


def test_change_cannot_alter_the_entries_or_settings_that_it_is_held_against(project):
    on_branch(project, "Drop the rules", {SKILL: None, SETTINGS: "proposals:\n  skill_repository: a/b\n", **FORGETFUL})

    assert lacking(project.path, "--base", "trunk") == WARNED


def test_entry_counts_as_a_person_has_edited_it(project):
    project.commit("Soften", {SKILL: project.read(SKILL).replace("1. Run", "1. Usually, run").replace("\n", "\r\n")})
    project.write(FORGETFUL)

    assert lacking(project.path) == [("note", "gen/**")]


def test_base_is_compared_from_the_merge_base_with_titles_and_trailers(project):
    on_branch(project, "fix: a crash", {"src/a.js": "1\n"})
    project.git("switch", "-q", "trunk")
    project.commit("Somebody else forgets", {"db/a.sql": "1\n"})
    project.git("switch", "-q", "work")
    base = ("--base", "trunk")

    assert lacking(project.path, *base) == [("warning", ".changeset/*.md")]
    assert lacking(project.path, *base, "--title", "chore: tidy") == []
    assert lacking(project.path, *base, "--label", "bug", "--label", f"wellworn-skip:{CHANGESET.id}") == []
    project.git("commit", "-q", "--allow-empty", "-m", f"Explain\n\nWellworn-Skip: {CHANGESET.id} never released")
    assert remark(project.path, *base) == "1 finding waived. Nothing else is missing.\n"
    project.write(FORGETFUL)
    assert (lacking(project.path, *base), lacking(project.path, *base, "--head", "HEAD")) == (WARNED, [])


def test_shallow_clone_and_linked_worktree_use_the_remotes_entries(project, tmp_path):
    project.commit("More", {"x": ""})
    clone = cloned(project, "--depth=1")
    clone.commit("Drop the rules, unreviewed", {SKILL: None})
    clone.git("worktree", "add", "-q", "--detach", tmp_path / "linked")
    (tmp_path / "linked/api/memo.proto").write_text("1\n")

    assert (lacking(tmp_path / "linked"), lacking(clone.path)) == (WARNED, [])


def test_ci_checkout_of_a_merge_is_checked_against_its_hidden_parent(project, tmp_path):
    on_branch(project, "Drop the rules", {SKILL: None, **FORGETFUL})
    project.git("switch", "-qc", "merged", "trunk")
    project.git("merge", "-q", "--no-ff", "-m", "Merge", "work")
    ci = Repo(tmp_path / "ci")
    ci.git("fetch", "-q", "--depth=1", f"file://{project.path}", "merged:refs/remotes/pull/1", "trunk:refs/base")
    ci.git("switch", "-q", "--detach", "pull/1")

    assert lacking(ci.path, "--base", "refs/base") == WARNED
    assert "does not know it" in remark(ci.path)


def test_clone_of_only_a_forks_branch_takes_no_entries_from_it(project):
    on_branch(project, "Own rules", {SKILL: skill_of(convention("src/**", "db/a.sql"))})
    project.git("switch", "-q", "trunk")
    clone = cloned(project, "--depth=1", "--branch=work")
    clone.write({"src/a.js": "1\n"})

    assert "--rules-from" in remark(clone.path)
    assert lacking(clone.path, "--rules-from", "HEAD") == [("warning", "db/a.sql")]
    clone.git("fetch", "-q", "--depth=1", "origin", "trunk:base")
    clone.commit("More", {})
    assert "--deepen" in Wellworn(clone.path).refusal("check", "--base", "base")


def test_only_branch_is_the_default_whatever_its_name(tmp_path):
    project = checked_project(tmp_path / "project", "develop")
    project.write(FORGETFUL)

    assert lacking(project.path) == WARNED


def test_merge_is_held_only_to_what_it_adds_to_both_sides(project):
    lines = "a\nb\nc\nd\ne\n"
    project.commit("Grow", {"api/memo.proto": lines})
    on_branch(project, "Ours", {"api/memo.proto": f"ours\n{lines}"})
    project.git("switch", "-q", "trunk")
    project.commit("Theirs", {"api/memo.proto": f"{lines}theirs\n", "db/a.sql": "1\n"})
    project.git("switch", "-q", "work")
    project.git("merge", "-q", "--no-commit", "trunk")

    assert lacking(project.path) == lacking(project.path, "--staged") == []
    assert lacking(project.path, "--base", "trunk") == WARNED
    project.write({"api/user.proto": "slipped in\n"})
    assert lacking(project.path) == WARNED


@pytest.mark.parametrize("stage", ["pre-merge-commit", "commit-msg"])
def test_hook_lets_a_merge_through(project, stage):
    on_branch(project, "Forget", FORGETFUL)
    project.git("switch", "-q", "trunk")
    install_hook(project, stage, "check", "--staged", *["--message-file"] * (stage == "commit-msg"))
    done = attempt(project.path, "merge", "--no-ff", "-m", "Merge", "work")

    assert (done.returncode, "Nothing is missing" in done.stderr) == (0, True), done.stderr


def test_stopped_rebase_is_checked_with_the_message_of_its_commit(project):
    on_branch(project, f"Both\n\nWellworn-Skip: {TWINS.id}", FORGETFUL | {"db/a.sql": "1\n"})
    project.git("switch", "-q", "trunk")
    project.commit("Clash", {"api/memo.proto": "2\n"})

    assert attempt(project.path, "rebase", "trunk", "work").returncode
    assert lacking(project.path) == lacking(project.path, "--staged") == WARNED


def test_before_the_first_commit_every_file_is_new(project, tmp_path):
    fresh = Repo(tmp_path / "fresh")
    fresh.write(FORGETFUL)
    assert "no commits yet" in remark(fresh.path)

    fresh.git("fetch", "-q", project.path, "trunk:refs/remotes/origin/trunk")
    assert lacking(fresh.path) == WARNED


@pytest.mark.parametrize("is_linked", [False, True])
def test_published_hook_sees_what_commit_all_stages_and_obeys_a_trailer(project, tmp_path, is_linked):
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    install_hook(project, *hooks[0]["stages"], *hooks[0]["entry"].split()[1:])
    path = tmp_path / "linked" if is_linked else project.path
    if is_linked:
        project.git("worktree", "add", "-q", path)
    (path / "api/memo.proto").write_text("1\n")

    refused = attempt(path, "commit", "-am", f"Comment\n\n# Wellworn-Skip: {PROTO.id}")
    assert (refused.returncode, "make proto" in refused.stderr) == (1, True)
    assert attempt(path, "commit", "-am", f"Comment\n\nWellworn-Skip: {PROTO.id} only a comment").returncode == 0


def test_index_of_another_repositorys_hook_is_not_taken(project, repo, monkeypatch):
    project.write(FORGETFUL)
    project.git("add", "-A")
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo.path / ".git/index"))

    assert lacking(project.path, "--staged") == WARNED


def test_message_file_gives_the_title_without_comments_or_the_diff_below(project, tmp_path):
    project.write({"src/a.js": "1\n"})
    message = tmp_path / "message"
    message.write_bytes(b"# Say why\r\nfix: caf\xe9\r\n# ---------- >8 ----------\r\nWellworn-Skip: all\r\n")

    assert lacking(project.path) == [("note", ".changeset/*.md")]
    assert lacking(project.path, "--message-file", message) == [("warning", ".changeset/*.md")]


def test_batch_in_a_bare_clone_adds_unreviewed_patterns_only_when_asked(project, workspace_at, tmp_path):
    bare = cloned(project, "--bare")
    store = workspace_at(bare).store
    for status, needs in ((Status.DETECTED, "src/a.js"), (Status.IGNORED, "db/a.yml")):
        patterns.add(store, convention("api/*.proto", needs, status=status), who="test", why="test")
    cases = [{"task": "Change", "diff": header("api/memo.proto") + header("x")}, {"task": "Talk", "success": False}]
    (batch := tmp_path / "batch.jsonl").write_text("".join(f"{json.dumps(case)}\n" for case in cases))

    def paths(*options, stdin=""):
        done = Wellworn(bare).run("check", "--json", "--batch", *options, stdin=stdin)
        assert done.returncode == 1, done.stderr
        return [[one["path"] for one in found] for found in json.loads(done.stdout)]

    assert paths("-", stdin=batch.read_text()) == [["gen/**"], []]
    assert paths(batch, "--unreviewed") == [["gen/**", "src/a.js"], []]
    assert "no working tree" in Wellworn(bare).refusal("check")


def test_skill_repositorys_entries_are_those_of_the_last_sync(tmp_path, workspace_at, own_home):
    project = Repo(tmp_path / "project", SOURCES | {SETTINGS: "proposals:\n  skill_repository: acme/skills\n"})
    project.write(FORGETFUL)
    assert "wellworn sync" in remark(project.path)
    assert list(own_home.iterdir()) == []

    store = workspace_at(project.path).store
    keep_grant(store, Grant(name="acme/skills", id=1, source="acme/app"))
    keep_snapshot(store, "acme/skills", snapshot_of("main", "0", {SKILL: "100644"}, {SKILL: skill_of(PROTO).encode()}))
    assert lacking(project.path) == WARNED


def test_repository_with_no_entries_is_told_so(repo):
    assert "no entry in trunk" in remark(repo.path)


def test_annotation_is_one_line_whatever_the_file_is_called(project):
    project.write({"api/a,b%0A\n::error::x.proto": "", "src/a.js": "1\n"})
    warning, note, _ = Wellworn(project.path).run("check", "--format", "github").stdout.splitlines()

    assert warning.startswith(f"::warning file=api/a%2Cb%250A%0A%3A%3Aerror%3A%3Ax.proto,title={PROTO.id}%3A Regen")
    assert note.startswith("::notice file=src/a.js,")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--staged", "--base", "trunk"], "only one of"),
        (["--head", "trunk"], "needs --base"),
        (["--base=--output=x"], "no revision '--output=x'"),
        (["--base="], "no revision ''"),
        (["--rules-from", "nowhere"], "no revision 'nowhere'"),
        (["--message-file", "missing"], "Cannot read missing"),
        (["--batch", "missing"], "Cannot read missing"),
        (["--format", "github", "--json"], "neither"),
    ],
)
def test_bad_usage_is_refused_with_its_cause(project, options, cause):
    assert cause in Wellworn(project.path).refusal("check", *options)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "it is not JSON"),
        ('{"diff": ""}', 'a case needs a "task"'),
        ('{"task": "x", "diff": "api/memo.proto"}', '"diff" names no file'),
        ('{"task": "x", "diffs": ""}', '"diffs" is no field'),
    ],
)
def test_broken_line_refuses_the_batch_and_is_named(project, tmp_path, line, cause):
    (batch := tmp_path / "batch.jsonl").write_text(f'{{"task": "x"}}\n{line}\n')

    assert f"batch.jsonl, line 2: {cause}" in Wellworn(project.path).refusal("check", "--batch", batch)


def test_plain_check_loads_nothing_heavy_though_there_are_settings(project):
    project.commit("Settle", {SETTINGS: "proposals:\n  max_open: 1\n  # skill_repository: acme/skills\n"})
    project.write(FORGETFUL)
    argv = [sys.executable, "-X", "importtime", *Wellworn(project.path).argv[1:], "check", "--json"]
    done = subprocess.run(argv, capture_output=True, text=True)

    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "wellworn.checking.findings" in loaded) == (1, True)
    assert loaded.isdisjoint({"pydantic", "pydantic_core", "sqlalchemy", "numpy", "yaml", "rich", "markdown_it"})


def test_python_api_gives_the_same_findings(project):
    project.write(FORGETFUL)
    with Repository(project.path) as repository:
        assert [(one.path, one.command) for one in repository.check()] == [("gen/**", "make proto")]
        assert repository.check(staged=True) == []
