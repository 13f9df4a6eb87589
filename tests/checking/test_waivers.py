import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.checking.waivers import how_to_waive, waivers_in

IDS = st.text("0123456789abcdef", min_size=8, max_size=8)
ONE_LINE = st.text(st.characters(exclude_characters="\n"), max_size=30)
CASES = st.sampled_from([str, str.lower, str.upper])


@given(st.lists(IDS, max_size=4), ONE_LINE, CASES, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", " ", "\t "]))
def test_each_trailer_waives_its_id_whatever_its_reason_says(ids, reason, spelt, newline, gap):
    trailers = [spelt(f"Wellworn-Skip:{gap}{one}") + f" all {reason}" for one in ids]

    assert waivers_in([newline.join(["Title", "", *trailers, "Signed-off-by: dev-0"])]) == set(ids)


@given(IDS, ONE_LINE.filter(bool))
def test_trailer_that_is_quoted_or_commented_out_waives_nothing(one, before):
    assert waivers_in([f"Title\n\n{before[:13]}Wellworn-Skip: {one}", how_to_waive(one)]) == set()


@given(IDS, CASES)
def test_label_waives_its_id_and_the_bare_one_waives_all(one, spelt):
    assert waivers_in([], ["bug", spelt(f"wellworn-skip:{one}")]) == {one}
    assert waivers_in([], [spelt("wellworn-skip")]) == waivers_in([spelt("Wellworn-Skip: all")]) == {"all"}


@pytest.mark.parametrize("label", ["wellworn-skip:", "wellworn-skipped", "no-wellworn-skip", "wellworn-skip:a b", ""])
def test_label_that_only_resembles_one_waives_nothing(label):
    assert waivers_in([], [label]) == set()


def test_empty_trailer_does_not_take_the_next_line():
    assert waivers_in(["Title\n\nWellworn-Skip:\nall is well"]) == set()
