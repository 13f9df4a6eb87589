"""Markdown's code spans, found as CommonMark finds them."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

BACKTICKS = re.compile(r"`+")
ESCAPE_OR_BACKTICKS = re.compile(r"\\.|(`+)")


class Span(NamedTuple):
    start: int
    end: int
    written: str
    """With its backticks."""
    code: str


def spans(text: str) -> Iterator[Span]:
    """Each ends at the next run of as many backticks. A backslash escapes nothing inside one."""
    # Searching anew for each run's end would take quadratic time where runs are never closed.
    runs: dict[int, list[int]] = defaultdict(list)
    for run in BACKTICKS.finditer(text):
        runs[len(run[0])].append(run.start())
    position = 0
    while found := ESCAPE_OR_BACKTICKS.search(text, position):
        position, fence = found.end(), len(found[1] or "")
        if (number := bisect(runs[fence], position)) < len(runs[fence]):
            code, position = text[position : runs[fence][number]], runs[fence][number] + fence
            padded = code.strip() and code[0] == code[-1] == " "
            yield Span(found.start(), position, text[found.start() : position], code[1:-1] if padded else code)


def rewritten(
    text: str, prose: Callable[[str], str] = str, code: Callable[[Span], str] = lambda span: span.written
) -> str:
    """With each code span, and the prose between them, changed in the order of the text."""
    parts, done = [], 0
    for span in spans(text):
        parts += [prose(text[done : span.start]), code(span)]
        done = span.end
    return "".join([*parts, prose(text[done:])])
