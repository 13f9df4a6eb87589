from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.recallable import EXPORTER, merge_and_look, pattern_of, stored
from tests.support.repos import exporters_repo
from wellworn.errors import InputError
from wellworn.model.status import Status
from wellworn.recall.query import Asker
from wellworn.recall.trust import moved
from wellworn.store import deliveries, patterns
from wellworn.usecases.agents.feedback import give_feedback
from wellworn.usecases.agents.recall import recall
from wellworn.usecases.patterns.detect import detect, shown_to


def say(workspace, pattern, *results):
    given = [give_feedback(workspace, pattern.id, success) for success in results]
    return given[-1].standing


@given(st.floats(0.05, 0.99), st.lists(st.booleans(), max_size=60))
def test_each_step_is_bounded_and_goes_the_way_of_the_outcome(confidence, results):
    for success in results:
        before, confidence = round(confidence, 4), moved(confidence, success)
        assert 0.05 <= confidence <= 0.99
        assert 0 <= (confidence - before if success else before - confidence) <= 0.15


def test_feedback_moves_a_merged_patterns_confidence_and_trust(database_url, workspace):
    pattern = stored(workspace, *EXPORTER)
    assert recall(workspace, "Add a PDF exporter")[0].trust == "follow"
    say(workspace, pattern, True, False)
    (found,) = recall(workspace, "Add a PDF exporter")
    assert (found.confidence, found.success_rate, found.outcomes) == (0.7055, 0.5, 2)
    assert (found.trust, found.caution) == ("consider", "low confidence")
    assert patterns.get(workspace.store, pattern.id).confidence == 0.7055


def test_a_poor_record_is_a_caution_even_after_confidence_has_recovered(workspace):
    standing = say(workspace, stored(workspace, *EXPORTER), *[False] * 7, *[True] * 8)
    assert standing.confidence > 0.72
    assert standing.caution == "it often failed"


@pytest.mark.parametrize("status", [Status.MERGED, Status.DETECTED])
def test_a_session_has_one_say_which_nobody_else_can_replace(workspace, status):
    pattern, asker = stored(workspace, *EXPORTER, status=status), Asker("s1")
    seen = [give_feedback(workspace, pattern.id, success, asker=asker).standing for success in (True, True, False)]
    assert [(one.confidence, one.outcomes) for one in seen] == [(0.83, 1), (0.83, 1), (0.68, 1)]
    other = give_feedback(replace(workspace, actor="dev-2"), pattern.id, True, asker=asker).standing
    assert (other.successes, other.outcomes) == (1, 2)


def test_praise_cannot_lift_an_unreviewed_pattern_past_the_gate(workspace):
    pattern = stored(workspace, *EXPORTER, status=Status.DETECTED, confidence=0.7)
    assert say(workspace, pattern, True, True).confidence > 0.75
    assert patterns.get(workspace.store, pattern.id).confidence == 0.7


def test_feedback_outlives_detect_and_the_merge_and_counts_once(tmp_path, workspace_at):
    repo = exporters_repo(tmp_path / "exporters")
    workspace = workspace_at(repo.path)

    def confidence_after_detecting(name):
        repo.commit(f"Add {name} exporter", repo.exporter_files(name))
        detect(workspace)
        return recall(workspace, "Add pdf exporter", unreviewed=True, record=False)[0].confidence

    (pattern,) = detect(workspace).patterns
    assert say(workspace, pattern, False).confidence == confidence_after_detecting("html") == 0.8415
    merge_and_look(repo, workspace, pattern.markdown)
    assert confidence_after_detecting("latex") == 0.8415
    assert say(workspace, pattern, False).confidence == confidence_after_detecting("json") == 0.7153


def test_an_outcome_names_the_revision_that_its_session_was_given(repo, workspace):
    pattern = pattern_of(*EXPORTER)
    merge_and_look(repo, workspace, pattern.markdown)
    recall(workspace, "Add a PDF exporter", asker=Asker("before"))
    merge_and_look(repo, workspace, pattern.markdown.replace("registry", "plugins"))
    edited = recall(workspace, "Add a PDF exporter", asker=Asker("after"))[0]
    revisions = [give_feedback(workspace, pattern.id, True, asker=Asker(s)).revision for s in ("before", "after")]
    assert revisions == [pattern.text_hash, edited.text_hash]
    assert shown_to(workspace) == {"before": {pattern.id}, "after": {pattern.id}}


def test_feedback_given_at_the_same_time_is_all_counted(database_url, workspace):
    pattern = stored(workspace, *EXPORTER)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: give_feedback(workspace, pattern.id, False), range(8)))
    assert patterns.get(workspace.store, pattern.id).confidence == pytest.approx(0.8 * 0.85**8, abs=0.001)


def test_feedback_on_what_no_agent_is_given_is_refused(workspace):
    candidate = stored(workspace, *EXPORTER, status=Status.CANDIDATE)
    for pattern_id, reason in ((candidate.id, "is a candidate"), ("0badc0de", "There is no pattern")):
        with pytest.raises(InputError, match=reason):
            give_feedback(workspace, pattern_id, True)
    assert deliveries.load_outcomes(workspace.store) == []
