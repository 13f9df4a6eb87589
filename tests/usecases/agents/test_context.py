from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.recallable import EXPORTER, RELEASE, merge_and_look, pattern_of, stored
from wellworn.model.rule import Rule
from wellworn.recall.pack import pack
from wellworn.recall.query import Asker, Query
from wellworn.sources.transcripts.source_names import patterns_in
from wellworn.store import deliveries
from wellworn.text.tokens import count_tokens
from wellworn.usecases.agents.context import context_pack
from wellworn.usecases.agents.feedback import give_feedback

RULES = {
    "AGENTS.md": "Agents read this by themselves.",
    ".github/wellworn/rules/style.md": "---\nid: style\npriority: 10\ntags: [python]\n---\nUse four spaces.\n",
    ".github/wellworn/rules/data.qmd": "---\nid: data\npriority: 90\nscope: team\n---\nNever log *customer* data.\n",
    ".github/wellworn/rules/codex.md": "---\nscope: agent\nagent: codex\n---\nPrefer apply_patch.\n",
}


def test_core_rules_come_first_by_priority_and_word_for_word(repo, workspace):
    repo.write(RULES)
    pattern = stored(workspace, *EXPORTER)
    made = context_pack(workspace, "Add a PDF exporter")
    assert made.text.startswith("Core rule `data`:\nNever log *customer* data.\n\nCore rule `style`:\nUse four")
    assert ([rule.id for rule in made.rules], [one.id for one in made.patterns]) == (["data", "style"], [pattern.id])
    assert list(patterns_in("", made.text)) == [pattern.id]
    assert {name: repo.read(name) for name in RULES} == RULES


@pytest.mark.parametrize(
    ("query", "agent", "wanted"),
    [
        (Query(), "codex", ["data", "codex", "style"]),
        (Query(scopes=("team",)), None, ["data"]),
        (Query(tags=("python",)), None, ["style"]),
    ],
)
def test_rules_are_filtered_as_patterns_are(repo, workspace, query, agent, wanted):
    repo.write(RULES)
    assert [rule.id for rule in context_pack(workspace, query, asker=Asker(agent=agent)).rules] == wanted


def test_a_server_with_no_clone_gives_the_rules_last_read(repo, workspace):
    repo.write(RULES)
    assert context_pack(workspace).text == context_pack(replace(workspace, clone=None)).text != ""


def test_nothing_to_say_is_no_text_and_a_recorded_miss(workspace):
    stored(workspace, *EXPORTER)
    assert context_pack(workspace, "Rotate the TLS keys").text == ""
    assert [delivery.pattern for delivery in deliveries.load(workspace.store)] == [None]


def test_a_pack_keeps_to_800_tokens_and_records_only_what_it_holds(workspace):
    for number in range(30):
        stored(workspace, *EXPORTER, f"edit: docs/formats/part{number}.md")
    made = context_pack(workspace, "Add a PDF exporter")
    assert 680 < made.tokens == count_tokens(made.text) <= 800
    assert len(made.patterns) + len(made.left_out) == 30
    assert f"No room for `{made.left_out[0]}`" in made.text
    assert [one.pattern for one in deliveries.load(workspace.store)] == [one.id for one in made.patterns]


def test_a_pack_holds_at_most_twelve_patterns_however_much_room_there_is(workspace):
    for number in range(20):
        stored(workspace, f"Task {number}", "run: make")
    roomy = workspace.settings.but(recall=workspace.settings.recall.but(max_tokens=10_000))
    assert len(context_pack(replace(workspace, settings=roomy)).patterns) == 12


def test_the_hash_changes_with_the_text_and_not_with_feedback(repo, workspace):
    exporter, release = pattern_of(*EXPORTER), pattern_of(*RELEASE)
    merge_and_look(repo, workspace, exporter.markdown, release.markdown)
    first = context_pack(workspace)
    give_feedback(workspace, exporter.id, False)
    assert context_pack(workspace).hash == first.hash
    assert f"Pack {first.hash}." in first.text
    merge_and_look(repo, workspace, exporter.markdown.replace("registry", "plugins"), release.markdown)
    assert context_pack(workspace).hash != first.hash


@given(st.lists(st.text(min_size=1, max_size=200), max_size=8), st.integers(50, 300))
def test_no_rule_is_cut_and_no_budget_passed(texts, budget):
    rules = [Rule(id=str(number), path=f"rules/{number}.md", text=text) for number, text in enumerate(texts)]
    made = pack(rules, [], 12, budget)
    assert count_tokens(made.text) <= budget
    assert all(rule.text in made.text for rule in made.rules)
    assert len(made.rules) + len(made.left_out) == len(rules)
