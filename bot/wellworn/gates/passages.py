"""Cuts Markdown into the passages and sentences that a pattern is compared with."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from wellworn.skills.entry import find_entries
from wellworn.text.outline import Outline, outline
from wellworn.wording import first_line

MAX_PASSAGE = 3000
"""A longer section is compared block by block: it could name all of a pattern's files by chance."""
MAX_SENTENCE = 1000
MAX_QUOTED = 200
CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)(.{1,400}?)(?<!`)\1(?!`)")
ITEM = re.compile(r"[ \t]*(?:[-*+]|\d{1,9}[.)]|#{1,6}|>|\|)[ \t]+")
FENCE = ("```", "~~~")
SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?][*_\"')]{0,3} +|。")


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


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence on one line, with the number of the line where its paragraph or item starts.

    A line of a code block comes as a code span.
    """
    for number, paragraph in _paragraphs(text):
        # A full stop inside a code span ends nothing.
        masked = CODE_SPAN.sub(lambda span: "x" * len(span[0]), paragraph)
        cuts = [0, *(end.end() for end in SENTENCE_END.finditer(masked)), len(paragraph)]
        for start, end in pairwise(cuts):
            if sentence := paragraph[start:end].strip():
                yield number, sentence[:MAX_SENTENCE]


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    start, lines, fenced = 1, list[str](), False
    for number, line in enumerate([*text.splitlines(), ""], 1):
        line = line if fenced else line.replace("\\`", "`")
        words, item = line.strip(), ITEM.match(line)
        if lines and (item or not words or words.startswith(FENCE)):
            yield start, " ".join(lines)
            lines = []
        if words.startswith(FENCE) and words.count(words[:3]) == 1:
            fenced = not fenced
        elif fenced:
            if command := words.removeprefix("$ ").partition("# ")[0].strip():
                yield number, f"`` {command} ``"
        elif words.startswith("#") and item:
            yield number, line[item.end() :].strip()
        elif words:
            start = start if lines else number
            lines.append(line[item.end() :].strip() if item else words)


def without_when(text: str) -> str:
    """An entry's "When" line is about the task, and asks for nothing. A blank line keeps its place."""
    return re.sub(r"^When: .*", "", text, count=1, flags=re.MULTILINE)


def quote(text: str) -> str:
    line = first_line(" ".join(text.split()), MAX_QUOTED)
    return f'"{line}"'
