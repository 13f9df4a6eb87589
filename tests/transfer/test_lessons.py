import pytest

from tests.support.lessons import LESSONS, NO_LIB
from wellworn.skills.entry import unwrap
from wellworn.transfer.arrival import as_candidate
from wellworn.transfer.bundle import shared
from wellworn.transfer.json_form import read_json, write_json
from wellworn.transfer.markdown_form import read_markdown, write_markdown


@pytest.mark.parametrize(("write", "read"), [(write_json, read_json), (write_markdown, read_markdown)])
def test_a_lesson_travels_as_text_and_arrives_with_its_trigger_and_its_claims_held(write, read):
    arrivals = read(write(list(map(shared, LESSONS))), "export")
    assert not any(arrival.steps for arrival in arrivals)
    for lesson, candidate in zip(LESSONS, map(as_candidate, arrivals), strict=True):
        assert (candidate.trigger, unwrap(candidate.markdown)) == (lesson.trigger, unwrap(lesson.markdown))
        assert (candidate.steps, [one.digest for one in candidate.held]) == ((), [one.digest for one in lesson.steps])


def test_a_lesson_with_a_persons_own_words_arrives_as_free_text():
    arrival = shared(NO_LIB)
    candidate = as_candidate(arrival.but(text=f"{arrival.text}\n\nAsk in the chat first."))
    assert (candidate.held, "Ask in the chat first." in candidate.markdown) == ((), True)
