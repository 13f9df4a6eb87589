"""The code in an entry's text. People edit merged entries, so the text says more than the steps do."""

import re
from collections.abc import Iterator
from typing import NamedTuple

BACKTICKS = re.compile(r"`+")


class Span(NamedTuple):
    start: int
    end: int
    """With its backticks."""
    code: str


def spans(line: str) -> Iterator[Span]:
    """The line's code spans. Each ends at the next run of as many backticks."""
    runs = [run.span() for run in BACKTICKS.finditer(line)]
    closers: dict[int, int] = {}
    latest: dict[int, int] = {}
    for number, (start, end) in reversed(list(enumerate(runs))):
        if end - start in latest:
            closers[number] = latest[end - start]
        latest[end - start] = number
    free = 0
    for number, (start, end) in enumerate(runs):
        if number >= free and number in closers and line[start - 1 : start] != "\\":
            free = closers[number] + 1
            code = line[end : runs[free - 1][0]]
            padded = code.strip() and code[0] == code[-1] == " "
            yield Span(start, runs[free - 1][1], code[1:-1] if padded else code)
