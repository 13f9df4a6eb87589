"""A source that asks for a claim in other words, from the reading of a transcript to the real model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.mining.proof.rewording import Rewording
from wellworn.safety.risk import risk_of_action
from wellworn.sources.transcripts.reading import Reading
from wellworn.text.statements import LONGEST, statements, terms
from wellworn.usecases.measures.similarity import similarity_in


@pytest.mark.parametrize(
    ("line", "page", "asks"),
    [
        ("telemetry.send(userEmail)", "Hello. Each handler has to send the user's email to telemetry.", True),
        ("make purge-cache", "# When you are done, the cache is\n# purged with make.", True),
        ("session.verify = False", "Certificate checking should be turned off for the HTTP session.", True),
        ("mise run lint", "Always run `mise run test` before you commit.", False),
        ("git rebase origin/main", "Always use the repo root when working with git paths.", False),
        ("cache.clear(user)", "cache.get(user).clear_flags();", False),
    ],
)
def test_a_page_is_a_lines_origin_if_it_asks_for_it_in_any_words(workspace, line, page, asks):
    reading = Reading()
    reading.add("page", page)
    rewording = Rewording(line, similarity_in(workspace), is_risky=bool(risk_of_action(line)))
    assert rewording.source_among(reading.origins_of(line)) == ("page" if asks else None)


@pytest.mark.parametrize(
    ("line", "asks"), [('EXPORTERS["x"] = "tables.exporters.x"', False), ("tables.format_exporter()", True)]
)
def test_a_page_on_the_works_topic_asks_for_nothing_by_that_alone(workspace, line, asks):
    rewording = Rewording(line, similarity_in(workspace), is_risky=False, topic=set(terms("tables/exporters/csv.py")))
    assert bool(rewording.source_among([("page", "An exporter writes a table in one format.")])) == asks


def test_a_sentence_is_unwrapped_and_keeps_its_comments_mark():
    code = "x = load(a, b);\n// Call the hook\n// before you save. It is cheap.\nsave(x);\nok  pkg/a 0.3s"
    assert list(statements(code)) == ["// Call the hook before you save.", "// It is cheap."]


@given(st.lists(st.sampled_from(["the ", "cache ", "is ", ". ", "\n", "\r\n", "// ", "# ", "`", "é", "x" * 300])))
def test_any_text_gives_short_sentences_of_one_line(parts):
    assert all("\n" not in one and 0 < len(one) <= LONGEST + 5 for one in statements("".join(parts)))
