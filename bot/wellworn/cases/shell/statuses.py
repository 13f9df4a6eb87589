"""The exit codes of a line's parts: the one that was recorded, and those that the line printed itself."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wellworn.cases.shell.syntax import Pipeline, value_of

STATUS = re.compile(r"\$\?|\$\{\?\}|\$\{?(?i:pipestatus)\[[01]\]\}?")
KEPT = re.compile(rf"([A-Za-z_]\w*)=\"?(?:{STATUS.pattern})\"?")
PRINTS = ("echo", "printf")


class Chain(NamedTuple):
    """Parts of which each runs only if the one before it passed."""

    places: list[int]
    exit: int | None
    through_pipes: bool
    """Whether a failure before a `|` shows in the code."""


def chains(parts: Sequence[Pipeline], exit: int | None, lines: Sequence[str]) -> Iterator[Chain]:
    settings = " ".join(" ".join(_words(part)) for part in parts if _words(part)[0] == "set")
    stops, pipefail = bool(re.search(r" -[a-z]*e|errexit", settings)), "pipefail" in settings
    places: list[int] = []
    for place, part in enumerate(parts):
        places.append(place)
        rest = parts[place + 1 :]
        if rest and (part.then == "&&" or (stops and part.then == ";")):
            continue
        if part.then == "&" or (places[0] and parts[places[0] - 1].then == "||"):
            code = None
        elif not rest:
            code = exit
        elif part.then == "||":
            code = _fallen_back(part, rest, exit, lines)
        else:
            code = _reported(rest, exit, lines) if _times_reported(parts, rest[0]) == 1 else None
        asks_pipe = bool(rest) and "pipestatus" in " ".join(_words(rest[0])).lower()
        yield Chain(places, code, pipefail or asks_pipe)
        places = []


def _times_reported(parts: Sequence[Pipeline], report: Pipeline) -> int:
    """Two reports in the same words cannot be told apart in an output that may have been cut."""
    return sum(_words(part) == _words(report) for part in parts)


def _reported(rest: Sequence[Pipeline], exit: int | None, lines: Sequence[str]) -> int | None:
    """As by `echo "EXIT=$?"`, or by `code=$?` and a later `echo $code` or `exit $code`."""
    status, reports = STATUS, rest[:1]
    if kept := KEPT.fullmatch(" ".join(_words(rest[0]))):
        status, reports = re.compile(rf"\$\{{?{kept[1]}\b\}}?"), rest[1:]
    for program, *arguments in map(_words, reports):
        said = " ".join(word.strip("'\"") for word in arguments if word not in ("-n", "-e", "--"))
        if not status.search(said):
            continue
        if program == "exit":
            return exit
        if program in PRINTS:
            before = (re.split(r"%[sd]", said) if program == "printf" else status.split(said))[0]
            label = re.escape(before.rpartition("\\n")[2].strip())
            printed = re.compile(rf"{label} *(\d{{1,3}})\b" if label else r"^(\d{1,3})$")
            return next((int(found[1]) for line in reversed(lines) if (found := printed.search(line))), None)
    return None


def _fallen_back(last: Pipeline, rest: Sequence[Pipeline], exit: int | None, lines: Sequence[str]) -> int | None:
    """`check && echo ok || echo failed` says which way it went."""
    if _words(rest[0])[0] == "echo" and STATUS.search(" ".join(_words(rest[0]))):
        return _reported(rest, exit, lines)
    if _printed(rest[0], lines):
        return 1
    return 0 if _printed(last, lines) else None


def _printed(part: Pipeline, lines: Sequence[str]) -> bool:
    program, *arguments = _words(part)
    said = " ".join(value_of(word) or word for word in arguments)
    return program == "echo" and bool(said) and said in lines


def _words(part: Pipeline) -> list[str]:
    return part.stages[0].words
