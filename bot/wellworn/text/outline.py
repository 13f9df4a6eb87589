"""Where a Markdown file's headings and code are, as a CommonMark reader sees them."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BOM = "\ufeff"
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Heading(NamedTuple):
    line: int
    level: int
    text: str


@dataclass(frozen=True)
class Outline:
    lines: list[str]
    """Each with its line ending."""
    offsets: list[int]
    """Where each line starts in the text, and last where the text ends."""
    headings: list[Heading]
    literal: set[int]
    """The lines of code blocks and front matter."""
    open_fence: str
    """The fence that would close a code block which runs to the end of the file, if there is one."""


def front_matter_length(lines: list[str]) -> int:
    """How many lines the front matter takes, with both its rules."""
    if not lines or lines[0].removeprefix(BOM).rstrip() != "---":
        return 0
    return next((number + 1 for number, line in enumerate(lines) if number and line.rstrip() == "---"), 0)


def unparsed_outline(text: str) -> Outline:
    """Only its lines and front matter. The parser, which finds headings and code, is slow to import."""
    body = text.removeprefix(BOM)
    lines = LINE.findall(body)
    offsets = list(accumulate(map(len, lines), initial=len(text) - len(body)))
    return Outline(lines, offsets, [], set(range(front_matter_length(lines))), "")


def outline(text: str) -> Outline:
    page = unparsed_outline(text)
    lines, skipped = page.lines, len(page.literal)
    # The added line falls inside a code block only if that block was never closed.
    tokens = _parser().parse("\n" * skipped + "".join(lines[skipped:]) + "\n\n.")
    headings, literal, open_fence = [], set(range(skipped)), ""
    for index, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "heading_open" and token.level == 0:
            headings.append(Heading(start, int(token.tag[1]), tokens[index + 1].content))
        elif token.type in ("fence", "code_block"):
            literal.update(range(start, end))
            if token.level == 0 and index == len(tokens) - 1:
                open_fence = token.markup
    return Outline(lines, page.offsets, headings, literal, open_fence)


def newline_of(text: str) -> str:
    """The line ending that most of the text uses."""
    windows = text.count("\r\n")
    counts = {"\n": text.count("\n") - windows, "\r\n": windows, "\r": text.count("\r") - windows}
    return max(counts, key=counts.__getitem__)


def with_newline(text: str, newline: str) -> str:
    return re.sub(r"\r\n|\r|\n", newline, text)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "text_join"])
