from hypothesis import given
from hypothesis import strategies as st

from tests.gates.rewordings import mistakes
from wellworn.gates.conflicts import find_conflict
from wellworn.gates.duplicates import find_repeat
from wellworn.gates.passages import Passage, passages

ENTRY = "### Release\n\nWhen: a task reads like `Release <version>`\n\n1. Edit `CHANGES`.\n2. Edit `app/version.py`.\n"
PIECES = ["`", "```", "\n", "\r\n", "\r", " ", "- ", "# ", "never ", "a/b.py", "<x>", "*", "[", '"', "\0", ". ", "部署"]
MARKDOWN = st.lists(st.sampled_from([*PIECES, "<!-- wellworn v1 ab12 -->\n", "<!-- /wellworn -->", "\ufeff"])).map(
    "".join
)


def test_nine_in_ten_rewordings_are_caught_and_few_near_misses(similarity):
    scores = [mistakes(name, similarity) for name in ("rewordings.txt", "rewordings_held_out.txt")]
    total = sum(count for count, _, _ in scores)
    assert total >= 60
    assert sum(len(missed) for _, missed, _ in scores) <= 0.1 * total
    assert sum(len(mistaken) for _, _, mistaken in scores) <= 0.05 * total


def test_a_repeat_is_found_at_its_line_in_a_longer_skill(similarity):
    text = "# Guide\r\n\r\nBe brief.\r\n\r\n## Releases\r\n\r\nA release changes CHANGES and `app/version.py`.\r\n"
    assert find_repeat(ENTRY, passages("SKILL.md", text), similarity).passage.place == "SKILL.md, line 7"


def test_a_list_of_the_projects_files_repeats_nothing(similarity):
    files = ", ".join(f"`app/{name}.py`" for name in "abcdefgh")
    text = f"The release holds `CHANGES`, `app/version.py`, {files}."
    assert find_repeat(ENTRY, passages("SKILL.md", text), similarity) is None


def test_a_heading_on_the_topic_repeats_nothing(similarity):
    entry = "### Write tests\n\n- Mock the network in unit tests\n"
    assert find_repeat(entry, passages("SKILL.md", "### Unit tests\n"), similarity) is None


@given(MARKDOWN, MARKDOWN)
def test_any_text_can_be_compared_and_what_is_quoted_is_from_it(ours, theirs):
    parts = passages("SKILL.md", theirs)
    repeat = find_repeat(ours, parts, lambda text, others: [1.0] * len(others))
    conflict = find_conflict(ours, [Passage("AGENTS.md", 1, theirs)])
    assert repeat is None or repeat.passage in parts
    assert conflict is None or 1 <= conflict.theirs.line <= len(theirs.splitlines())
