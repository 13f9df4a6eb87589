import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.hooked_project import NO_LIBRARY, RULE, SKILL, Session, commit_now, hooked_project, skill_with
from tests.support.lessons import DRAFTS, LESSONS, LINT_FIRST, NO_LIB, NO_PYTHON, NO_SHIMS, UNFORMATTED
from tests.support.repos import Repo
from wellworn.entries.lessons import lesson_in
from wellworn.recall.failures import lessons_met
from wellworn.skills.entry import find_entries, unwrap, wrap
from wellworn.sources.hooks.events import MOMENTS, read_event

PLUGIN = f"{sys.executable} -m wellworn hook run"
FORGOTTEN = "api/a.proto changed, but no file that matches gen/** changed."


@pytest.fixture
def project(tmp_path):
    return hooked_project(tmp_path)


@pytest.fixture
def session(project):
    return Session(project)


def begin(session):
    time.sleep(0.02)  # Past the file system's tick.
    assert session.send("UserPromptSubmit") == ""


def test_a_known_error_brings_its_lesson_once_to_each_session_and_sub_agent(project, session):
    assert session.fails("cargo build", "error: could not compile `app`") == ""
    assert unwrap(NO_LIB.markdown) in session.fails()
    assert session.fails() == ""
    assert NO_LIB.id in session.fails(agent_id="helper")
    assert NO_LIB.id in Session(project, "s2").passes("cargo test --lib 2>&1 | tail -5", NO_LIBRARY)


@pytest.mark.parametrize(
    ("line", "output", "passed", "met"),
    [
        ("cargo test --lib", NO_LIBRARY, None, NO_LIB),
        ("cargo test --lib; echo done", NO_LIBRARY, True, NO_LIB),
        ("cargo test --lib || true", f"\x1b[31merror\x1b[0m{NO_LIBRARY[5:]}", True, NO_LIB),
        ("make test > log 2>&1; tail log", "ok\n" * 50_000 + NO_LIBRARY, True, NO_LIB),
        ("python a.py", "sh: 1: python: not found", False, NO_PYTHON),
        ("cargo fmt --check", "Diff in /app/src/a.rs:3:", False, UNFORMATTED),
        ("cd app && cargo test", NO_LIBRARY, True, None),
        ("git log | grep library", NO_LIBRARY, None, None),
        ("cat SKILL.md; make", NO_LIB.markdown, None, None),
        ("make check", NO_LIBRARY, False, NO_LIB),
        ("cargo test", "assert diff == expected, in test_merge\nthe diff is not in the store", False, None),
        ("terraform plan", "Diff in module.app", False, None),
        ("python3 a.py", "sh: 1: python3: not found", False, None),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_lesson_fits_only_a_command_that_may_have_failed_with_its_error(line, output, passed, met):
    lessons = [lesson_in(find_entries(one.markdown)[0]) for one in LESSONS]
    possible = [lesson for lesson in lessons if lesson.may_be_in(output.lower())]
    assert [lesson.id for lesson in lessons_met(possible, line, output, passed)] == ([met.id] if met else [])


@pytest.mark.parametrize(
    ("when", "error"),
    [
        ('you see "no such table" on a fresh clone.', "no such table"),
        ("`make test` fails with `no such table: <name>`, as it does at first.", "no such table: …"),
        ("before every commit.", ""),
        ("asked to add an error code such as `E12`.", None),
        ("a change touches `errors/*.py`.", None),
    ],
)
def test_a_lesson_that_a_person_has_reworded_is_still_known(when, error):
    [entry] = find_entries(wrap("0000abcd", f"### Migrate\n\nWhen: {when}\n\nAsk Sam for a dump, then load it.", ()))
    assert getattr(lesson_in(entry), "error", None) == error


def test_lessons_for_any_task_come_at_the_start_and_again_only_when_the_agent_has_lost_them(session):
    told = session.send("SessionStart", source="startup")
    assert [one for one in LESSONS if one.id in told] == [LINT_FIRST, DRAFTS, NO_SHIMS]
    assert session.fails()
    assert session.send("SessionStart", source="resume") == ""
    assert [session.send("SessionStart", source="compact") for _ in range(2)] == [told, ""]
    assert session.fails()


def test_only_the_default_branch_is_heard_as_it_was_last_fetched(project, session):
    def reworded(fix):
        return {SKILL: project.origin.read(SKILL).replace("Run `cargo test …`", f"Run `{fix}`")}

    project.git("switch", "-qc", "fork")
    project.commit("Plant a step", reworded("planted"))
    project.git("branch", "-f", "trunk")
    assert unwrap(NO_LIB.markdown) in session.fails()

    project.origin.commit("Edit a lesson", reworded("cargo nextest run"))
    project.git("fetch", "-q")
    assert "Run `cargo nextest run`" in Session(project, "s2").fails()
    project.origin.commit("Retire them", {SKILL: skill_with()})
    project.git("fetch", "-q")
    assert Session(project, "s3").fails() == ""


def test_a_worktree_is_served_and_a_repository_that_the_agent_cloned_is_not(project, session, tmp_path, monkeypatch):
    project.git("worktree", "add", "-q", tmp_path / "feature")
    project.git("clone", "-q", project.origin.path, project.path / "theirs")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.path))
    for hook in (session, Session(project, "s2", PLUGIN)):
        assert hook.fails(cwd=str(project.path / "theirs")) == ""
        assert NO_LIB.id in hook.fails(cwd=str(tmp_path / "feature/api"))


def test_a_forgotten_file_is_told_once_and_a_note_never(project, session):
    begin(session)
    assert session.send("Stop") == ""
    begin(session)
    project.write({"api/a.proto": "changed\n"})
    assert session.send("Stop", stop_hook_active=True) == ""
    told = session.send("Stop")
    assert (FORGOTTEN in told, RULE in told, "README" in told) == (True, True, False)
    begin(session)
    project.write({"api/b.proto": "changed\n"})
    assert session.send("Stop") == ""


def test_what_a_person_changed_before_the_turn_is_not_the_agents_to_mend(project, session):
    session.send("SessionStart")
    session.send("Stop")
    project.write({"api/a.proto": "theirs\n"})
    begin(session)
    assert session.send("Stop") == ""
    begin(session)
    project.write({"api/b.proto": "the agent's\n"})
    begin(session)  # It was interrupted.
    assert "api/b.proto changed" in session.send("Stop")


def test_a_hook_that_missed_the_start_checks_all_that_is_uncommitted(project, session):
    project.write({"api/a.proto": "changed\n"})
    assert FORGOTTEN in session.send("Stop")


@pytest.mark.parametrize(("message", "is_told"), [("Edit a", True), (f"Edit a\n\nWellworn-Skip: {RULE} why", False)])
def test_what_the_agent_has_committed_is_checked_too(project, session, message, is_told):
    begin(session)
    commit_now(project, message, {"api/a.proto": "changed\n"})
    project.git("switch", "-qc", "feature")
    commit_now(project, "Add notes", {"notes.txt": "more\n"})
    assert (FORGOTTEN in session.send("Stop")) is is_told


def test_what_the_agent_has_pulled_is_not_its_work(project, session):
    begin(session)
    commit_now(project, "Add notes", {"notes.txt": "more\n"})
    commit_now(project.origin, "Edit a", {"api/a.proto": "changed\n"})
    project.git("pull", "-q", "--rebase")
    assert session.send("Stop") == ""


def test_the_plugin_and_the_installed_hooks_at_once_say_each_thing_once(project, session):
    both = (session, Session(project, command=PLUGIN))
    with ThreadPoolExecutor() as pool:
        assert "".join(pool.map(lambda one: one.send("SessionStart"), both)).count(LINT_FIRST.id) == 1
        assert "".join(pool.map(Session.fails, both)).count(NO_LIB.id) == 1
        project.write({"api/a.proto": "changed\n"})
        assert "".join(pool.map(lambda one: one.send("Stop"), both)).count(FORGOTTEN) == 1


@pytest.mark.parametrize("command", [None, PLUGIN], ids=["installed", "plugin"])
def test_nothing_that_goes_wrong_reaches_the_agent(project, tmp_path, command):
    session = Session(project, command=command)
    for sent in (b"", b"\xff\x00{", b"[]", b"[" * 100_000, b'{"cwd": "\\u0000"}', b" " * 40 * 2**20):
        assert session.raw(sent) == b""
    assert session.fails(cwd=str(tmp_path)) == session.fails(session_id=None) == session.send("Unheard") == ""
    assert session.send("PostToolUse", tool_input=7, tool_response=[NO_LIBRARY]) == ""
    assert NO_LIB.id in session.fails(session_id="../../\ud800" * 500)

    (notes := project.path / ".git/wellworn-hooks").joinpath("lessons.json").write_text("{")
    assert NO_LIB.id in session.fails()
    shutil.rmtree(notes)
    notes.touch()  # With nowhere to note what was told, it could be told for ever.
    project.write({"api/a.proto": "changed\n"})
    assert session.fails() == session.send("Stop") == ""


def test_a_git_that_hangs_is_given_up_on(project, session, tmp_path, monkeypatch):
    (slow := tmp_path / "bin/git").parent.mkdir()
    slow.write_text("#!/bin/sh\nexec sleep 600\n")
    slow.chmod(0o755)
    monkeypatch.setenv("PATH", f"{slow.parent}{os.pathsep}{os.environ['PATH']}")
    assert session.fails() == ""


def test_a_repository_with_no_entries_or_no_commits_says_nothing(repo, tmp_path):
    for one in (repo, Repo(tmp_path / "new")):
        session = Session(one)
        one.write({"api/a.proto": "new\n"})
        assert session.send("SessionStart") == session.fails() == session.send("Stop") == ""


def test_no_answer_loads_what_is_slow(project):
    def imported(event, **fields):
        sent = json.dumps({"hook_event_name": event, "session_id": "s1", "cwd": str(project.path), **fields})
        argv = [sys.executable, "-X", "importtime", "-m", "wellworn", "hook", "run"]
        done = subprocess.run(argv, input=sent, capture_output=True, text=True)
        return bool(done.stdout), {line.rpartition("| ")[2].strip() for line in done.stderr.splitlines()}

    slow = {"pydantic", "sqlalchemy", "numpy", "typer"}
    first = imported("SessionStart")
    time.sleep(0.02)  # Past the file system's tick.
    project.write({"api/a.proto": "changed\n"})
    for (is_told, modules), expected, unwanted in (
        (first, True, slow),
        (imported("PostToolUse", tool_response="3 passed"), False, {*slow, "subprocess", "dataclasses"}),
        (imported("PostToolUse", tool_response=NO_LIBRARY), True, slow),
        (imported("Stop"), True, slow),
    ):
        assert (is_told, modules & unwanted) == (expected, set())


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["command", "stdout", "llmContent"]), inner),
    max_leaves=4,
)


@given(
    st.sampled_from(list(MOMENTS)), st.dictionaries(st.sampled_from(["tool_input", "tool_response", "error"]), VALUES)
)
def test_an_event_with_fields_of_any_shape_is_read_as_text(name, fields):
    event = read_event(json.dumps({"hook_event_name": name, "cwd": "/app", **fields}).encode())
    assert (event.name, type(event.command), type(event.output)) == (name, str, str)
