from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from wellworn.text.markdown import code, fenced, one_line, plain

PIECES = [*"`*_[]()<>!#\\&~|-+=:.1a \n", "&amp;", "```", "@me", "#12", "http://a.test", "\u202e", "1. "]
hostile = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@given(hostile.filter(one_line))
def test_plain_text_is_read_back_as_the_same_words(text):
    opening, inline, _ = READER.parse(plain(text))
    assert opening.type == "paragraph_open"
    assert {child.type for child in inline.children} <= {"text", "code_inline"}
    assert "".join(child.content for child in inline.children).split() == one_line(text).split()


@given(hostile.filter(one_line))
def test_a_code_span_is_read_back_as_the_same_text(text):
    [span] = READER.parse(code(text))[1].children
    assert (span.type, span.content) == ("code_inline", one_line(text))


@given(hostile)
def test_no_text_ends_its_code_block(text):
    assert [token.type for token in READER.parse(fenced(text))] == ["fence"]


def test_ordinary_words_are_left_as_they_are():
    assert plain("Add a C# lexer (snake_case), R&D 2.0") == "Add a C# lexer (snake_case), R&D 2.0"
