"""Sentences and advice, laid out for a terminal."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wellworn.report.advice import Advice

WIDTH = 100
GLUE = "\0"


def wrapped(text: str, indent: int = 0) -> str:
    """A command in backticks stays on one line, so that it can be copied."""
    glued = re.sub(r"`[^`]*`", lambda code: code[0].replace(" ", GLUE), text.replace(GLUE, "\ufffd"))
    lines = textwrap.wrap(glued, WIDTH - indent, break_long_words=False, break_on_hyphens=False)
    return "\n".join(" " * indent + line.replace(GLUE, " ") for line in lines)


def section(heading: str, text: str) -> str:
    return f"{heading}:\n{textwrap.indent(text, '  ')}" if text else ""


def advised(heading: str, steps: "Sequence[Advice]") -> str:
    lines = ((textwrap.fill(step.why, WIDTH - 2), step.command or step.url) for step in steps)
    return section(heading, "\n".join(f"{why}\n    {action}" if action else why for why, action in lines))


def paragraphs(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))
