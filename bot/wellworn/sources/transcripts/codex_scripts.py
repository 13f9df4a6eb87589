"""The JavaScript in which newer Codex calls its tools. It is never run, so only literal text can be read from it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wellworn.sources.transcripts.values import embedded, text, whole_number, words_in

# The closing quote is optional, or a string that lacks it would be scanned again from each quote inside.
LITERAL = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?"""
# Every string is matched, so that one which holds `cmd:` is not searched.
COMMAND = re.compile(
    rf"""(?:\b(?:cmd|command)|["'](?:cmd|command)["'])\s{{0,9}}[:=]\s{{0,99}}({LITERAL})|{LITERAL}""", re.DOTALL
)
STRING = re.compile(LITERAL, re.DOTALL)
ESCAPE = re.compile(r"\\(u[0-9a-cA-Ce-fE-F][0-9a-fA-F]{3}|.)", re.DOTALL)
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
PROCESS = re.compile(r"""write_stdin\(\{\s{0,99}"?session_id"?: ?(\d{1,10})""")
RUNS_COMMANDS = re.compile(r"tools\.(?:exec_command|shell_command)\(")
PRINTED_EXIT = re.compile(r"[^\n]{0,60}\bexit(?:[_ ]code)?[=:] ?(-?\d{1,10})(?:\n|$)", re.IGNORECASE)
MAX_SCRIPT_CHARACTERS = 200_000


class Result(NamedTuple):
    exit: int | None
    output: str
    process: int | str | None = None
    """Its id, if it is still running."""


def commands_in(script: str) -> list[str]:
    if len(script) > MAX_SCRIPT_CHARACTERS or not RUNS_COMMANDS.search(script):
        return []
    found = list(COMMAND.finditer(script))
    if named := [_value(one[1]) for one in found if one[1]]:
        return named
    # The script loops over a list of commands.
    listed = (one[0] for one in found if script[max(0, one.start() - 40) : one.start()].rstrip().endswith(("[", ",")))
    return [_value(literal) for literal in listed if " " in literal]


def patches_in(script: str) -> Iterator[str]:
    if len(script) <= MAX_SCRIPT_CHARACTERS and "tools.apply_patch(" in script:
        yield from (_value(literal) for literal in STRING.findall(script) if "*** Begin Patch" in literal)


def processes_in(script: str) -> list[str]:
    return PROCESS.findall(script)


def results_in(printed: list[str], commands: int) -> list[Result]:
    """One for each command, or none if it cannot be told whose they are. That a script ended says nothing of them."""
    if len(printed) == commands:
        return [_result(part) for part in printed]
    return [Result(None, "\n".join(printed))] if commands == 1 else []


def as_plain_text(printed: str) -> str:
    return words_in(embedded(printed)) or printed


def _result(printed: str) -> Result:
    fields = embedded(printed)
    if "output" in fields or "exit_code" in fields:
        code, process = whole_number(fields.get("exit_code")), whole_number(fields.get("session_id"))
        return Result(code, text(fields.get("output")), process)
    code_line = PRINTED_EXIT.match(printed)
    return Result(int(code_line[1]), printed[code_line.end() :]) if code_line else Result(None, printed)


def _value(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1][1:], 16)) if len(escape[1]) == 5 else ESCAPES.get(escape[1], escape[1])

    return ESCAPE.sub(character, literal[1:-1])
