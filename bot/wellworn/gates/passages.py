"""Cuts Markdown into the passages that a pattern is compared with."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from wellworn.skills.entry import find_entries
from wellworn.text.outline import Outline, outline
from wellworn.text.sentences import ITEM
from wellworn.wording import first_line

MAX_PASSAGE = 3000
"""A longer section is compared block by block: it could name all of a pattern's files by chance."""
MAX_QUOTED = 200


@dataclass(frozen=True)
class Passage:
    path: str
    line: int
    text: str
    entry: str | None = None
    """The pattern's id, if the passage is an entry."""

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.line}" if self.line else self.path


def passages(path: str, text: str) -> list[Passage]:
    """Each entry whole. Of what people wrote: each section, each of its blocks, and each item of a list."""
    page = outline(text)
    line_at = {offset: number for number, offset in enumerate(page.offsets)}
    found, taken = [], set[int]()
    for entry in find_entries(text):
        start, end = (line_at[offset] for offset in entry.span)
        found.append(Passage(path, start + 1, entry.text, entry.id))
        taken.update(range(start, end))
    headings = {heading.line for heading in page.headings}
    blanks = {n for n, line in enumerate(page.lines) if n not in page.literal and not line.strip()}
    items = {n for n, line in enumerate(page.lines) if n not in page.literal and ITEM.match(line)}
    written: dict[str, Passage] = {}
    for starts in (items | blanks, blanks, headings):
        for start, part in _parts(page, starts, taken):
            if len(part) <= MAX_PASSAGE:
                written.setdefault(part, Passage(path, start + 1, part))
    return [*found, *written.values()]


def _parts(page: Outline, starts: set[int], skipped: set[int]) -> Iterator[tuple[int, str]]:
    cuts = sorted({0, *starts, len(page.lines)})
    for start, end in pairwise(cuts):
        numbers = [n for n in range(start, end) if n not in skipped and page.lines[n].strip()]
        if numbers:
            yield numbers[0], "\n".join(page.lines[n].rstrip() for n in numbers)


def quote(text: str) -> str:
    line = first_line(" ".join(text.split()), MAX_QUOTED)
    return f'"{line}"'
