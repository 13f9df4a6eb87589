from datetime import timedelta

import pytest

from tests.support.patterns_to_propose import SKILL
from tests.support.sessions_that_ran import fails
from wellworn.errors import InputError
from wellworn.model.settings.upkeep import UpkeepSettings
from wellworn.model.status import Status
from wellworn.recall.query import Asker
from wellworn.store import cases, patterns, receipts
from wellworn.upkeep.canary import admits
from wellworn.usecases.agents.feedback import give_feedback
from wellworn.usecases.agents.recall import recall
from wellworn.usecases.agents.teach import teach
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.ignore import ignore
from wellworn.usecases.sessions.ingest import store_cases
from wellworn.usecases.upkeep.consolidate import consolidate
from wellworn.usecases.upkeep.pause import pause, pin, resume


def events(project):
    """What one run does. A second run must do nothing."""
    changes = consolidate(project.workspace).changes
    assert consolidate(project.workspace).changes == ()
    return [change.event for change in changes]


def test_a_recipe_that_had_no_chance_to_show_keeps_its_confidence(merged):
    merged.wait(200)
    merged.work(20, success=True, follows=False, task="Rotate the TLS keys")
    assert events(merged) == []
    assert merged.pattern.confidence == 1


def test_confidence_decays_with_missed_chances_after_thirty_days_and_returns_with_support(database_url, merged):
    merged.work(2, success=True, follows=False)
    assert events(merged) == []
    merged.wait(30)
    assert events(merged) == ["decayed"]
    assert merged.pattern.confidence == 0.81
    assert "2 cases of its kind did without it" in receipts.load(merged.workspace.store, merged.id)[-1].why
    merged.work(1, success=True)
    assert events(merged) == ["recovered"]
    assert merged.pattern.confidence == 1


def test_a_pattern_that_was_recalled_and_failed_is_proved_again_without_waiting(merged):
    give_feedback(merged.workspace, merged.id, False, asker=Asker(session="one"))
    assert events(merged) == ["proved again"]
    merged.repo.commit("Drop the list", {"docs/formats.md": None})
    assert events(merged) == []
    merged.work(1, success=False, shown=[merged.id])
    assert events(merged) == ["paused"]
    assert recall(merged.workspace, "Add pdf exporter") == []
    merged.commit("Mend the entry", {SKILL: merged.repo.read(SKILL).replace("docs/formats.md", "app/registry.py")})
    assert events(merged) == ["resumed"]
    assert merged.pattern.status is Status.MERGED


def test_clearly_worse_outcomes_pause_a_pattern_and_a_person_has_the_last_word(merged):
    merged.work(10, success=True)
    merged.work(4, success=True, shown=[merged.id]), merged.work(1, success=False, shown=[merged.id])
    assert "paused" not in events(merged)
    merged.work(6, success=False, shown=[merged.id])
    assert "paused" in events(merged)
    assert "with it is 4 of 11" in receipts.load(merged.workspace.store, merged.id)[-1].why
    merged.wait(1)
    assert resume(merged.workspace, merged.id).status is Status.MERGED
    assert events(merged) == []


def test_a_pinned_pattern_neither_decays_nor_is_paused(merged):
    pin(merged.workspace, merged.id)
    merged.wait(60)
    merged.work(10, success=True, follows=False), merged.work(10, success=False, shown=[merged.id])
    assert events(merged) == []
    pin(merged.workspace, merged.id, pinned=False)
    assert events(merged) == ["paused", "decayed"]


def test_what_a_person_paused_stays_paused_when_its_entry_changes(merged):
    pause(merged.workspace, merged.id, "Wrong for now")
    merged.commit("Reword", {SKILL: merged.repo.read(SKILL).replace("Create", "Make")})
    detect(merged.workspace)
    assert events(merged) == []
    assert merged.pattern.status is Status.PAUSED


def test_resume_does_not_undo_a_rejection(detected):
    ignore(detected.workspace, detected.id)
    with pytest.raises(InputError, match="is ignored, not paused"):
        resume(detected.workspace, detected.id)


def test_a_canary_goes_to_a_stable_share_of_sessions_while_it_is_new(merged):
    settings, pattern, now = UpkeepSettings(canary_share=0.2), merged.pattern, merged.repo.time
    admitted = {n for n in range(1000) if admits(pattern, f"s{n}", settings, now)}
    assert 160 < len(admitted) < 240
    assert admitted < {n for n in range(1000) if admits(pattern, f"s{n}", settings.but(canary_share=0.5), now)}
    merged.configure(canary_share=0.2)

    def given():
        askers = {n: Asker(session=f"s{n}") for n in range(20)}
        return {n for n in askers if recall(merged.workspace, "Add pdf exporter", asker=askers[n], record=False)}

    assert given() == {n for n in admitted if n < 20}
    merged.wait(14)
    assert len(given()) == 20


def test_a_procedure_that_adds_nothing_is_folded_into_the_one_that_says_it(workspace):
    whole = teach(workspace, "Deploy the site", ["run: make bundle", "run: make smoke", "run: make ship"])
    part = teach(workspace, "Deploy the site", ["run: make bundle", "run: make ship"], tags=["web"])
    other = teach(workspace, "Deploy the site", ["run: make bundle", "run: make smoke", "run: make stage"])
    assert [(change.pattern, change.event) for change in consolidate(workspace).changes] == [(part.id, "folded")]
    assert {pattern.id for pattern in patterns.load(workspace.store)} == {whole.id, other.id}
    assert teach(workspace, "Deploy", ["run: make bundle", "run: make ship"]).id == whole.id


def test_old_cases_are_pruned_for_good_but_not_evidence_history_or_rare_costly_failures(database_url, detected):
    def failures(count, error):
        return detected.work(
            count, success=False, task="Migrate", commands=[fails("make migrate", error)] * 3, files=()
        )

    detected.configure(keep_cases=0)
    evidence = detected.work(2, success=True)
    chores = detected.work(2, success=True, task="Fix a typo", files=())
    rare, common = (
        failures(1, "ValueError: the ledger is torn"),
        failures(3, "ModuleNotFoundError: No module named 'x'"),
    )
    detect(detected.workspace)
    history = cases.load(detected.workspace.store, history=True)
    detected.wait(181)
    recent = detected.work(1, success=True, task="Fix a typo", files=())

    def left():
        return {case.id for case in cases.load(detected.workspace.store, history=False)}

    assert consolidate(detected.workspace).pruned == 5
    store_cases(detected.workspace, [*chores, *common])
    assert left() == {case.id for case in (*evidence, *rare, *recent)}
    detected.repo.time += timedelta(days=730)
    consolidate(detected.workspace)
    assert left() == {case.id for case in evidence}
    assert cases.load(detected.workspace.store, history=True) == history


def test_the_newest_cases_stay_however_old(detected):
    detected.configure(keep_cases=2)
    made = detected.work(3, success=True, task="Fix a typo", files=())
    detected.wait(1000)
    consolidate(detected.workspace)
    assert cases.load(detected.workspace.store, history=False) == made[1:]
