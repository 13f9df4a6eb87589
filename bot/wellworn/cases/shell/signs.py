"""The lines by which an error is known again, on another day and another machine.

Tools do not mark which line of their output is the error. So each line is a possible sign of it, and a lesson picks the
one that comes with its fix.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from wellworn.cases.shell.errors import DETAIL, MESSAGE, OUTAGE, ends, known_error, quotable
from wellworn.text.shared_words import GAP

MOST_LINES = 120
LONGEST_LINE = 300
# A bullet, a task runner's tag, a shell's name, or the place in a file that a linter points to.
LEAD = re.compile(r"(?>make: \*\*\* (?!\[)|[^\w'\"`(\[]+|\[[^\]]{1,40}\] |\S{1,200}?:\d+(?::\d+)?:? )*+")
NO_SUCH_COMMAND = "command not found"
SAYS_ONLY_THAT_IT_FAILED = re.compile(
    r"exit(?:ed)?\b.{0,12}\b(?:code|status)|\d+ (?:failed|passed|errors?)\b"
    r"|\b(?:task|command|script|recipe) .{0,60}failed"
    r"|^(?:make(?:\[\d+\])?: \*\*\* \[|Traceback|FAIL|usage:|for more information|some errors)",
    re.IGNORECASE,
)
SOUNDS_WRONG = re.compile(
    r"error|fatal|fail|\bno\b|\bnot\b|n't\b|cannot|unable|invalid|missing|denied|refused|unknown|unrecogni|unexpected"
    r"|required|\bwould\b|\berr\b|err_|exception|deprecated|illegal|unsupported|unavailable|already|must|needs?\b|stale"
    r"|out of|mismatch|conflict|too (?:many|long|old|large)|\bbad\b|blocked|forbidden|ignored|untrusted|abort",
    re.IGNORECASE,
)
SOURCE_CODE = re.compile(r"\s*(?:[$>+|│]|-(?!-)|\d+(?: +\d+)? *[|│]|at |File \")|.*[;{}(]$")
PLACE = re.compile(r".*[/\\].*|\W*(?:0x)?\d[\w.:%]*\W*|.*\.\w+:\d.*")


class Sign(NamedTuple):
    key: str
    """Its words without paths, numbers and quoted names. It is equal for the same trouble."""
    words: tuple[str, ...]
    """What may be quoted of it."""
    sounds_wrong: bool = True


@lru_cache(maxsize=4096)
def signs_in(output: str) -> tuple[Sign, ...]:
    """In order. An outage has none: it passes by itself, and whatever was done meanwhile would get the credit."""
    if OUTAGE.search(output := ends(output)):
        return ()
    lines = [line[:LONGEST_LINE] for line in output.splitlines() if line.strip()]
    lines = lines if len(lines) <= MOST_LINES else lines[: MOST_LINES // 2] + lines[-MOST_LINES // 2 :]
    return tuple(dict.fromkeys(filter(None, map(_sign, lines))))


def shows(output: str, error: str) -> bool:
    """Whether the output has this error, as a lesson quotes it: with a gap wherever its witnesses' words differed."""
    wanted = [word for word in map(_bare, error.split()) if word]
    return bool(wanted) and any(_holds_in_order(words, wanted) for words in _lines(output))


def shows_exactly(output: str, error: str) -> bool:
    """As `shows`, but other words may stand between the error's only at its gaps."""
    wanted = [run for run in (_spaced(part.split()) for part in error.split(GAP)) if run]
    return bool(wanted) and any(_holds_runs(_spaced(words), wanted) for words in _lines(output))


def _lines(output: str) -> tuple[Sequence[str], ...]:
    return (*(sign.words for sign in signs_in(output)), *(line.split() for line in ends(output).splitlines()))


def _spaced(words: Sequence[str]) -> str:
    """With a space on each side of every word, so that only whole words match."""
    return "".join(f" {_bare(word)} " for word in words if re.search(r"\w", word))


def _holds_runs(line: str, runs: list[str]) -> bool:
    for run in runs:
        _, found, line = line.partition(run)
        if not found:
            return False
    return True


def _holds_in_order(words: Sequence[str], wanted: list[str]) -> bool:
    rest = map(_bare, words)
    return all(word in rest for word in wanted)


def _bare(word: str) -> str:
    return word.strip(f"'\"`‘’“”:,.{GAP}").lower()


@lru_cache(maxsize=50_000)
def _sign(line: str) -> Sign | None:
    if " not " in line and (known := known_error([line.strip()])) and known.kind == NO_SUCH_COMMAND:
        said = f"{known.kind}: {known.words[0]}"  # Each shell has its own words for it.
        return Sign(said, tuple(said.split()))
    if SOURCE_CODE.match(line) and not MESSAGE.search(line):
        return None
    lead = LEAD.match(line)
    message = found[0] if (found := MESSAGE.search(line)) else line[lead.end() if lead else 0 :]
    if SAYS_ONLY_THAT_IT_FAILED.search(message):
        return None
    words = [GAP if PLACE.fullmatch(word) else word for word in quotable(message) if re.search(r"\w", word)]
    key = re.findall(r"[^\W\d_]\w*", DETAIL.sub("", " ".join(words)).lower())
    is_telling = len(key) > 1 or (bool(key) and "_" in key[0])
    return Sign(" ".join(key), tuple(words), bool(SOUNDS_WRONG.search(message))) if is_telling else None
