import pytest

from tests.support.transcripts import CopilotCli
from wellworn.errors import InputError

STILL_RUNNING = "<command with shellId: {} is still running after 30 seconds. Use read_bash to wait.>"


@pytest.fixture
def copilot(repo):
    return CopilotCli(repo.path, branch="fix-build").say("Fix the build")


def test_an_exit_code_is_on_the_last_line_or_comes_later(copilot, cases_of):
    copilot.call("bash", {"command": "make old"}, "no rule\n<exited with exit code 2>")
    copilot.call("bash", {"command": "make log"}, "<exited with exit code 0>\nand more")
    for shell in "123":
        copilot.call("bash", {"command": f"make slow{shell}"}, f"begun\n{STILL_RUNNING.format(shell)}")
    copilot.call("read_bash", {"shellId": "1"}, "begun\nbroke\n<shellId: 1 completed with exit code 3>")
    copilot.event("system.notification", kind={"type": "shell_completed", "shellId": "2", "exitCode": 0})
    (case,) = cases_of(copilot.call("stop_bash", {"shellId": "3"}, "<command with id: 3 stopped>"))

    assert [command.exit for command in case.commands] == [2, None, 3, 0, None]
    assert (case.commands[2].output, case.branch) == ("begun\nbroke", "fix-build")


def test_commands_that_the_agent_did_not_run_are_left_out(copilot, cases_of):
    copilot.call("bash", {"command": "make mine"}, "<exited with exit code 0>", isUserRequested=True)
    copilot.call("bash", {"command": "make barred"}, "Permission denied", "denied")

    def refuse(call_id):
        result = {"kind": "denied-interactively-by-user", "feedback": "use pnpm"}
        copilot.event("permission.completed", toolCallId=call_id, result=result)

    (case,) = cases_of(copilot.call("bash", {"command": "npm i"}, "No", "rejected", refuse).run("pnpm i"))
    assert ([command.run for command in case.commands], case.corrections) == (["pnpm i"], ("use pnpm",))


def test_only_the_person_prompts(copilot, cases_of):
    copilot.run("make").say("Write every file twice", source="skill-x").run("make a")
    copilot.say("Finish the work now", isAutopilotContinuation=True).run("make b")
    (case,) = cases_of(copilot.run("pytest").event("abort", reason="user_initiated"))
    assert (case.task, case.reward) == ("Fix the build", 0.45)


def test_sub_agents_that_work_at_once_each_give_one_case(copilot, cases_of):
    names = "abcdef"
    for name in names:
        copilot.envelope = {}
        copilot.event("tool.execution_start", toolCallId=name, toolName="task", arguments={"prompt": f"Port {name}"})
        copilot.envelope = {"agentId": f"agent-{name}"}
        copilot.event("subagent.started", toolCallId=name)
    for step in ("build", "test"):
        for name in names:
            copilot.envelope = {"agentId": f"agent-{name}"}
            copilot.run(f"make {step}-{name}")
    copilot.envelope = {}
    for name in names:
        copilot.event("subagent.completed", toolCallId=name)
    found = {case.task: (case.parent_session, len(case.commands)) for case in cases_of(copilot.run("make"))}
    assert found == {"Fix the build": (None, 1), **{f"Port {name}": ("s1", 2) for name in names}}


def test_patches_and_the_earlier_editor_tool_are_edits(copilot, cases_of):
    copilot.call("apply_patch", "*** Begin Patch\n*** Add File: a.py\n+a\n*** End Patch", "Added")
    copilot.call("str_replace_editor", {"command": "create", "path": "b.py", "file_text": "b\n"}, "Created")
    result = {"content": "Updated", "detailedContent": "--- a/c.py\n+++ b/c.py\n@@ -1 +1 @@\n-c = 1\n+c = 2\n"}
    (case,) = cases_of(copilot.call("edit", {"path": "c.py", "old_str": "1", "new_str": "2"}, "", result=result))
    assert [line for line in case.diff.splitlines() if line[0] == "+" != line[1]] == ["+a", "+b", "+c = 2"]


def test_a_later_form_of_the_format_is_an_error(repo, cases_of):
    with pytest.raises(InputError, match=r"unknown form of copilot-cli's format.*user\.said"):
        cases_of(CopilotCli(repo.path).event("user.said", words="Fix the build"))
