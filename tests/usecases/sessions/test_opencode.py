import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.transcripts import OpenCode
from wellworn.errors import InputError
from wellworn.usecases.sessions.ingest import ingest, ingested_cases


@pytest.fixture
def opencode(repo):
    return OpenCode(repo.path, "ses_1").say("Fix the build")


def change(database, script):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


def as_files(session):
    """As versions with no database kept it."""
    storage = Path.home() / ".local/share/opencode/storage"
    contents = {f"session/project/{session.session}": session.about}
    for message in session.messages:
        name = message["info"]["id"]
        contents[f"message/{session.session}/{name}"] = message["info"]
        contents |= {f"part/{name}/prt_{number}": part for number, part in enumerate(message["parts"])}
    for name, content in contents.items():
        (storage / name).parent.mkdir(parents=True, exist_ok=True)
        (storage / f"{name}.json").write_text(json.dumps(content, indent=2))
    return storage


def test_an_export_the_database_and_the_earlier_files_give_the_same_cases(opencode, workspace, cases_of):
    opencode.run("make", exit=2).add_exporter("csv").say("Rename the logger").create("log.py", "a\n")
    opencode.about["revert"] = {"messageID": opencode.messages[-2]["info"]["id"]}
    exported = cases_of(opencode.save())
    assert [case.reward for case in exported] == [0.5, 0.75, 0.0]

    storage = as_files(opencode)
    opencode.file.write_text(json.dumps(json.loads(opencode.file.read_text()), indent=2))
    runs = [ingest(workspace, paths) for paths in ([], [opencode.database], [storage], [opencode.file])]
    opencode.database.unlink()
    for done in (*runs, ingest(workspace)):
        assert (done.files, done.cases, done.changed, done.notes) == ({"opencode": 1}, 3, 0, [])


def test_a_database_is_read_while_opencode_writes_to_it(opencode, workspace):
    with closing(sqlite3.connect(opencode.database)) as writer:
        writer.execute("SELECT * FROM part").fetchall()
        opencode.run("make")
        writer.execute("DELETE FROM part")
        assert ingest(workspace).cases == 1


def test_a_broken_row_is_skipped_and_counted(opencode, workspace):
    opencode.run("make lost").run("make kept")
    change(opencode.database, "UPDATE part SET data = CAST(x'7bff' AS TEXT) WHERE data LIKE '%lost%'")
    done = ingest(workspace)
    assert (done.skipped, "opencode.db/ses_1, line 5" in done.skipped_at[0]) == (1, True)
    assert [command.run for command in ingested_cases(workspace)[0].commands] == ["make kept"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(file.read_bytes()[:5000]),
        lambda file: change(file, "DROP TABLE part"),
        lambda file: change(file, "ALTER TABLE session RENAME TO s; CREATE VIEW session AS SELECT * FROM s"),
    ],
    ids=["cut short", "other tables", "a view"],
)
def test_a_database_that_cannot_be_read_is_an_error_if_named_and_a_note_otherwise(opencode, workspace, damage):
    damage(opencode.run("make").database)
    assert "as OpenCode's database" in ingest(workspace).notes[0]
    with pytest.raises(InputError, match=r"Cannot read .*opencode\.db as OpenCode's database"):
        ingest(workspace, [opencode.database])


def test_messages_in_a_table_that_is_not_known_are_reported(repo, workspace):
    database = OpenCode(repo.path).database
    change(database, "CREATE TABLE session_message AS SELECT 's1' AS session_id, 'user' AS type")
    assert "unknown form of opencode's format" in ingest(workspace).notes[0]


def test_forks_sub_agents_and_scripted_runs_count_with_their_parent(opencode, repo, cases_of):
    fork = OpenCode(repo.path, "fork")
    fork.messages = [{**one, "info": {**one["info"], "id": "new"}} for one in opencode.run("make").messages]
    child = OpenCode(repo.path, "child", parentID="ses_1").say("Find the cause").run("make why")
    rules = [{"permission": "question", "pattern": "*", "action": "deny"}]
    script = OpenCode(repo.path, "script", permission=rules).say("Update the docs").run("make docs")
    cases = cases_of(opencode, fork.say("Rename the logger").run("make log"), child, script)
    assert sorted((case.session, case.parent_session, len(case.commands)) for case in cases) == [
        ("child", "ses_1", 1),
        ("fork", "ses_1", 1),
        ("script", "scripted runs of opencode on 2025-06-02", 1),
        ("ses_1", None, 1),
    ]


def test_what_the_person_ran_refused_or_stopped(opencode, cases_of):
    opencode.call("bash", {"command": "npm i"}, "The user rejected permission with this feedback: use pnpm", True)
    opencode.call("bash", {"command": "pnpm i", "workdir": "app"}, "timed out", exit=None)
    opencode.reply("", error={"name": "MessageAbortedError"})
    opencode.message("user", {"type": "text", "text": "The following tool was executed by the user", "synthetic": True})
    (case,) = cases_of(opencode.run("pytest"))
    assert [(command.run, command.exit) for command in case.commands] == [("cd app && pnpm i", None)]
    assert (case.task, case.corrections, case.reward) == ("Fix the build", ("use pnpm",), 0.15)


def test_an_edit_has_whole_lines_and_their_indentation_where_the_file_is_known(opencode, cases_of):
    given, diff = {"oldString": "1", "newString": "2"}, "@@ -1 +1 @@\n-a = 1\n+a = 2\n"
    opencode.read("seen.py", "    a = 1\n").call("edit", {"filePath": "seen.py", **given}, "", diff=diff)
    opencode.call("edit", {"filePath": "unseen.py", **given}, "", diff=diff)
    opencode.call("edit", {"filePath": "old.py", **given}, "", filediff={"before": "\tb = 1\n", "after": "\tb = 2\n"})
    opencode.call("apply_patch", {"patchText": "*** Begin Patch\n*** Add File: c.py\n+c\n*** End Patch"}, "")
    added = [line[1:] for line in cases_of(opencode)[0].diff.splitlines() if line[0] == "+" != line[1]]
    assert added == ["    a = 2", "a = 2", "\tb = 2", "c"]


def test_messages_saved_one_to_a_line_are_read(opencode, cases_of):
    prompt, answer = opencode.run("make", exit=2).messages
    lines = [{**prompt["info"], "content": "Fix it all"}, {**answer["info"], "content": "", "parts": answer["parts"]}]
    opencode.file.write_text("\n".join(map(json.dumps, lines)))
    (case,) = cases_of(opencode)
    assert (case.session, case.task, case.commands[0].exit) == ("ses_1", "Fix it all", 2)
