"""What goes wrong in other tools that read sessions."""

import shutil
import tracemalloc
from datetime import timedelta

import pytest

from tests.support.repos import Repo
from tests.support.secrets import github_token
from tests.support.transcripts import RECIPE, START, ClaudeCode, Codex, GeminiCli
from wellworn.cases.independence import lineages
from wellworn.errors import InputError
from wellworn.usecases.opening import open_workspace
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.sessions.ingest import ingest, ingested_cases

NAMES = ["csv", "xml", "yaml", "toml", "avro"]
EARLIER, FORKED, LATER = (f"019d7e{moment}-0000-7000-8000-000000000000" for moment in ("10", "20", "30"))


def witnesses(cases):
    return len(set(lineages(cases).values()))


def fork_of(parent, name):
    """A copy under a new session id, in which only the messages' ids show where it came from."""
    fork = type(parent)(parent.folder, name, time=START + timedelta(hours=1))
    fork.file.write_text(parent.file.read_text().replace(f'"sessionId": "{parent.session}"', f'"sessionId": "{name}"'))
    return fork


@pytest.mark.parametrize("recorder", [ClaudeCode, GeminiCli])
@pytest.mark.parametrize("order", [1, -1])
def test_a_fork_that_repeats_its_parents_messages_counts_the_shared_part_once(recorder, repo, cases_of, order):
    parent = recorder(repo.path).add_exporter("csv")
    fork = fork_of(parent, "fork").add_exporter("xml")
    for session in [parent, fork][::order] * 2:
        cases = cases_of(session)
    assert [case.task for case in cases] == [RECIPE.format("csv"), RECIPE.format("xml")]
    assert witnesses(cases) == 1


def test_a_codex_fork_leaves_its_copied_turns_to_its_parent(repo, cases_of):
    fork = Codex(repo.path, FORKED, forked_from_id="parent").record("session_meta", id="parent")
    fork.say("Add a csv exporter", turn=EARLIER).run("make copied").say("go on", turn=LATER).run("make own")
    (case,) = cases_of(fork)
    assert (case.session, case.parent_session, case.task) == (FORKED, "parent", "Add a csv exporter")
    assert [command.run for command in case.commands] == ["make own"]


def test_a_session_resumed_under_a_new_id_goes_on_with_its_task(repo, cases_of):
    session = ClaudeCode(repo.path).say("Add a csv exporter").create("csv.py", "a\n")
    session.session = "resumed"
    first, second = cases_of(session.say("continue").run("pytest").add_exporter("xml"))
    assert (first.session, first.success) == ("s1", True)
    assert (second.session, second.parent_session) == ("resumed", "s1")


def test_sub_agents_count_with_their_parent_and_their_prompts_are_no_persons(repo, tmp_path, cases_of):
    sub_agents = [
        ClaudeCode(repo.path, "main", isSidechain=True, agentId="a1"),
        Codex(repo.path, "c1", source={"subagent": {"thread_spawn": {"parent_thread_id": "main"}}}),
        Codex(repo.path, "c2", source={"subagent": "review"}, parent_thread_id="main"),
        GeminiCli(repo.path, "g1", file=tmp_path / "chats/main/g1.jsonl", kind="subagent"),
    ]
    for session in sub_agents:
        session.say("Look around").run("ls").say("No, run make tidy instead").run("make tidy")
    cases = cases_of(*sub_agents)
    assert {case.parent_session for case in cases} == {"main"}
    assert not any(case.corrections for case in cases)
    traced = [source.name for case in cases for source in case.sources if "make tidy" in source.text]
    assert traced == ["its parent agent's instructions"] * 4


@pytest.mark.parametrize(("recorder", "header"), [(ClaudeCode, {"entrypoint": "sdk-cli"}), (Codex, {"source": "exec"})])
def test_one_days_scripted_runs_are_one_witness(recorder, header, repo, cases_of):
    runs = [recorder(repo.path, name, **header).add_exporter(name) for name in NAMES]
    assert witnesses(cases_of(*runs)) == 1


@pytest.mark.parametrize("prefix", ["bot/learned-pattern/", "docs/skills/"])
def test_work_on_wellworns_own_branches_is_skipped(repo, workspace_at, prefix):
    repo.write({".github/wellworn.yml": "proposals: {branch_prefix: docs/skills/}"})
    session = ClaudeCode(repo.path, gitBranch=f"{prefix}exporters-3f9a1c2e").add_exporter("csv")
    done = ingest(workspace_at(repo.path), [session.file])
    assert done.cases == 0
    assert "gave no case" in done.notes[0]


def test_secrets_in_tool_output_are_not_stored(session, cases_of, own_home):
    secret = github_token()
    session.say(f"Deploy with {secret}").read(".env", f"deploy target = {secret}").run("env", output=f"T={secret}")
    session.run("make logs", output="x" * 1480 + f" {secret} " + "y " * 5000)
    (case,) = cases_of(session.create("deploy.cfg", f"deploy target = {secret}\n").say(f"No, never use {secret}"))
    assert "T=[redacted]" in [command.output for command in case.commands]
    assert not any(secret[:14].encode() in file.read_bytes() for file in (own_home / "store").iterdir())


def test_the_evidence_outlives_the_transcripts(repo, workspace, own_home):
    for name in NAMES:
        ClaudeCode(repo.path, name).add_exporter(name)
    ingest(workspace)
    shutil.rmtree(own_home / ".claude")
    ingest(workspace)
    (pattern,) = detect(workspace).patterns
    assert len(pattern.witnesses) == 5


def test_a_changed_format_is_named_and_never_read_as_empty(repo, workspace):
    changed = Codex(repo.path, "changed").record("response_item", type="utterance", text="Add a csv exporter")
    with pytest.raises(InputError, match=r"unknown form of codex's format.*1 of 'utterance'"):
        ingest(workspace, [changed.file])

    Codex(repo.path, "partly").add_exporter("csv").record("response_item", type="terminal_call")
    changed.file.with_name("rollout-new.jsonl").write_text('{"v": 9}\n')
    notes = " ".join(ingest(workspace).notes)
    assert all(
        name in notes for name in ("'utterance'", "'terminal_call'", "rollout-new.jsonl is in an unknown format")
    )


def test_a_half_written_last_record_is_skipped_and_read_next_time(repo, workspace):
    session = Codex(repo.path).add_exporter("csv")
    whole = session.file.read_bytes()
    session.file.write_bytes(whole[:-20])
    done = ingest(workspace)
    assert (done.cases, done.successes, done.skipped) == (1, 0, 1)
    assert done.skipped_at[0].startswith(f"{session.file}, line {len(whole.splitlines())}: it is not JSON")

    session.file.write_bytes(whole)
    assert ingest(workspace).changed == 1
    assert [case.success for case in ingested_cases(workspace)] == [True]


def test_only_what_is_new_is_read(database_url, repo, workspace):
    claude, _, _ = (recorder(repo.path).add_exporter("csv") for recorder in (ClaudeCode, Codex, GeminiCli))
    assert ingest(workspace).files == {"claude-code": 1, "codex": 1, "gemini-cli": 1}
    assert (ingest(workspace).files, ingest(workspace).unchanged_files) == ({}, 3)
    claude.add_exporter("xml")
    done = ingest(workspace)
    assert (done.files, done.changed) == ({"claude-code": 1}, 2)  # The new prompt is a follow-up of the old task.


def test_a_transcript_is_streamed_and_split_on_newlines_only(repo, workspace):
    session = ClaudeCode(repo.path).say("Fix the\u2028line\x85breaks\x0c now")
    for _ in range(60):
        session.call("Read", {"file_path": "shot.png"}, [{"type": "image", "source": {"data": "A" * 2**19}}])
    ingest(workspace, [Codex(repo.path).file])  # Imports are no part of what is measured.
    tracemalloc.start()
    try:
        done = ingest(workspace, [session.file])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < session.file.stat().st_size / 3
    assert (done.skipped, ingested_cases(workspace)[0].task) == (0, "Fix the\u2028line\x85breaks\x0c now")


def test_sessions_are_matched_by_the_folder_that_they_recorded(recorder, repo, tmp_path, cases_of):
    repo.git("worktree", "add", "-q", tmp_path / "feature")
    (tmp_path / "link").symlink_to(repo.path)
    ours = {
        "worktree": (tmp_path / "feature", "app/registry.py"),
        "subfolder": (repo.path / "app", "registry.py"),
        "link": (tmp_path / "link", "app/registry.py"),
        "deleted": (repo.path / ".claude/worktrees/gone", "app/registry.py"),
    }
    others = {"lookalike": (f"{repo.path}-2", "a.py"), "nested": (Repo(repo.path / "vendor/lib").path, "a.py")}
    for name, (folder, path) in (ours | others).items():
        recorder(folder, name).say("Fix the registry").edit(path, "a\n", "b\n")
    assert {case.session: case.files[0].path for case in cases_of()} == dict.fromkeys(ours, "app/registry.py")


def test_a_codex_session_in_another_clone_is_matched_by_its_remote(repo, workspace):
    repo.git("remote", "add", "origin", "https://example.com/acme/project")
    for name in ("project", "other"):
        Codex("/srv/gone", name, git={"repository_url": f"git@example.com:acme/{name}.git"}).add_exporter("csv")
    ingest(workspace)
    assert [case.session for case in ingested_cases(workspace)] == ["project"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_windows_paths_and_encodings_and_cjk_text_are_read(recorder, cases_of, encoding):
    session = recorder("C:\\Users\\dev\\项目").say("添加导出器").create("app/导出.py", "名字 = 1\r\n")
    session.folder = "c:\\users\\dev\\项目"
    session.edit("app/registry.py", "a\n", "b\n").say("不要用 pip")
    session.file.write_text(session.file.read_text("utf-8"), encoding, newline="\r\n")
    (case,) = cases_of(session)
    assert (case.task, case.corrections) == ("添加导出器", ("不要用 pip",))
    assert [file.path for file in case.files] == ["app/导出.py", "app/registry.py"]
    assert "+名字 = 1\n" in case.diff


def test_sessions_are_found_in_a_folder_with_a_cjk_name(recorder, tmp_path, workspace_at):
    workspace = workspace_at(Repo(tmp_path / "我的 项目").path)
    recorder(workspace.git.path).add_exporter("csv")
    assert ingest(workspace).cases == 1


def test_nothing_is_written_in_the_working_tree(session, repo, workspace):
    before = {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")}
    session.add_exporter("csv")
    assert ingest(workspace).cases == 1
    assert {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")} == before


def test_a_transcript_can_be_named_to_a_bare_repository(repo, workspace, tmp_path):
    workspace.git.run("clone", "--bare", str(repo.path), str(bare := tmp_path / "bare.git"))
    session = Codex("/srv/clone").add_exporter("csv")
    assert ingest(open_workspace(bare, workspace.store.database), [session.file]).cases == 1
