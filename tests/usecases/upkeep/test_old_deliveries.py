from dataclasses import replace

import pytest

from wellworn.recall.query import Asker
from wellworn.store import deliveries
from wellworn.usecases.agents.recall import recall
from wellworn.usecases.agents.status import status
from wellworn.usecases.patterns.detect import detect, shown_to
from wellworn.usecases.sessions.forget import forget
from wellworn.usecases.upkeep.consolidate import consolidate
from wellworn.usecases.upkeep.stats import stats


@pytest.fixture
def used(database_url, merged):
    """Three sessions were given the pattern, and one request got nothing."""
    for session in ("s0", "s0", "s1", "s2", None):
        merged.wait(1)
        assert recall(merged.workspace, "Add zebra exporter", asker=Asker(session=session))
    assert not recall(merged.workspace, "Rotate the zebra keys")
    return merged


def rows(project):
    with project.workspace.store.read() as connection:
        return connection.execute(deliveries.table.select()).all()


def test_what_agents_asked_is_pruned_after_half_a_year(used):
    used.wait(170)
    assert consolidate(used.workspace).pruned_deliveries == 0
    used.wait(20)
    recall(used.workspace, "Add pdf exporter")
    assert [consolidate(used.workspace).pruned_deliveries for _ in range(2)] == [5, 0]
    assert "zebra" not in repr(rows(used))
    assert len(rows(used)) == 5


@pytest.mark.parametrize("period", [None, "2025-01-24", "7d"])
def test_the_figures_are_the_same_after_pruning(used, period):
    def figures():
        found, overview = stats(used.workspace, period), status(used.workspace)
        return found.recall, found.patterns, overview.recalls, overview.answered

    used.wait(200)
    before = figures()
    consolidate(used.workspace)
    assert figures() == before


def test_a_session_that_was_shown_a_pattern_is_no_witness_however_late_it_is_read(used):
    used.wait(200)
    consolidate(used.workspace)
    assert shown_to(used.workspace) == {session: {used.id} for session in ("s0", "s1", "s2")}
    shown = used.work(3, success=True)
    assert not {case.id for case in shown} & {one.case for one in detect(used.workspace).patterns[0].witnesses}
    forget(used.workspace, "s0")
    assert set(shown_to(used.workspace)) == {"s1", "s2"}


def test_a_server_still_sees_that_an_entry_changed_since_it_was_last_given(used):
    used.wait(200)
    consolidate(used.workspace)
    path = used.pattern.path
    used.commit("Reword", {path: used.repo.read(path).replace("docs/formats.md", "docs/all.md")})
    status(used.workspace)
    assert [change.what for change in status(replace(used.workspace, clone=None), "7d").changes] == ["edited"]
