"""Sessions that the Entire tool keeps in git."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.command import Wellworn
from tests.support.entire import BRANCH, Entire
from tests.support.secrets import github_token
from tests.support.transcripts import ClaudeCode, Codex
from wellworn.model.settings import SETTINGS_PATH
from wellworn.sources.checkpoints import copies
from wellworn.sources.packed import ZSTANDARD
from wellworn.sources.transcripts import codex_cli
from wellworn.sources.transcripts.opencode_database import SQLITE
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.sessions.forget import allow_again, forget
from wellworn.usecases.sessions.ingest import ingest, ingested_cases
from wellworn.usecases.sessions.push import Team, push


@pytest.fixture
def entire(repo, tmp_path):
    return Entire(repo.path, tmp_path)


def clone_of(repo, folder, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    subprocess.run(["git", "clone", "-q", *options, f"file://{repo.path}", folder], check=True)
    return folder


def sessions(workspace):
    return sorted(case.session for case in ingested_cases(workspace))


def test_each_agents_session_is_read_with_its_author_checkpoint_and_branch(recorder, entire, workspace):
    checkpoint = entire.save(entire.session("s1", recorder).add_exporter("csv"), by="Ann", agent="Agent", branch="csv")
    assert ingest(workspace).files == {recorder.agent: 1}
    (case,) = ingested_cases(workspace)
    assert (case.actor, case.unverified, case.checkpoints, case.branch) == ("Ann", True, (checkpoint,), "csv")
    assert [file.path for file in case.files] == ["app/exporters/csv.py", "app/registry.py"]


def test_every_layout_is_read(entire, workspace):
    def transcript(name):
        return entire.session(name).add_exporter("csv").file.read_bytes()

    entire.save(entire.session("unnumbered").add_exporter("csv"), folder="")
    entire.save(entire.session("own-ref").add_exporter("csv"), own_ref=True)
    entire.save({"full.log": transcript("log")}, folder="", session_id="2025-06-02-log")
    entire.save(transcript("undescribed"))
    lines = transcript("chunked").splitlines()
    chunks = {f"full.jsonl{f'.{n:03}' if n else ''}": line for n, line in enumerate(lines)}
    entire.save(chunks, session_id="chunked")
    helper = entire.session("main", isSidechain=True, agentId="a1").add_exporter("xml").file.read_bytes()
    entire.save({"tasks/toolu_1/agent-a1.jsonl": helper, "tasks/toolu_1/checkpoint.json": b"{}"}, folder="")
    entire.commit({"README.md": b"Stray", "apps/web/full.jsonl": transcript("stray")}, "Oops")

    assert ingest(workspace).notes == []
    assert sessions(workspace) == ["chunked", "log", "main/a1", "own-ref", "undescribed", "unnumbered"]
    assert {(case.actor, case.success, len(case.checkpoints)) for case in ingested_cases(workspace)} == {
        ("dev-1", True, 1)
    }


def test_only_the_longest_copy_is_read_and_only_when_it_is_new(entire, workspace):
    session = entire.session("s1").add_exporter("csv")
    first = entire.save(session, session_id="2025-06-02-s1")
    second = entire.save(session.add_exporter("xml"))
    entire.save(entire.session("s2").add_exporter("ini"))
    assert ingest(workspace).files == {"claude-code": 2}
    assert [case.checkpoints for case in ingested_cases(workspace, "s1")] == [(first,), (second,)]
    assert (ingest(workspace).files, ingest(workspace).unchanged_files) == ({}, 2)

    third = entire.save(session.add_exporter("yaml"))
    done = ingest(workspace)
    assert (done.files, done.unchanged_files, done.cases) == ({"claude-code": 1}, 1, 3)

    before = ingested_cases(workspace)
    entire.commit({f"{third[:2]}/{third[2:]}": None}, "Cleanup")
    assert (ingest(workspace).files, ingested_cases(workspace)) == ({}, before)


def test_a_task_has_the_checkpoint_that_took_its_edits(entire, workspace):
    session = entire.session("s1").add_exporter("csv")
    entire.save(session, files_touched=["somebody/elses.py"])
    session.say("Explain how the registry finds its exporters").run("grep -r EXPORTERS app")
    session.add_exporter("xml")
    both = entire.save(session, files_touched=["app/registry.py"])
    ingest(workspace)
    assert [case.checkpoints for case in ingested_cases(workspace)] == [(both,), (), (both,)]


def test_a_shorter_copy_stands_in_for_one_that_the_clone_has_lost(repo, entire, workspace):
    session, lost = entire.session("s1").add_exporter("csv"), entire.session("s2").add_exporter("ini")
    entire.save(session)
    for one in (session.add_exporter("xml"), lost):
        entire.save(one)
        blob = repo.git("hash-object", one.file)
        (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    (note,) = ingest(workspace).notes
    assert (sessions(workspace), note.startswith("Not read: 1 session in")) == (["s1"], True)
    assert ingest(workspace).notes == []

    repo.git("hash-object", "-w", session.file, lost.file)
    assert (ingest(workspace).notes, sessions(workspace)) == ([], ["s1", "s1", "s2"])


def test_a_shorter_copy_stands_in_for_one_that_is_damaged(entire, workspace):
    entire.save(entire.session("s1").add_exporter("csv"))
    damaged = entire.save(b"\0" * 50_000, session_id="s1")
    (note,) = ingest(workspace).notes
    assert (sessions(workspace), f"in checkpoint {damaged}" in note) == (["s1"], True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_that_were_saved_again_on_windows_read_the_same(entire, workspace, encoding):
    transcript = entire.session("s1").add_exporter("csv").file.read_text()
    files = {"full.jsonl": transcript, "metadata.json": '{"session_id": "s1",\n"branch": "csv"}\n'}
    entire.commit({f"bb/0000000001/0/{n}": t.replace("\n", "\r\n").encode(encoding) for n, t in files.items()}, "Save")
    assert (ingest(workspace).notes, [case.branch for case in ingested_cases(workspace)]) == ([], ["csv"])


def test_what_would_get_round_the_limits_is_not_read(entire, workspace):
    entire.save({f"full.jsonl.{n:03}": b"{}" for n in range(copies.MAX_PARTS + 1)}, session_id="parts")
    for name, start in (("packed", ZSTANDARD), ("database", SQLITE)):
        entire.save(start, session_id=name)
    entire.save(entire.session("s1").add_exporter("csv"), files_touched=[f"{n}.py" for n in range(10_000)])
    unread, too_long = ingest(workspace).notes
    assert unread.startswith("Not read: 2 transcripts")
    assert ("is compressed or a database" in unread, too_long.endswith("or 20 parts.")) == (True, True)
    assert [len(case.checkpoints) for case in ingested_cases(workspace)] == [1]


def test_metadata_of_several_megabytes_is_read(entire, workspace):
    entire.save(entire.session("s1").add_exporter("csv"), branch="csv", attribution="x" * 5 * 2**20)
    ingest(workspace)
    assert [case.branch for case in ingested_cases(workspace)] == ["csv"]


def test_a_note_quotes_no_secret(entire, workspace):
    entire.save(b'{"ann@corp.example": 1}', session_id=f"{'x' * 30} {github_token()}")
    (note,) = ingest(workspace).notes
    assert (note.count("[redacted]"), "ghp_" in note) == (2, False)


def test_a_parent_is_read_before_a_fork_that_was_saved_first(entire, workspace):
    parent = entire.session("parent").add_exporter("csv")
    fork = entire.session("fork", forkedFrom={"sessionId": "parent"})
    for line in parent.file.read_text().splitlines():
        fork.append(json.loads(line) | {"sessionId": "fork", "forkedFrom": {"sessionId": "parent"}})
    fork.count = 100
    entire.save(fork.add_exporter("xml"))
    entire.save(parent, created_at="2026-01-01T00:00:00Z")
    ingest(workspace)
    found = [(case.session, case.parent_session, case.task[-4:]) for case in ingested_cases(workspace)]
    assert found == [("parent", None, "csv."), ("fork", "parent", "xml.")]


def test_the_actor_is_named_as_in_history_and_never_after_a_migration(repo, entire, workspace):
    repo.commit("Work", {"a": "1"}, author="ann")
    entire.save(entire.session("renamed").add_exporter("csv"), by="Ann Lee", email="ANN@example.com")
    entire.save(entire.session("unnamed").add_exporter("csv"), by="Unknown", email="ann@example.com")
    entire.save(entire.session("unknown").add_exporter("csv"), by="Unknown", email="unknown@local")
    trailed = entire.save(entire.session("trailed").add_exporter("csv"), by="Unknown", email="unknown@local")
    repo.commit(f"More\n\nEntire-Checkpoint: {trailed}", {"a": "2"}, author="bob")
    moved = {name: entire.session(name).add_exporter("csv").file.read_bytes() for name in ("m1", "m2", "m3")}
    entire.commit({"bb/0000000001/0/full.jsonl": moved["m1"], "bb/0000000002/0/full.jsonl": moved["m2"]}, "Move")
    subject = "Import checkpoint bb0000000003 (migrated from git-branch)"
    entire.commit({"0/full.jsonl": moved["m3"]}, subject, "refs/entire/checkpoints/03/bb0000000003")
    ingest(workspace)
    actors = {case.session: case.actor for case in ingested_cases(workspace)}
    nobody = dict.fromkeys(("unknown", "m1", "m2", "m3"))
    assert actors == {"renamed": "ann", "unnamed": "ann", "trailed": "bob", **nobody}


@pytest.mark.parametrize("own_first", [True, False])
def test_a_session_that_is_also_on_this_machine_is_one_set_of_cases(repo, entire, workspace, own_first):
    secret = github_token()
    session = ClaudeCode(repo.path).add_exporter("csv", prompt=f"Add a {{}} exporter that signs in with {secret}")
    facts = {"session_id": "s1", "created_at": session.now()}
    whole = session.add_exporter("xml").file.read_bytes()
    if not own_first:
        session.file.unlink()
    else:
        ingest(workspace)
    checkpoint = entire.save(whole.replace(secret.encode(), b"REDACTED"), by="Ann", **facts)
    ingest(workspace)
    session.file.write_bytes(whole)
    ingest(workspace)
    settled = ingested_cases(workspace)
    assert [(case.actor, case.unverified) for case in settled] == [("dev-0", False)] * 2
    assert settled[0].checkpoints == (checkpoint,)

    session.file.write_bytes(whole + b"\n")
    entire.save(whole + b"\n\n\n" * 50, by="Ann", session_id="s1", created_at="2025-01-01T00:00:00Z")
    assert (ingest(workspace).changed, ingested_cases(workspace)) == (0, settled)


def test_a_checkpoint_adds_the_tasks_that_this_machine_never_read(repo, entire, workspace):
    session = ClaudeCode(repo.path).add_exporter("csv")
    ingest(workspace)
    entire.save(session.add_exporter("xml"))
    session.file.unlink()
    ingest(workspace)
    assert [case.unverified for case in ingested_cases(workspace)] == [False, True]


@pytest.mark.parametrize("content", [b"\xff\x00junk", b'{"task": "Run it", "reward": 1}', b'{"what": 1}', b" \n"])
def test_an_unreadable_transcript_is_one_note(entire, workspace, content):
    checkpoint = entire.save(content, session_id="bad", created_at=7, files_touched="x")
    entire.save(entire.session("good", Codex).add_exporter("csv"))
    (note,) = ingest(workspace).notes
    assert note.startswith(f"Not read: 1 transcript in checkpoints. Session 'bad' in checkpoint {checkpoint}")
    assert (sessions(workspace), ingest(workspace).notes) == (["good"], [])


def test_a_readers_own_fault_stops_no_other_session(entire, workspace, monkeypatch):
    monkeypatch.setattr(codex_cli.Reader, "__call__", lambda *_: [][0])
    entire.save(entire.session("bad", Codex).add_exporter("csv"))
    entire.save(entire.session("good").add_exporter("csv"))
    (note,) = ingest(workspace).notes
    assert (sessions(workspace), note.endswith("a fault in wellworn (IndexError).")) == (["good"], True)


def test_a_session_that_only_talked_is_listed_and_is_no_success(entire, workspace):
    entire.save(entire.session("s1").say("What is 2+2?").reply("4"))
    done = ingest(workspace)
    assert (sessions(workspace), done.successes, done.notes) == (["s1"], 0, [])


def test_a_layout_that_is_not_known_is_never_taken_for_no_sessions(entire, workspace):
    entire.commit({"sessions/1.bin": b"x"}, "Checkpoint", "refs/entire/checkpoints/v9/main")
    assert ingest(workspace).notes == ["Entire's checkpoints hold no session in a layout that wellworn knows."]


def test_what_was_forgotten_stays_out_until_it_is_allowed_again(repo, entire, workspace):
    repo.commit("Work", {"a": "1"}, author="ann")
    gone = entire.session("gone").add_exporter("csv")
    entire.save(gone)
    ClaudeCode(repo.path, "own").add_exporter("ini")
    ingest(workspace)
    forget(workspace, "gone")
    forget(workspace, "dev-0", actor=True)
    entire.save(gone.add_exporter("xml"))
    entire.save(entire.session("other-name").add_exporter("csv"), by="dev-0", email="ann@example.com")
    ingest(workspace)
    assert sessions(workspace) == []
    allow_again(workspace, "gone")
    ingest(workspace)
    assert sessions(workspace) == ["gone", "gone"]


@pytest.mark.parametrize("own_first", [True, False])
def test_a_forgotten_case_does_not_return_under_the_id_of_its_other_copy(repo, entire, workspace, own_first):
    secret = github_token()
    session = ClaudeCode(repo.path, file=entire.scratch / "own.jsonl")
    whole = session.add_exporter("csv", prompt=f"Add a {{}} exporter with {secret}").add_exporter("xml").file
    arrivals = [
        lambda: entire.save(whole.read_bytes().replace(secret.encode(), b"REDACTED"), session_id="s1"),
        lambda: ingest(workspace, [whole]),
    ]
    arrivals.pop(own_first)()
    detect(workspace)
    first, second = ingested_cases(workspace)
    for case in (first, second):
        forget(workspace, case.id)
    arrivals.pop()()
    detect(workspace)
    assert sessions(workspace) == []

    allow_again(workspace, first.id)
    ingest(workspace, [whole])
    detect(workspace)
    assert [case.time for case in ingested_cases(workspace)] == [first.time]


def test_a_forgotten_actors_session_does_not_return_under_another_name(repo, entire, workspace):
    session = ClaudeCode(repo.path).add_exporter("csv")
    ingest(workspace)
    forget(workspace, "dev-0", actor=True)
    entire.save(session.add_exporter("xml"), by="Unknown", email="unknown@local")
    detect(workspace)
    assert sessions(workspace) == []
    allow_again(workspace, "dev-0", actor=True)
    detect(workspace)
    assert sessions(workspace) == ["s1", "s1"]


def test_only_committed_instructions_count_for_others_sessions(repo, entire, workspace):
    rule = "Always run make docs\n"
    repo.commit("Guide", {"AGENTS.md": rule})
    repo.write({"CLAUDE.md": rule})
    (Path.home() / ".claude").mkdir(exist_ok=True)
    (Path.home() / ".claude/CLAUDE.md").write_text(rule)
    entire.save(entire.session("s1").add_exporter("csv"))
    ingest(workspace)
    assert [source.name for source in ingested_cases(workspace)[0].sources if source.text] == ["AGENTS.md"]


def test_secrets_are_removed_and_others_sessions_are_not_pushed(entire, workspace):
    entire.save(entire.session("s1").add_exporter("csv").run("env", output=f"TOKEN={github_token()}"))
    ingest(workspace)
    assert github_token() not in ingested_cases(workspace)[0].model_dump_json()
    assert push(workspace, Team.at("https://app.test", ""), dry_run=True).cases == []


def test_work_on_a_proposals_branch_is_no_case(entire, workspace):
    entire.save(entire.session("s1").add_exporter("csv"), branch="bot/learned-pattern/exporters-3f9a1c2e")
    assert ingest(workspace).cases == 0


@pytest.mark.parametrize("options", [[], ["--bare"], ["--filter=blob:none"], ["--filter=tree:0"]], ids=str)
def test_any_kind_of_clone_is_read(repo, entire, tmp_path, workspace_at, options):
    session = entire.session("s1").add_exporter("csv")
    entire.save(session)
    earlier = repo.git("hash-object", session.file)
    entire.save(session.add_exporter("xml"))
    workspace = workspace_at(clone_of(repo, tmp_path / "clone", *options))
    assert (ingest(workspace).notes, [case.actor for case in ingested_cases(workspace)]) == ([], ["dev-1"] * 2)
    assert (workspace.git.offline.maybe("cat-file", "-e", earlier) is None) == ("--filter" in str(options))


def test_a_partial_clone_that_cannot_reach_its_remote_tries_again_later(repo, entire, tmp_path, workspace_at):
    entire.save(entire.session("s1").add_exporter("csv"))
    workspace = workspace_at(clone_of(repo, tmp_path / "clone", "--filter=blob:none"))
    away = repo.path.rename(tmp_path / "away")
    assert "could not be fetched from `origin`" in ingest(workspace).notes[0]
    away.rename(repo.path)
    assert ingest(workspace).cases == 1


def test_a_clone_without_them_is_told_how_to_fetch_them(repo, entire, tmp_path, workspace_at):
    repo.commit("Enable Entire", {".entire/settings.json": "{}"})
    entire.save(entire.session("s1").add_exporter("csv"))
    entire.save(entire.session("s2").add_exporter("csv"), own_ref=True)
    workspace = workspace_at(clone_of(repo, tmp_path / "clone", "--single-branch"))
    (note,) = ingest(workspace).notes
    subprocess.run(note.partition("Try: ")[2], shell=True, check=True, cwd=workspace.git.path)
    assert ingest(workspace).cases == 2


def test_a_local_and_a_fetched_branch_are_read_together(repo, entire, workspace):
    entire.save(entire.session("theirs").add_exporter("csv"))
    repo.git("update-ref", "refs/remotes/upstream/entire/checkpoints/v1", BRANCH)
    repo.git("update-ref", "-d", BRANCH)
    entire.save(entire.session("ours").add_exporter("csv"))
    ingest(workspace)
    assert sessions(workspace) == ["ours", "theirs"]


def test_only_the_newest_sessions_are_read_and_none_that_is_too_long(entire, workspace, monkeypatch):
    monkeypatch.setattr(copies, "MAX_SESSIONS", 2)
    for day, name in enumerate(("old", "new", "long")):
        entire.save(entire.session(name, day=day).add_exporter("csv").run("ls", output="x" * 15_000 * day))
    monkeypatch.setattr(copies, "MAX_TRANSCRIPT_BYTES", 30_000)
    notes = ingest(workspace).notes
    assert (sessions(workspace), len(notes), "only the newest 2 are read" in notes[0]) == (["new"], 2, True)


def test_detect_alone_learns_from_them(repo, entire):
    for day, name in enumerate(["csv", "xml", "yaml", "toml", "avro", "html"]):
        entire.save(entire.session(name, day=day * 3).add_exporter(name), by=f"dev-{day % 3}")
    assert "make docs" in Wellworn(repo.path).json("detect")[0]["markdown"]


def test_detect_at_an_older_commit_takes_none_in(repo, entire, workspace):
    repo.commit("Work", {"a": "1"})
    entire.save(entire.session("s1").add_exporter("csv"))
    detect(workspace, "HEAD~")
    assert sessions(workspace) == []


def test_a_setting_turns_it_off(repo, entire, workspace_at):
    repo.commit("Settings", {SETTINGS_PATH: "mining:\n  checkpoints: false\n"})
    entire.save(entire.session("s1").add_exporter("csv"))
    workspace = workspace_at(repo.path)
    detect(workspace)
    assert (ingest(workspace).files, sessions(workspace)) == ({}, [])
