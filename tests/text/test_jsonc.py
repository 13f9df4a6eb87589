import json

from hypothesis import given
from hypothesis import strategies as st

from wellworn.text import jsonc

TEXT = st.text('a/*"\\,:]} \né', max_size=5)
VALUES = st.recursive(
    st.none() | st.integers() | TEXT, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=6
)
GAPS = st.lists(st.sampled_from(["", " ", "\n  ", "\r\n\t", ' // note, "]\n', "/* note, } */"]), min_size=40)


@given(st.dictionaries(TEXT, VALUES, max_size=4), VALUES, st.sampled_from([None, 2, "\t"]), st.booleans())
def test_to_remove_what_was_appended_gives_the_same_bytes(settings, value, indent, is_windows):
    text = json.dumps({"own": settings}, indent=indent).replace("\n", "\r\n" if is_windows else "\n")
    longer = jsonc.appended(text, ("own",), value, "new")
    assert jsonc.loads(longer) == {"own": {**settings, "new": value}}
    assert jsonc.removed(longer, ("own", "new")) == text


@given(st.lists(VALUES, min_size=1, max_size=4), GAPS, st.integers(0, 3), VALUES)
def test_each_edit_changes_one_item_and_keeps_every_comment(items, gaps, place, value):
    place, gap = place % len(items), iter(gaps).__next__
    text = f"{gap()}[{','.join(gap() + json.dumps(item) + gap() for item in items)}]{gap()}"
    for edited, expected in (
        (jsonc.appended(text, (), value), [*items, value]),
        (jsonc.replaced(text, (place,), value), [*items[:place], value, *items[place + 1 :]]),
        (jsonc.removed(text, (place,)), [*items[:place], *items[place + 1 :]]),
    ):
        assert (jsonc.loads(edited), edited.count("note")) == (expected, text.count("note"))
