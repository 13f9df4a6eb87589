from hypothesis import given, seed, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from wellworn.text.spans import rewritten, spans

LINES = st.lists(st.sampled_from(["`", "`", "``", "```", "\\", " ", "a", "*", "名"]), max_size=16).map("".join)
READER = MarkdownIt("commonmark")


def seen_by_markdown(line):
    """One span at a time: after an unclosed run, markdown-it's cache of runs can hide a later span."""
    [inline] = READER.parseInline(line)
    return next(((part.markup, part.content) for part in inline.children if part.type == "code_inline"), None)


@seed(1)
@settings(max_examples=1000)
@given(LINES)
def test_code_spans_are_those_that_markdown_sees(line):
    done = 0
    for span in spans(line):
        fence, code = seen_by_markdown(line[done:])
        assert span.code == code
        assert line[span.start : span.end] == span.written in (f"{fence}{code}{fence}", f"{fence} {code} {fence}")
        done = span.end
    assert seen_by_markdown(line[done:]) is None


def test_prose_and_code_are_rewritten_apart():
    assert rewritten(r"a `b` \`c ``d`e``", str.upper) == r"A `b` \`C ``d`e``"
