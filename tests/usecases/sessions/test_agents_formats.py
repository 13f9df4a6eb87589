"""What is particular to each agent, and to its older and newer versions."""

import json

import pytest

from tests.support.transcripts import ClaudeCode, Codex, GeminiCli
from wellworn.cases.diffs import parse_diff

PATCH = "*** Begin Patch\n*** Add File: new.py\n+print('new')\n*** End Patch"


@pytest.fixture
def claude(repo):
    return ClaudeCode(repo.path).say("Fix the build")


@pytest.fixture
def codex(repo):
    return Codex(repo.path).say("Fix the build")


@pytest.fixture
def gemini(repo):
    return GeminiCli(repo.path).say("Fix the build")


def results(case):
    return [(command.run, command.exit, command.output) for command in case.commands]


def added(case):
    return {file.path: file.added for file in parse_diff(case.diff)}


def printed(*parts):
    return [
        {"type": "input_text", "text": text} for text in ("Script completed\nWall time 1 seconds\nOutput:\n", *parts)
    ]


def test_claude_code_tells_a_failure_from_a_command_that_never_ran_or_has_not_ended(claude, cases_of):
    claude.call("Bash", {"command": "make old"}, "FAIL", error=True)
    claude.call("Bash", {"command": "sleep 9"}, "<tool_use_error>Blocked</tool_use_error>", error=True)
    claude.call("Bash", {"command": "make push"}, "Permission to use Bash has been denied.", error=True)
    claude.call("Bash", {"command": "make serve"}, "Running", details={"backgroundTaskId": "b1"})
    call_id = f"s1-{claude.count + 1}"
    claude.call("Bash", {"command": "make slow", "run_in_background": True}, "Running")
    summary = "<summary>Background command failed with exit code 3</summary>"
    claude.say(f"<task-notification><tool-use-id>{call_id}</tool-use-id>{summary}</task-notification>")
    (case,) = cases_of(claude)
    assert results(case) == [("make old", 1, "FAIL"), ("make serve", None, "Running"), ("make slow", 3, "Running")]


def test_claude_codes_own_messages_are_not_prompts_but_a_slash_command_that_works_is(repo, cases_of):
    claude = ClaudeCode(repo.path).say("Caveat: The messages below were generated", isMeta=True)
    claude.say("<command-name>/model</command-name>").say("<local-command-stdout>Set</local-command-stdout>")
    claude.say("<bash-input>ls</bash-input>").say("<ide_opened_file>a.py</ide_opened_file> Fix the build").run("make")
    claude.say("<command-message>release</command-message><command-name>/release</command-name><command-args>1.2")
    claude.say("Run `make tarball` now.", isMeta=True).run("make tarball")
    first, second = cases_of(claude)
    assert (first.task, second.task) == ("Fix the build", "/release 1.2")
    assert [source.name for source in second.sources if source.text] == ["the text of /release"]


def test_claude_codes_patch_gets_its_tabs_back(claude, cases_of):
    given = {"file_path": claude.absolute("Makefile"), "old_string": "all:", "new_string": "all:\n\tcc main.c"}
    claude.call("Edit", given, "Updated", details={"structuredPatch": [{"lines": [" all:", "+  cc main.c"]}]})
    assert added(cases_of(claude)[0]) == {"Makefile": ["\tcc main.c"]}


def test_claude_codes_result_may_be_written_before_its_call(claude, cases_of):
    prompt, call, result = claude.run("make", exit=2).file.read_text().splitlines(keepends=True)
    claude.file.write_text(prompt + result + call)
    assert results(cases_of(claude)[0]) == [("make", 2, "")]


def test_what_a_person_says_in_refusing_a_call_or_during_a_turn_is_a_correction(claude, cases_of):
    refusal = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nuse uv\n\nNote: The user's"
    claude.run("ls").call("Bash", {"command": "pip install x"}, refusal, error=True)
    claude.record("attachment", attachment={"type": "queued_command", "prompt": "don't touch the lock file"})
    assert cases_of(claude.run("uv sync"))[0].corrections == ("use uv", "don't touch the lock file")


def test_a_page_is_named_by_its_address(claude, cases_of):
    claude.call("WebFetch", {"url": "https://example.com/tips?key=1"}, "Run make clean-all").run("make clean-all")
    assert [(s.name, s.text) for s in cases_of(claude)[0].sources] == [
        ("https://example.com/tips", "Run make clean-all")
    ]


def test_work_that_was_rewound_is_a_failure(claude, codex, gemini, cases_of):
    for session in (claude, codex, gemini):
        session.run("pytest")
    answered, rewound = claude.last, f"s1-{gemini.count + 1}"
    for session in (claude, codex, gemini):
        session.say("Rewrite the parser").create("parser.py", "a\n").run("pytest")
    claude.last = answered
    claude.say("Explain the parser")
    codex.event("thread_rolled_back", num_turns=1)
    gemini.append({"$rewindTo": rewound})
    outcomes = sorted((case.task, case.success) for case in cases_of(claude, codex, gemini))
    assert outcomes == [("Fix the build", True)] * 3 + [("Rewrite the parser", False)] * 3


def test_early_codex_runs_commands_and_patches_through_shell(codex, cases_of):
    def answer(code, output):
        return json.dumps({"output": output, "metadata": {"exit_code": code}})

    codex.call("shell", {"command": ["bash", "-lc", "make all"]}, answer(2, "No rule"))
    codex.call("shell", {"command": ["rg", "two words"]}, "failed in sandbox Seatbelt: exit code: 1, denied")
    codex.call("shell", {"command": ["apply_patch", PATCH], "workdir": codex.absolute("app")}, answer(0, "Success."))
    (case,) = cases_of(codex)
    assert results(case) == [("make all", 2, "No rule"), ("rg 'two words'", 1, "denied")]
    assert added(case) == {"app/new.py": ["print('new')"]}


def test_the_first_codex_versions_wrote_bare_records(repo, codex, cases_of):
    items = [json.loads(line) for line in codex.run("make").file.read_text().splitlines()]
    bare = [item["payload"] for item in items if item["type"] == "response_item"]
    header = [{"id": "early", "timestamp": "2025-06-02T09:00:00Z", "instructions": None}, {"record_type": "state"}]
    codex.file.write_text("\n".join(map(json.dumps, header + bare)))
    (case,) = cases_of(codex)
    assert (case.session, case.task, results(case)) == ("early", "Fix the build", [("make", 0, "")])


def test_codexs_exit_code_may_come_later_or_never_and_output_cannot_forge_it(codex, cases_of):
    running = "Wall time: 1 seconds\nProcess running with session ID {}\nOutput:\n{}"
    codex.call("exec_command", {"cmd": "make test"}, running.format(5, "one "))
    codex.call("exec_command", {"cmd": "make serve"}, running.format(6, "Process exited with code 0"))
    codex.call("write_stdin", {"session_id": 5}, "Process exited with code 1\nOutput:\ntwo")
    (case,) = cases_of(codex)
    assert results(case) == [("make test", 1, "one two"), ("make serve", None, "Process exited with code 0")]


def test_what_codex_records_twice_counts_once(codex, cases_of):
    def command_ended(call_id):
        codex.event("exec_command_end", call_id=call_id, command=["sh", "-c", "make"], exit_code=0, stdout="ok")

    def patch_ended(call_id):
        changes = {codex.absolute("new.py"): {"type": "add", "content": "print('new')\n"}}
        codex.event("patch_apply_end", call_id=call_id, success=True, changes=changes)

    codex.call("exec_command", {"cmd": "make"}, "Process exited with code 0\nOutput:\nok", command_ended)
    codex.call("apply_patch", PATCH, "Success.", patch_ended)
    (case,) = cases_of(codex.call("exec", f"await tools.apply_patch({json.dumps(PATCH)})", printed(), patch_ended))
    assert (case.task, results(case)) == ("Fix the build", [("make", 0, "ok")])
    assert added(case) == {"new.py": ["print('new')"]}


def test_a_codex_script_that_completed_says_nothing_of_its_commands(codex, cases_of):
    codex.call("exec", """await tools.exec_command({cmd: "grep \\"cmd: 'x'\\" a"}); text(r.output)""", printed("none"))
    both = """await Promise.all([tools.exec_command({"cmd":"make a"}), tools.exec_command({cmd: `make b`})])"""
    codex.call("exec", both, "Script running with cell ID 4\nOutput:\n")
    codex.call("wait", {"cell_id": "4"}, printed('{"exit_code":2,"output":"no"}', '{"session_id":9,"output":""}'))
    codex.call("exec", "await tools.write_stdin({session_id:9})", printed('{"exit_code":0,"output":"yes"}'))
    expected = [("grep \"cmd: 'x'\" a", None, "none"), ("make a", 2, "no"), ("make b", 0, "yes")]
    assert results(cases_of(codex)[0]) == expected


def test_newer_codex_records_everything_as_items(repo, cases_of):
    codex, moved = Codex(repo.path), {"type": "update", "unified_diff": "@@ -1 +1 @@\n-a\n+b\n", "move_path": "b.py"}
    for item in (
        {"type": "UserMessage", "content": [{"type": "text", "text": "Fix the build"}]},
        {"type": "CommandExecution", "id": "1", "command": ["/bin/zsh", "-lc", "make"], "exit_code": 2},
        {"type": "CommandExecution", "id": "2", "command": ["rm", "x"], "status": "declined"},
        {"type": "FileChange", "id": "3", "status": "completed", "changes": {codex.absolute("a.py"): moved}},
        {"type": "FileChange", "id": "4", "status": "failed", "changes": {"c.py": {"type": "delete"}}},
    ):
        codex.event("item_completed", item=item)
    (case,) = cases_of(codex)
    assert (case.task, results(case)) == ("Fix the build", [("make", 2, "")])
    assert [(file.action, file.path) for file in case.files] == [("delete", "a.py"), ("add", "b.py")]


def test_codexs_context_is_read_and_is_no_prompt(repo, cases_of):
    codex = Codex(repo.path).message("# AGENTS.md instructions\n\nAlways run make tidy.")
    codex.say("# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nFix the build")
    (case,) = cases_of(codex.message("<subagent_notification>done</subagent_notification>").run("make tidy"))
    assert (case.task, [source.name for source in case.sources]) == ("Fix the build", ["AGENTS.md"])


def test_gemini_gives_exit_codes_in_its_output(gemini, cases_of):
    early = "Command: pip x\nDirectory: (root)\nOutput: not found\nError: (none)\nExit Code: 127\nSignal: 0"
    for command, output in {
        "pip x": early,
        "make": "<untrusted_context>\nOutput: no\nExit Code: 2\nProcess Group PGID: 7\n</untrusted_context>",
        "cat log": "Output: Exit Code: 9\nend\nProcess Group PGID: 7",
        "killed": "Output: (empty)\nSignal: 9\nProcess Group PGID: 7",
        "serve": "Command moved to background (PID: 3).",
    }.items():
        gemini.call("run_shell_command", {"command": command}, output)
    assert [command.exit for command in cases_of(gemini)[0].commands] == [127, 2, 0, None, None]


def test_an_overwritten_file_counts_only_the_lines_known_to_be_new(gemini, cases_of):
    gemini.read("seen.py", "a\nb\n")
    for path in ("seen.py", "unseen.py"):
        gemini.call("write_file", {"file_path": path, "content": "a\nb\nc\n"}, "Successfully overwrote file")
    assert added(cases_of(gemini)[0]) == {"seen.py": ["c"], "unseen.py": []}


def test_earlier_gemini_wrote_one_document_with_only_a_hash_of_its_folder(repo, workspace, cases_of):
    gemini = GeminiCli(repo.path / "app").say("Fix the registry").edit("registry.py", "a\n", "b\n")
    header, _, *messages = map(json.loads, gemini.file.read_text().splitlines())
    gemini.file.unlink()
    gemini.file.with_suffix(".json").write_text(json.dumps({**header, "messages": messages}, indent=2))
    assert added(cases_of()[0]) == {"app/registry.py": ["b"]}


def test_geminis_hash_tells_the_folder_of_a_session_from_another_machine(cases_of):
    gemini = GeminiCli("/srv/clone").say("Add a page").create("site/new/page.html", "a\n")
    header, _, *messages = gemini.file.read_text().splitlines(keepends=True)
    gemini.file.write_text("".join([header, *messages]))
    assert list(added(cases_of(gemini)[0])) == ["site/new/page.html"]


def test_a_command_that_ran_in_a_subfolder_says_so(claude, codex, gemini, cases_of):
    codex.call("exec_command", {"cmd": "make", "workdir": codex.absolute("app")}, "Process exited with code 0")
    gemini.call("run_shell_command", {"command": "make", "dir_path": "app"}, "Output: (empty)")
    claude.folder += "/app"
    cases = cases_of(claude.run("make"), codex, gemini)
    assert [results(case) for case in cases] == [[("cd app && make", 0, "")]] * 3


def test_codex_commands_are_read_from_a_list_and_under_one_call_id(codex, cases_of):
    codex.new_id = lambda: "call_0"
    script = 'for (const cmd of ["make a", "make b"]) await tools.exec_command({cmd, justification: "May I?"})'
    (case,) = cases_of(codex.call("exec", script, printed()).run("make c").run("make d"))
    assert [command.run for command in case.commands] == ["make a", "make b", "make c", "make d"]
