from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.lessons import LESSONS, LINT_FIRST, NO_LIB, NO_WRAPPER, lesson, remedy, rewrite
from tests.support.recallable import merge_and_look
from tests.support.sessions_that_ran import fails, independent, ran
from wellworn.entries.identity import identify
from wellworn.model.base import now
from wellworn.model.case import FileChange
from wellworn.store import cases, patterns
from wellworn.usecases.graph import graph
from wellworn.usecases.upkeep.audit import audit
from wellworn.usecases.upkeep.consolidate import consolidate
from wellworn.usecases.upkeep.stats import stats

ERROR = fails("wrap bun run test", "error: unrecognized subcommand 'bun'")


@pytest.fixture
def merged(repo, workspace):
    for one in LESSONS:
        patterns.add(workspace.store, one, who="dev-0", why="a test")
    merge_and_look(repo, workspace, *(one.markdown for one in LESSONS))
    return replace(workspace, clock=lambda: now() + timedelta(days=200))


def later(workspace, *sessions):
    dated = (case.but(origin="session", time=now() + timedelta(days=n + 1)) for n, case in enumerate(sessions))
    cases.save(workspace.store, independent(dated))


def stale(workspace):
    return {finding.pattern for finding in audit(workspace).findings}


def test_an_error_that_stops_coming_because_agents_follow_the_lesson_leaves_it_as_it_is(merged):
    later(merged, ran(ERROR, "bun run test"), *[ran("wrap git status", "bun run test", "cargo test")] * 8)
    assert (stale(merged), consolidate(merged).changes) == (set(), ())
    assert {one.id for one in stats(merged).patterns} == {one.id for one in LESSONS}


def test_the_graph_leads_from_an_error_to_its_lesson_and_on_to_the_fix(merged):
    later(merged, ran(ERROR, "bun run test"))
    drawn = graph(merged, ERROR.output)
    names = {node.id: node.name for node in drawn.nodes}
    edges = {(names[edge.source], edge.relation, names[edge.target]) for edge in drawn.edges}
    assert {(NO_WRAPPER.trigger.text, "sets off", NO_WRAPPER.title), (NO_WRAPPER.title, "has step", "bun run")} <= edges


def test_a_lesson_is_contradicted_once_the_old_way_works_for_those_who_met_the_error(merged):
    met = ran(ERROR, "bun run test", actor="dev-a")
    later(merged, met, *[ran("wrap bun run test", actor="dev-b")] * 6)
    assert stale(merged) == set()
    later(merged, met, *[ran("wrap bun run test", actor="dev-a")] * 6)
    assert stale(merged) == {NO_WRAPPER.id}


@pytest.mark.parametrize(("path", "is_stale"), [("app/main.py", True), ("README.md", False)])
def test_a_habit_lapses_when_code_is_committed_without_it(merged, path, is_stale):
    later(merged, *[ran("git commit -m done", files=[FileChange(action="modify", path=path)])] * 6)
    assert stale(merged) == ({LINT_FIRST.id} if is_stale else set())


def test_only_a_new_step_is_a_revision(merged):
    step = rewrite("cargo test --lib …", "cargo test …")
    drifted = lesson("Other words", NO_LIB.trigger.but(text="error: no library targets found"), step)
    longer = lesson(NO_LIB.title, NO_LIB.trigger, step, remedy("make deps"))
    same, grown = (next(identify([one], patterns.load(merged.store))) for one in (drifted, longer))
    assert (same.id, same.markdown, same.revised) == (NO_LIB.id, NO_LIB.markdown, None)
    assert (grown.id, "`make deps`" in grown.revised.markdown) == (NO_LIB.id, True)
