"""Cuts a guide into its sections, be it Markdown, reStructuredText or AsciiDoc."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wellworn.text.outline import Heading, front_matter_length
from wellworn.text.sentences import FENCE

MARKED = re.compile(r" {0,3}(#{1,6}|={1,6})[ \t]+(\S.*)")
UNDERLINE = re.compile(r"([=~^+*\"'-])\1{2,}\s*")
SUMMARY = re.compile(r"<summary>(.{1,200}?)</summary>")
FOLDED = 7
"""The level of a folded block's summary: below any heading."""


@dataclass(frozen=True)
class Section:
    line: int
    heading: str
    own: str
    """Up to the next heading."""
    whole: str
    """With its subsections."""


def sections(lines: Sequence[str]) -> Iterator[Section]:
    """`lines` have their line endings. What comes before the first heading is a section too."""
    start = front_matter_length(list(lines))
    headings = [Heading(start, FOLDED, ""), *_headings(lines, start), Heading(len(lines), 0, "")]
    for index, heading in enumerate(headings[:-1], 1):
        end = next(
            headings[later].line for later in range(index, len(headings)) if headings[later].level <= heading.level
        )
        own, whole = ("".join(lines[heading.line : last]) for last in (headings[index].line, end))
        yield Section(heading.line + 1, heading.text, own, whole)


def _headings(lines: Sequence[str], start: int) -> Iterator[Heading]:
    underlines, is_fenced = list[str](), False
    for number in range(start, len(lines)):
        text, below = lines[number].strip(), lines[number + 1] if number + 1 < len(lines) else ""
        if text.startswith(FENCE[0]) and text.count(FENCE[0]) == 1:
            is_fenced = not is_fenced
        elif is_fenced:
            continue
        elif marked := MARKED.match(lines[number]):
            yield Heading(number, len(marked[1]), marked[2].strip())
        elif summary := SUMMARY.search(text):
            yield Heading(number, FOLDED, re.sub(r"<[^<>]*>", "", summary[1]))
        elif text[:1].isalnum() and UNDERLINE.fullmatch(below) and len(below.strip()) >= len(text) // 2:
            # An underline's level is the order in which its sign first appears.
            underlines += [below[0]] * (below[0] not in underlines)
            yield Heading(number, min(underlines.index(below[0]) + 1, FOLDED - 1), text)
