from datetime import UTC, datetime

import pytest

from tests.support.transcripts import Cursor
from wellworn.usecases.sessions.ingest import ingest


@pytest.fixture
def cursor(repo):
    return Cursor(repo.path)


def test_no_command_is_taken_to_have_passed(cursor, cases_of):
    cursor.add_exporter("csv").commit("abc1234", "Add csv").reply("All tests pass.")
    (case,) = cases_of(cursor.append({"type": "turn_ended", "status": "success"}))
    assert [command.exit for command in case.commands] == [None, None, None]
    assert (case.success, case.reward, case.commits) == (False, 0.5, ())
    assert [file.path for file in case.files] == ["app/exporters/csv.py", "app/registry.py"]


def test_what_the_person_says_and_does_is_still_evidence(cursor, cases_of):
    cursor.say("Add a csv exporter").run("npm i").say("No, use pnpm").run("pnpm i").say("Looks good, thanks")
    found = {case.task: (case.corrections, case.reward) for case in cases_of(cursor.say("Fix the docs").refuse("make"))}
    assert found == {"Add a csv exporter": (("No, use pnpm",), 0.65), "Fix the docs": ((), 0.2)}


@pytest.mark.parametrize(
    ("clock", "time"),
    [
        ("Monday, Jun 2, 2025, 3:01 PM (UTC-5)", datetime(2025, 6, 2, 20, 1, tzinfo=UTC)),
        ("Monday, June 2, 2025, 12:10\u202fAM (UTC+5:30)", datetime(2025, 6, 1, 18, 40, tzinfo=UTC)),
        ("Monday, Feb 31, 2025, 3:01 PM (UTC)", None),
        ("yesterday", None),
    ],
)
def test_the_time_is_read_from_the_prompt(cursor, cases_of, clock, time):
    (case,) = cases_of(cursor.say("Fix the build", clock).run("make"))
    assert (case.task, case.time) == ("Fix the build", time)


def test_paths_from_another_machine_are_placed_though_it_read_elsewhere_first(cases_of):
    cursor = Cursor("/srv/clone").say("Fix the registry").create("/srv/me/.cursor/plans/a.plan.md", "plan\n")
    cursor.read("/opt/skills/tidy/SKILL.md", "").read("app/registry.py", "").create("app/registry.py", "a\n")
    cursor.call("Delete", {"path": "/srv/clone/old.py"})
    (case,) = cases_of(cursor.call("ApplyPatch", "*** Begin Patch\n*** Add File: /srv/clone/b.py\n+b\n*** End Patch"))
    assert [(file.path, file.action) for file in case.files] == [
        ("app/registry.py", "modify"),
        ("old.py", "delete"),
        ("b.py", "add"),
    ]
    assert "app/registry.py" in [source.name for source in case.sources]


def test_a_sub_agent_counts_with_its_parent(cursor, repo, cases_of):
    child = Cursor(repo.path, file=cursor.file.parent / "subagents/child.jsonl").say("Find the cause").run("make")
    assert [(case.session, case.parent_session) for case in cases_of(child)] == [("child", "s1")]


def test_a_name_that_fits_two_folders_is_nobodys(repo, workspace):
    (neighbour := repo.path.with_name("project-app")).mkdir()
    Cursor(neighbour).add_exporter("csv")
    assert ingest(workspace).files == {}


@pytest.mark.parametrize("said", ["<user_query>go</user_query>", "go"])
def test_a_short_prompt_is_not_cut_out_of_the_files_attached_to_it(cursor, cases_of, said):
    cursor.message("user", {"type": "text", "text": f"<attached_files>\ncargo gopher\n</attached_files>\n{said}"})
    (case,) = cases_of(cursor.run("cargo gopher"))
    assert [source.text for source in case.sources] == ["cargo gopher"]
