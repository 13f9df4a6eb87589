import pytest

from tests.support.patterns_to_propose import SKILL, SKILL_TEXT, proved, store_pattern
from wellworn.errors import ProposeError
from wellworn.gates.measures import confidence_gate, witnesses_gate
from wellworn.model.status import Status
from wellworn.skills.entry import wrap
from wellworn.usecases.measures.gates import Gates, quarantine_conflicts
from wellworn.usecases.patterns.backtest import backtest
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.propose import propose


def gates_of(project, pattern=None):
    return {gate.name: (gate.passed, gate.figure) for gate in Gates(project.workspace).of(pattern or project.pattern)}


def test_a_sound_pattern_passes_and_its_pull_request_shows_each_figure_that_was_measured(detected):
    gates = gates_of(detected)
    assert gates["witnesses"] == (True, "6 (needs 3)")
    assert gates["confidence"] == (True, "1.00 (needs 0.72)")
    assert gates["lift"] == (None, "not measured")
    assert gates["no conflict"][0] is gates["not a duplicate"][0] is True
    body = propose(detected.workspace, detected.id, dry_run=True).body
    assert [figure for _, figure in gates.values() if figure not in body] == ["not measured"]


def test_witnesses_and_confidence_are_held_to_their_marks():
    pattern = proved("Release", ["CHANGES"], cases=["a", "b"])
    assert witnesses_gate(pattern).passed is False
    assert [confidence_gate(pattern.but(confidence=value), 0.72).passed for value in (0.71, 0.72)] == [False, True]


def test_a_pattern_that_a_person_approved_whole_is_marked_so():
    pattern = proved("Release", ["CHANGES"], cases=["a"])
    pattern = pattern.but(steps=tuple(step.but(approved_by="dev-1") for step in pattern.steps), confidence=0)
    for gate in (witnesses_gate(pattern), confidence_gate(pattern, 0.72)):
        assert (gate.passed, gate.figure) == (None, "approved by dev-1, not reproduced")


@pytest.mark.parametrize(("successes_without", "passed", "lift"), [(2, True, "+0.50"), (5, False, "+0.00")])
def test_lift_compares_sessions_with_and_without_the_steps(detected, successes_without, passed, lift):
    detected.work(5, success=True), detected.work(1, success=False)
    detected.work(successes_without, success=True, follows=False)
    detected.work(6 - successes_without, success=False, follows=False)
    detected.work(9, success=False, follows=False, task="Rotate the TLS keys")
    figure = f"{lift} (needs 0.08): 5 of 6 succeeded with its steps, {successes_without} of 6 without"
    assert gates_of(detected)["lift"] == (passed, figure)


def test_sessions_that_all_succeeded_are_no_baseline(detected):
    detected.work(6, success=True), detected.work(6, success=True, follows=False)
    assert gates_of(detected)["lift"] == (None, "not measured")


def test_no_gate_changes_because_somebody_ran_a_backtest(detected):
    detected.add_exporters(f"kind{letter}" for letter in "abcdefghijklmnopqrs")
    before = gates_of(detected)
    assert backtest(detected.workspace).score.answered >= 5
    assert gates_of(detected) == before


def test_no_gate_changes_for_a_rule_that_is_not_on_the_default_branch(detected):
    before, rules = gates_of(detected), {"AGENTS.md": "Never edit `docs/formats.md`.\n"}
    (detected.repo.path / "AGENTS.md").write_text(rules["AGENTS.md"])
    assert gates_of(detected) == before
    detected.repo.git("switch", "-q", "-c", "topic")
    detected.repo.commit("Add rules", rules)
    assert (gates_of(detected), quarantine_conflicts(detected.workspace)) == (before, [])


def test_a_conflict_quarantines_until_the_rule_goes(detected):
    detected.repo.commit("Add rules", {"AGENTS.md": "Be brief.\n\nNever edit `docs/formats.md`.\n"})
    assert detect(detected.workspace).patterns == []
    assert detected.pattern.status is Status.QUARANTINED
    with pytest.raises(ProposeError, match=r'AGENTS\.md, line 3: "Never edit `docs/formats\.md`\."'):
        propose(detected.workspace, detected.id, dry_run=True)
    detected.repo.commit("Drop a rule", {"AGENTS.md": "Be brief.\n"})
    assert [(p.id, p.status, p.lacks) for p in detect(detected.workspace).patterns] == [(detected.id, "detected", None)]


def test_a_pattern_that_rules_out_what_a_merged_one_does_is_quarantined(merged):
    other = proved("Tidy up", ["setup.py"])
    store_pattern(merged.workspace, other.but(markdown=wrap(other.id, "### Tidy\n\nNever edit `docs/formats.md`.", [])))
    [quarantined] = quarantine_conflicts(merged.workspace)
    assert quarantined.id == other.id
    assert f"pattern {merged.id} in {SKILL}" in quarantined.lacks


def test_what_a_skill_says_in_other_words_is_not_proposed(detected):
    said = (
        "\nA new format is a module in `app/exporters/` that starts with `from app.base import Exporter` and has "
        '`def write_csv(rows):`. Register it in `app/registry.py` as `EXPORTERS["csv"] = "app.exporters.csv"`, '
        "and list it in `docs/formats.md` (`- csv`).\n"
    )
    detected.repo.commit("Explain exporters", {SKILL: SKILL_TEXT + said})
    with pytest.raises(ProposeError, match=f"already said in {SKILL}, line 8"):
        propose(detected.workspace, detected.id, dry_run=True)


def test_no_second_entry_gets_the_same_title(merged):
    passed, figure = gates_of(merged, proved("add an Exporter", ["setup.py", "tox.ini"]))["not a duplicate"]
    assert (passed, "the same title" in figure) == (False, True)


def test_the_same_task_in_moved_folders_is_sent_to_revise_its_entry(merged):
    moved = proved("Add an exporter", ["src/registry.py", "manual/formats.md"])
    passed, figure = gates_of(merged, moved)["not a duplicate"]
    assert passed is False
    assert f"wellworn revise {merged.id}" in figure
    assert gates_of(merged, proved("Rename a setting", ["app/registry.py", "setup.py"]))["not a duplicate"][0] is True
