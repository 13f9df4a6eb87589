"""The JavaScript in which newer Codex calls its tools. It is never run, so only literal text can be read from it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wellworn.sources.transcripts.values import embedded, text, whole_number, words_in

# The closing quote is optional, or a string that lacks it would be scanned again from each quote inside.
LITERAL = r""""(?>[^"\\\n]|\\.)*+"?|'(?>[^'\\\n]|\\.)*+'?|`(?>[^`\\]|\\.)*+`?"""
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
STATUS = re.compile(r"\W{0,9}(exit|session)(?:[_ ](?:code|id))?[=:] ?(-?\d{1,10}|undefined|null)\W{0,9}", re.IGNORECASE)
SEPARATOR = re.compile(r"\s*(?:-{3,9}|={3,9})[\w ]{0,40}(?:-{3,9}|={3,9})?\s*")
TRUNCATED = re.compile(r"(?:Warning: truncated output \(.{0,60}\)\nTotal output lines: \d+\n\n)+")
CUT_RESULT = re.compile(r'\{(?=")(?:"\w+":(?:"\w*"|[\w.-]+),){0,9}"output":"')
WORKDIR = re.compile(r"""\bworkdir["']?: ?(?:"([^"\\\n]*)")?""")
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


def folder_in(script: str) -> str:
    """Where its commands run, if that is one folder for all."""
    folders = set(WORKDIR.findall(script))
    return folders.pop() if len(folders) == 1 else ""


def patches_in(script: str) -> Iterator[str]:
    if len(script) <= MAX_SCRIPT_CHARACTERS and "tools.apply_patch(" in script:
        yield from (_value(literal) for literal in STRING.findall(script) if "*** Begin Patch" in literal)


def processes_in(script: str) -> list[str]:
    return PROCESS.findall(script)


def results_in(printed: list[str], commands: int) -> list[Result]:
    """One for each command, or none if it cannot be told whose they are. That a script ended says nothing of them."""
    results = _results([piece for part in printed for piece in _pieces(part)])
    if len(results) == commands:
        return results
    if commands != 1:
        return []
    codes, processes = {one.exit for one in results}, {one.process for one in results} - {None}
    output = "\n".join(one.output for one in results)
    return [Result(codes.pop() if len(codes) == 1 else None, output, processes.pop() if processes else None)]


def _pieces(printed: str) -> list[str]:
    """Codex joins all that a script printed when it cuts it short."""
    if not (warning := TRUNCATED.match(printed)):
        return [printed]
    pieces = [""]
    for line in printed[warning.end() :].split("\n"):
        if CUT_RESULT.match(line) or _status(line) or SEPARATOR.fullmatch(line):
            pieces += [line, ""]
        else:
            pieces[-1] += f"{line}\n"
    return [piece for piece in pieces if piece.strip()]


def _results(printed: list[str]) -> list[Result]:
    """A script may print a command's status apart from its output, before or after it."""
    statuses, outputs = [], []
    for part in printed:
        if status := _status(part):
            statuses.append(status)
        elif not SEPARATOR.fullmatch(part):
            outputs.append(_result(part))
    if not statuses:
        return outputs
    if len(outputs) <= 1:
        code = next((one.exit for one in statuses if one.exit is not None), None)
        if sum(one.exit is not None for one in statuses) <= 1:
            process = next((one.process for one in statuses if one.process), None)
            return [Result(code, outputs[0].output if outputs else "", process)]
    if len(statuses) == len(outputs):
        return [status._replace(output=one.output) for status, one in zip(statuses, outputs, strict=True)]
    return outputs


def _status(printed: str) -> Result | None:
    if found := STATUS.fullmatch(printed):
        number = int(found[2]) if found[2][-1].isdigit() else None
        return Result(number, "") if found[1].lower() == "exit" else Result(None, "", number)
    fields = embedded(printed)
    return _result(printed) if "output" not in fields and fields.keys() & {"exit_code", "session_id"} else None


def as_plain_text(printed: str) -> str:
    return words_in(embedded(printed)) or printed


def _result(printed: str) -> Result:
    fields = embedded(printed)
    if not fields and (cut := CUT_RESULT.match(printed)):
        # A cut through the middle can leave JSON that does not parse.
        fields = embedded(cut[0] + '"}') | {"output": _value(printed[cut.end() - 1 :].removesuffix("}"))}
    if fields.keys() & {"output", "exit_code", "session_id"}:
        code, process = whole_number(fields.get("exit_code")), whole_number(fields.get("session_id"))
        return Result(code, text(fields.get("output")), process)
    code_line = PRINTED_EXIT.match(printed)
    return Result(int(code_line[1]), printed[code_line.end() :]) if code_line else Result(None, printed)


def _value(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1][1:], 16)) if len(escape[1]) == 5 else ESCAPES.get(escape[1], escape[1])

    return ESCAPE.sub(character, literal[1:-1])
