"""Several lessons in one proposal, and what becomes of them."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.conventions import convention
from tests.support.lessons import (
    DRAFTS,
    LESSONS,
    LINT_FIRST,
    NO_LIB,
    NO_PYTHON,
    NO_WRAPPER,
    lesson,
    on,
    remedy,
    rewrite,
)
from tests.support.sessions_that_ran import fails, independent, ran
from wellworn.entries.render import written
from wellworn.mining.lessons.facts import stating
from wellworn.model.claim import Citation
from wellworn.model.status import Status
from wellworn.recall.query import Query
from wellworn.safety.loaders import loader_syntax
from wellworn.skills.entry import find_entries, remove_entry
from wellworn.skills.listings import LESSONS as LISTING
from wellworn.skills.skill import SkillFile, specification_faults
from wellworn.store import cases, patterns
from wellworn.text.lesson_facts import EXCEPTION
from wellworn.usecases.agents.recall import recall
from wellworn.usecases.checks.check import Question, check
from wellworn.usecases.measures.gates import set_aside_lessons
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.upkeep.audit import audit

HOME = "skills/lessons/SKILL.md"
ALL = (NO_LIB.but(rank=3), NO_WRAPPER.but(rank=2), LINT_FIRST)


@pytest.fixture
def bare(team):
    patterns.remove(team.workspace.store, [team.pattern.id])
    team.configure(interval_days=0)
    return team


@pytest.fixture
def three(bare):
    bare.pattern, *_ = [bare.add(one) for one in ALL]
    return bare


def ids(*lessons):
    return tuple(one.id for one in lessons)


def pull(team):
    team.repo.git("pull", "-q", "origin", "trunk")


def write_guide(team, text):
    team.hosted.push("trunk", {"AGENTS.md": text})
    pull(team)


def test_one_proposal_carries_them_into_a_skill_that_names_their_errors_and_moments(three):
    three.add(convention("schema.sql", "docs/schema.md"))
    proposal = three.propose(LINT_FIRST)
    assert proposal.title == "Tell coding agents to run cargo test without --lib (and 2 more lessons)"
    assert (proposal.path, proposal.patterns) == (HOME, ids(*ALL)) == (HOME, ids(*find_entries(proposal.content)))
    assert LISTING.described(proposal.content) == [
        'when cargo test --lib fails with "no library targets found in package app";',
        'when wrap bun run fails with "unrecognized subcommand bun";',
        "when you are about to commit;",
    ]
    assert "Reproduced in **6 independent cases**, of 7 recent ones that met this error." in proposal.body
    assert "private prompt" not in proposal.body
    assert "Only one person" not in proposal.body


def test_the_description_names_every_lesson_and_stays_inert_whatever_an_error_says(bare):
    odd = lesson("Run make deps", on('--- failed: <b> ${HOME} # 100% "x" ' + "long " * 40), remedy("make deps"))
    first, *_ = [bare.add(one) for one in (odd, *LESSONS)]
    text = bare.propose(first, dry_run=True).content
    skill = SkillFile(HOME, text)
    assert (len(skill.entries), len(LISTING.described(text))) == (8, 8)
    assert (specification_faults(skill), loader_syntax(skill.description)) == ([], [])
    assert not {"<", "$", "`"} & set(skill.description)


def test_lessons_wait_for_lessons_under_review_and_then_join_their_skill(three):
    first = three.due().opened[0]
    three.add(NO_PYTHON)
    rule = three.add(convention("schema.sql", "docs/schema.md").but(rank=0.1))
    paced = three.due()
    assert [proposal.patterns for proposal in paced.opened] == [ids(rule)]
    assert "waits for the lessons under review" in paced.refused[NO_PYTHON.id]
    three.hosted.merge(first.number)
    (later,) = three.due().opened
    assert (later.path, later.title) == (HOME, "Tell coding agents to use python3 instead of python")
    assert not [line for line in later.diff.splitlines()[2:] if line.startswith("-")]


def test_deleting_one_rejects_only_that_one_and_closing_rejects_all(three):
    proposal = three.propose()
    three.hosted.push(proposal.branch, {HOME: remove_entry(proposal.content, NO_LIB.id)})
    three.hosted.merge(proposal.number)
    three.add(DRAFTS)
    three.hosted.close(three.propose(three.add(NO_PYTHON)).number)
    three.new_store()
    three.sync()
    statuses = [three.status(one) for one in (*ALL, DRAFTS, NO_PYTHON)]
    assert statuses == ["ignored", "merged", "merged", "ignored", "ignored"]


def test_the_guide_that_causes_an_error_is_quoted_and_one_that_gives_the_fix_keeps_a_lesson_back(three):
    write_guide(
        three, "# Rules\n\n**Always prefix commands with `wrap`**, @dev-1.\n\nRun `make lint` before you commit.\n"
    )
    paced = three.due(dry_run=True)
    assert paced.opened[0].patterns == ids(NO_LIB, NO_WRAPPER)
    assert "given already in AGENTS.md, line 5" in paced.refused[LINT_FIRST.id]
    assert "**`AGENTS.md`, line 3, tells agents to type it the way that fails:**" in paced.opened[0].body
    assert "If you would rather mend that line" in paced.opened[0].body
    assert "> Always prefix commands with `wrap`, `@dev-1.`" in paced.opened[0].body
    asked = three.propose(LINT_FIRST, alone=True, dry_run=True)
    assert (asked.patterns, "`AGENTS.md`, line 5, says this already." in asked.body) == (ids(LINT_FIRST), True)


@pytest.mark.parametrize(
    ("before", "after", "is_a_tools"),
    [
        ("<!-- wrap-instructions v2 -->", "<!-- /wrap-instructions -->", True),
        ("<!-- BEGIN WRAP INTEGRATION -->", "<!-- END WRAP INTEGRATION -->", True),
        ("<!-- wrap:start -->", "<!-- wrap:end -->", True),
        ("<!-- BEGIN wrap (see a/b) -->\n<!-- Leave the start & end comments -->", "<!-- END wrap -->", True),
        ("<!-- MANUAL ADDITIONS START -->", "<!-- MANUAL ADDITIONS END -->", False),
        ("<!-- TODO tidy -->", "<!-- end -->", False),
        ("<!-- toc -->\n<!-- /toc -->", "<!-- toc -->\n<!-- /toc -->", False),
        ("<!-- toc -->\n<!-- /toc -->", "<!-- wrap -->\n<!-- /wrap -->", False),
        ("<!-- keep this short -->", "<!-- end of the rules -->", False),
    ],
)
def test_nobody_is_told_to_mend_a_line_that_a_tool_writes(bare, before, after, is_a_tools):
    write_guide(bare, f"# Rules\n\n{before}\n\nAlways prefix commands with `wrap`.\n\n{after}\n")
    body = bare.propose(bare.add(NO_WRAPPER), dry_run=True).body
    assert ("may be overwritten" in body, "rather mend that line" in body) == (is_a_tools, not is_a_tools)


def test_an_exception_to_a_guide_is_in_the_description_before_its_error_comes(bare):
    cited = stating(NO_WRAPPER, EXCEPTION, Citation(path="AGENTS.md", line=1), subject="wrap")
    proposal = bare.propose(bare.add(written(cited, cited.id)), dry_run=True)
    assert LISTING.described(proposal.content) == [
        "before you type wrap bun run, which is known to fail (run bun without wrap);"
    ]
    assert "says about `wrap`. This is from " in proposal.body


def test_a_description_never_gives_a_command_that_it_cannot_spell(bare):
    odd = lesson(
        "Run npm test without CI=1", on("error: no terminal", "CI=1 npm test"), rewrite("CI=1 npm test", "npm test")
    )
    cited = stating(odd, EXCEPTION, Citation(path="AGENTS.md", line=1), subject="CI=1")
    proposal = bare.propose(bare.add(written(cited, cited.id)), dry_run=True)
    assert LISTING.described(proposal.content) == ['when CI 1 npm test fails with "no terminal";']


def test_a_guide_that_names_the_right_folder_is_not_blamed(bare):
    write_guide(bare, "From the `web` folder, run `npm run build`.\n")
    step = rewrite("npm run build", "cd web && npm run build")
    inside = bare.add(lesson("Run npm run in web", on("error: no such script", "npm run build"), step))
    assert "the way that fails" not in bare.propose(inside, dry_run=True).body
    write_guide(bare, "Run `npm run build`.\n")
    assert "the way that fails" in bare.propose(inside, dry_run=True).body


def test_a_lesson_is_aside_only_while_a_guide_gives_it_and_another_reason_stays(three):
    def aside_with(guide):
        write_guide(three, guide)
        set_aside_lessons(three.workspace)
        return three.stored(LINT_FIRST).aside

    giving = "Run `make lint` before you commit.\n"
    assert (aside_with(giving), aside_with("# Rules\n")) == ("it is given already in AGENTS.md, line 1", None)
    patterns.change(three.workspace.store, LINT_FIRST.id, aside="it is obvious")
    assert aside_with(giving) == "it is obvious"


TASKS = (
    "Speed up the parser",
    "Rename a setting",
    "Drop Windows 7",
    "Explain the cache",
    "Tidy the logs",
    "Bump serde",
)
NO_TARGETS = "error: no library targets found in package `app`"
NO_COMMAND = "zsh:1: command not found: python"


def sessions_of_one_person():
    start = datetime(2026, 1, 5, tzinfo=UTC)
    return independent(
        ran(
            fails(f"cargo test --lib part{n}", NO_TARGETS),
            f"cargo test part{n}",
            fails(f"python tools/t{n}.py", NO_COMMAND),
            f"python3 tools/t{n}.py",
            task=task,
            origin="session",
            actor="dev-0",
            unverified=True,
            time=start + timedelta(days=3 * n),
        )
        for n, task in enumerate(TASKS)
    )


def test_sessions_that_a_hook_told_the_lesson_are_no_witnesses_for_it(bare):
    def witnesses(sessions):
        cases.save(bare.workspace.store, sessions)
        found = next(one for one in detect(bare.workspace).patterns if one.title == NO_LIB.title)
        return found.id, set(found.steps[0].cases), {one.case for one in found.witnesses}

    *first, untold, told = sessions_of_one_person()
    lesson_id, *_ = witnesses(first)
    expected = {case.id for case in (*first, untold)}
    assert witnesses([untold, told.but(shown=(lesson_id,))]) == (lesson_id, expected, expected)


def test_lessons_go_from_sessions_through_a_merge_to_the_next_agent_that_meets_the_error(bare):
    cases.save(bare.workspace.store, sessions_of_one_person())
    found = {one.title: one.id for one in detect(bare.workspace).patterns}
    assert set(found) == {NO_LIB.title, NO_PYTHON.title}
    assert bare.due(dry_run=True).opened[0].patterns == (found[NO_LIB.title],)
    proposal = bare.propose(NO_PYTHON.but(id=found[NO_PYTHON.title]))
    assert set(proposal.patterns) == set(found.values())
    assert proposal.body.count("Only one person met this, so check that it is not just their machine.") == 2
    assert "Authors' names are unverified" in proposal.body
    assert not [task for task in TASKS if task in proposal.body]
    assert recall(bare.workspace, Query(error=NO_TARGETS)) == []

    reworded = proposal.content.replace("`python …` fails with `command not found: python`.", "there is no Python.")
    assert reworded != proposal.content
    bare.hosted.push(proposal.branch, {HOME: reworded})
    bare.hosted.merge(proposal.number)
    pull(bare)
    for _ in ("this machine", "another"):
        bare.sync()
        answers = [recall(bare.workspace, Query(error=error)) for error in (NO_TARGETS, NO_COMMAND)]
        assert [ids(*answer) for answer in answers] == [(found[NO_LIB.title],), (found[NO_PYTHON.title],)]
        cases.save(bare.workspace.store, sessions_of_one_person())
        again = detect(bare.workspace).patterns
        assert {(one.id, one.status, one.revised) for one in again} == {
            (i, Status.MERGED, None) for i in found.values()
        }
        assert audit(bare.workspace).findings == ()
        assert not check(bare.workspace.git, Question(), bare.workspace).findings
        bare.new_store()
