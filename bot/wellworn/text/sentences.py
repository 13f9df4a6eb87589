"""Cuts Markdown into sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from wellworn.text.spans import rewritten

MAX_SENTENCE = 1000
ITEM = re.compile(r"[ \t]*(?:[-*+]|\d{1,9}[.)]|#{1,6}|>|\|)[ \t]+")
CHECKBOX = re.compile(r"\[[ xX]\]")
CHECKED = "Checked when"
CONDITION = re.compile(rf"^[*_]{{0,2}}(When|{CHECKED})[*_]{{0,2}}:[*_]{{0,2}}(.*)", re.MULTILINE | re.IGNORECASE)
FENCE = ("```", "~~~")
SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?][*_\"')]{0,3} +|。")


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence on one line, with the number of the line where its paragraph or item starts.

    A line of a code block comes as a code span.
    """
    for number, paragraph in paragraphs(text):
        # A full stop inside a code span ends nothing.
        masked = rewritten(paragraph, code=lambda span: "x" * len(span.written))
        cuts = [0, *(end.end() for end in SENTENCE_END.finditer(masked)), len(paragraph)]
        for start, end in pairwise(cuts):
            if sentence := paragraph[start:end].strip():
                yield number, sentence[:MAX_SENTENCE]


def paragraphs(text: str) -> Iterator[tuple[int, str]]:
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
    """An entry's "When" and "Checked when" lines ask for nothing. Blank lines keep their places."""
    return CONDITION.sub("", text)
