"""How one call differs from an earlier one that it tries again: its start, a flag, a variable or its folder."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from enum import StrEnum
from typing import NamedTuple

from wellworn.cases.shell.calls import Call
from wellworn.cases.shell.programs import is_switch
from wellworn.text.shared_words import GAP

LONGEST_START = 5
ONE, SEVERAL = ("<name>",), ("<name>", "<name>")
AROUND_A_NAME = ("timeout", "gtimeout")
"""Their first argument is a number of seconds, which differs from call to call."""


class Part(StrEnum):
    START = "start"
    FLAG = "flag"
    VARIABLE = "variable"
    FOLDER = "folder"
    ARGUMENTS = "arguments"
    COMMAND = "command"


class Respelling(NamedTuple):
    part: Part
    old: tuple[str, ...]
    new: tuple[str, ...]
    of: tuple[str, ...] = ()
    """The command that is respelt. Empty where it holds for any, as for another interpreter."""

    @property
    def key(self) -> str:
        return " ".join([self.part, *self.of, ":", *self.old, "=>", *self.new])

    @property
    def way(self) -> tuple[object, ...]:
        """The same for two spellings of one fix, such as `mise x` and `mise exec`, or two values of one flag."""
        return self.part, self.of, self.old, self.new and self.new[0].partition("=")[0]

    def is_needed_by(self, call: Call) -> bool:
        """Whether the call is spelt the old way."""
        if self.part in (Part.START, Part.COMMAND):
            start = self.old or self.of
            return _start_of(call.words[: len(start)]) == start
        if call.words[: len(self.of)] != self.of:
            return False
        if self.part is Part.ARGUMENTS:
            return len(_arguments(call, len(self.of))) > 1
        has = {Part.FLAG: call.flags, Part.VARIABLE: call.variables, Part.FOLDER: (call.folder,)}[self.part]
        return self.old[0] in has if self.old else self.new[0] not in has


class Retry(NamedTuple):
    """A respelling where it was seen, with what is left of the command."""

    respelling: Respelling
    name: tuple[str, ...]
    has_more: bool
    """Whether either call has words besides its name and the respelt part."""
    is_exact: bool
    """Whether nothing else changed."""


def retries(first: Call, second: Call) -> Iterator[Retry]:
    """Each way in which the second call is the first one, respelt."""
    name = common_start([first.name, second.name])
    # A third word that only one has is an argument.
    if first.name[:2] == second.name[:2] and name in (first.name, second.name):
        changes = list(_of_one_command(first, second, name))
        for one in changes:
            is_exact = len(changes) == 1 and _rest(first, one.old) == _rest(second, one.new)
            has_more = any(len(_rest(*pair)) > len(name) for pair in ((first, one.old), (second, one.new)))
            is_counted = one.part is Part.ARGUMENTS
            yield Retry(one, one.of if is_counted else name, has_more and not is_counted, is_exact)
    if first.name[:2] != second.name[:2] and (retry := _started_otherwise(first, second)):
        yield retry


def instead(first: Call, second: Call) -> Retry:
    """A wholly other command."""
    has_more = len(first.words) > len(first.name) or len(second.words) > len(second.name)
    return Retry(Respelling(Part.COMMAND, first.name, second.name), (), has_more, is_exact=False)


def spelt(respelling: Respelling, name: Sequence[str], *, has_more: bool) -> tuple[str, str]:
    """The command as it fails and as it works, with a gap for the arguments."""

    def line(words: tuple[str, ...]) -> str:
        if respelling.part is Part.FOLDER:
            words = ("cd", *words, "&&") if words else ()
        is_last = respelling.part in (Part.FLAG, Part.ARGUMENTS)
        return " ".join([*((*name, *words) if is_last else (*words, *name)), *[GAP] * has_more])

    return line(respelling.old), line(respelling.new)


def common_start(lines: Sequence[Sequence[str]]) -> tuple[str, ...]:
    columns = list(zip(*lines, strict=False))
    return tuple(lines[0][: next((at for at, words in enumerate(columns) if len(set(words)) > 1), len(columns))])


def _of_one_command(first: Call, second: Call, name: tuple[str, ...]) -> Iterator[Respelling]:
    of = name[:2]
    yield from (Respelling(Part.FLAG, (flag,), (), of) for flag in first.flags if flag not in second.flags)
    for flag in (flag for flag in second.flags if flag not in first.flags):
        value = second.words[second.words.index(flag) + 1 :][:1]
        takes_it = value and not (is_switch(flag) or "=" in flag or value[0][0] == "-" or value[0] in first.words)
        yield Respelling(Part.FLAG, (), (flag, *value) if takes_it and value != (GAP,) else (flag,), of)
    yield from (Respelling(Part.VARIABLE, (one,), (), of) for one in first.variables if one not in second.variables)
    yield from (Respelling(Part.VARIABLE, (), (one,), of) for one in second.variables if one not in first.variables)
    if second.folder and not first.folder:
        yield Respelling(Part.FOLDER, (), (second.folder,), of)
    if len(_arguments(first, len(of))) > len(_arguments(second, len(of))) == 1:
        yield Respelling(Part.ARGUMENTS, SEVERAL, ONE, of)


def _started_otherwise(first: Call, second: Call) -> Retry | None:
    """What is the same must be most of the shorter call, or both would only have a word in common."""
    # Backwards, since of two equal matches the later is the command, as in `mise x hk -- hk`.
    match = SequenceMatcher(None, first.words[::-1], second.words[::-1], autojunk=False).find_longest_match()
    starts = len(first.words) - match.a - match.size, len(second.words) - match.b - match.size
    old, new = _start_of(first.words[: starts[0]]), _start_of(second.words[: starts[1]])
    rest = first.words[starts[0] :], second.words[starts[1] :]
    if not match.size or old == new or max(starts) > LONGEST_START or 2 * match.size < min(map(len, rest)):
        return None
    if old and new and old[0] == new[0] and len(old) == len(new):
        return None  # Another subcommand or argument is other work.
    is_program = not (old and new)
    name = common_start([Call(words).name for words in rest]) if is_program or rest[0][0].isalpha() else ()
    respelling = Respelling(Part.START, old, new, () if old else name[:1])
    return Retry(respelling, name, max(map(len, rest)) > len(name), rest[0] == rest[1])


def _start_of(words: tuple[str, ...]) -> tuple[str, ...]:
    return (words[0], "<seconds>", *words[2:]) if len(words) > 1 and words[0] in AROUND_A_NAME else words


def _arguments(call: Call, after: int) -> list[str]:
    """Those that are no flag's value. What follows `--` is for another program."""
    words = call.words[: call.words.index("--")] if "--" in call.words else call.words
    pairs = zip(words[after - 1 :], words[after:], strict=False)
    return [word for last, word in pairs if word[0] != "-" and (last[0] != "-" or "=" in last or is_switch(last))]


def _rest(call: Call, without: tuple[str, ...]) -> list[str]:
    return [word for word in call.words if word not in without]
