"""Whether real lines read like a step's line, whatever their spacing, quotes, wrapping and values."""

import re
from collections.abc import Sequence
from functools import lru_cache

from wellworn.mining.claims.line_forms import OPEN_VALUE, unwrapped

WORD, ANY_TEXT, NUMBER = r"[\w.-]+?", r".+?", r"\d[\w.+-]*?"
VALUES = {"text": ANY_TEXT, "summary": ANY_TEXT, "date": ANY_TEXT, "version": NUMBER, "number": NUMBER}
TRAILING = re.compile(r",(?=[)\]}])|[,;{]$")


def squeezed(line: str) -> str:
    """Without all that a formatter, or a place at the end of a list, would change."""
    return TRAILING.sub("", "".join(line.split()).replace("'", '"'))


class Passage:
    """Some lines without their comments. A statement that is wrapped over several of them counts as a line too."""

    def __init__(self, lines: Sequence[str]) -> None:
        single = ((range(index, index + 1), line) for index, line in enumerate(lines))
        self._statements = [(covers, squeezed(line)) for covers, line in (*single, *unwrapped(lines))]
        self._texts = {text for _, text in self._statements}
        self.count = len(lines)

    def has(self, form: str) -> bool:
        return any(map(_matcher(form).fullmatch, self._texts))

    def is_only(self, forms: Sequence[str]) -> bool:
        """Whether each of its lines has one of these forms."""
        fitting = (covers for covers, text in self._statements if any(_matcher(f).fullmatch(text) for f in forms))
        return len({index for covers in fitting for index in covers}) == self.count


@lru_cache(maxsize=4096)
def _matcher(form: str) -> re.Pattern[str]:
    """For squeezed lines. Only the last placeholder backtracks, so no form makes it slow."""
    text = squeezed(form)
    start, *fixed = OPEN_VALUE.split(text)
    values = map(_value, OPEN_VALUE.finditer(text))
    parts = [value + re.escape(after) for value, after in zip(values, fixed, strict=True)]
    return re.compile("".join([re.escape(start), *(f"(?>{part})" for part in parts[:-1]), *parts[-1:]]))


def _value(placeholder: re.Match[str]) -> str:
    """A name in quotes may be spelt as a label, with any characters."""
    is_quoted = placeholder.string[: placeholder.start()].count('"') % 2
    return VALUES.get(placeholder[0][1:-1].lower(), r'[^"]+?' if is_quoted else WORD)
