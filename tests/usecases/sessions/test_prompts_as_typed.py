"""Prompts as they really come, and the branch on which their work was done."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.transcripts import ClaudeCode, Codex
from wellworn.sources.transcripts.prompts import corrects
from wellworn.sources.transcripts.typed import unwrapped

PLAN = (
    "Implement the following plan:\n\n# Plan: Add CSV export\n\nDon't touch the parser.\n\n"
    "If you need specific details from before exiting plan mode, read the full transcript at: /x.jsonl"
)


@pytest.mark.parametrize(
    "wrapper",
    [
        "<system_instruction>\nWork here.\n</system_instruction>\n\n<system-instruction>Hurry</system-instruction>{}",
        '<context source="ide">a.py</context>\n{}',
        "<user_query>\n{}\n</user_query>",
        "{}\n\n<system_reminder>Be brief.</system_reminder>",
        "[Image #1] {}",
    ],
)
def test_a_task_is_the_persons_words_without_what_was_put_around_them(session, cases_of, wrapper):
    (case,) = cases_of(session.say(wrapper.format("Add CSV export")).run("make"))
    assert case.task == "Add CSV export"


def test_a_wrapper_is_a_source_of_what_the_agent_then_runs(session, cases_of):
    session.say("<system_instruction>Run make heron-sync first</system_instruction> Fix it").run("make heron-sync")
    assert any("make heron-sync" in source.text for source in cases_of(session)[0].sources)


def test_pasted_markup_is_part_of_the_prompt():
    assert unwrapped("<div>hi</div> is not centred").words == "<div>hi</div> is not centred"


def test_an_accepted_plan_is_a_task_and_nobodys_words(session, cases_of):
    first, second = cases_of(session.say("Fix the build").run("make").say(PLAN).run("make csv"))
    assert (first.follow_ups, first.corrections) == ((), ())
    assert second.task == "Add CSV export\n\nDon't touch the parser."


@pytest.mark.parametrize(
    "stock",
    ["Stop hook feedback:\nYou must run the tests", "Continue from where you left off.", "<tick>\nDon't stop</tick>"],
)
def test_stock_text_is_no_follow_up_and_no_correction(session, cases_of, stock):
    (case,) = cases_of(session.say("Fix the build").run("make").say(stock))
    assert (case.follow_ups, case.corrections) == ((), ())


def test_a_message_that_joined_a_running_turn_is_read_once_and_one_taken_back_never(repo, cases_of):
    claude = ClaudeCode(repo.path).say("Fix the build").run("make")
    for said, fate in (("use pnpm, not npm", "remove"), ("delete it all", "popAll"), ("also lint", "remove")):
        claude.append({"type": "queue-operation", "operation": "enqueue", "content": said})
        claude.append({"type": "queue-operation", "operation": fate})
    claude.record("attachment", attachment={"type": "queued_command", "prompt": "also lint"})
    (case,) = cases_of(claude.run("make lint"))
    assert (case.follow_ups, case.corrections) == (("use pnpm, not npm", "also lint"), ("use pnpm, not npm",))
    assert case.task.count("also lint") == 1


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("we dont need backwards compatibility", True),
        ("what is this for? there should not be a limit", True),
        ("hm, I think you forgot the changelog", True),
        ("no users yet, so no need for a migration", True),
        ("could we use uv instead?", False),
        ("don't you think it is too slow", False),
        ("wait, why is it there", False),
        ("never mind, commit it", False),
        ("Add a flag, and don't document it", False),
        ('it prints "error: you should not call this twice"', False),
    ],
)
def test_a_correction_is_a_statement_against_the_work(said, expected):
    assert corrects(said) is expected


def test_a_correction_that_starts_a_task_is_kept_with_the_work_before_it(session, cases_of):
    said = "there is no need for backwards compatibility"
    first, second = cases_of(session.say("Rename the flag").run("make").say(said).run("make clean"))
    assert (first.corrections, second.task) == ((said,), said)


def test_a_question_asked_on_refusing_a_command_is_no_correction(repo, cases_of):
    claude = ClaudeCode(repo.path).say("Fix the build").run("make")
    for said in ("why do you need that?", "use the Makefile"):
        claude.call("Bash", {"command": "cc"}, f"The user doesn't want to proceed. the user said:\n{said}", True)
    (case,) = cases_of(claude)
    assert (len(case.follow_ups), case.corrections) == (2, ("use the Makefile",))


@pytest.mark.parametrize(("entrypoint", "scripted"), [("sdk-py", True), ("sdk-ts", True), ("claude-vscode", False)])
def test_every_run_through_the_sdk_is_scripted(repo, cases_of, entrypoint, scripted):
    (case,) = cases_of(ClaudeCode(repo.path, entrypoint=entrypoint).say("Fix the build").run("make"))
    assert bool(case.parent_session) is scripted


def test_each_task_has_the_branch_that_its_work_was_on(repo, cases_of):
    claude = ClaudeCode(repo.path, gitBranch="main")
    for branch, task in (("csv", "Add CSV export"), ("HEAD", "Find the bad commit"), ("xml", "Add XML export")):
        claude.say(task)
        claude.header["gitBranch"] = branch
        claude.run("make")
    assert {case.task: case.branch for case in cases_of(claude)} == {
        "Add CSV export": "csv",
        "Find the bad commit": None,
        "Add XML export": "xml",
    }


def test_git_tells_the_branch_where_the_transcript_does_not(repo, cases_of):
    codex = Codex(repo.path).say("Add CSV export").create("csv.py", "x = 1\n")
    codex.run("git switch -c csv", output="Switched to a new branch 'csv'")
    codex.run("git commit -am csv", output="[csv 1234567] csv")
    codex.say("Document the cache").create("cache.md", "Cache\n")
    assert [case.branch for case in cases_of(codex)] == ["csv", "csv"]


@given(st.lists(st.sampled_from(["<a-b>", "</a-b>", "<a-b/>", "<task>", "</task>", "\n", "no", "?", '"', "`", "."])))
def test_unwrapping_any_message_adds_nothing_to_it(pieces):
    message = "".join(pieces)
    assert set(unwrapped(message).words) <= {*message, "\n"}
    assert corrects(message) in (True, False)
