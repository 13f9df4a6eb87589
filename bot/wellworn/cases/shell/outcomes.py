"""Whether each part of a shell line passed. The line's exit code often does not say."""

import re

from wellworn.cases.shell.errors import ends
from wellworn.cases.shell.invocations import Invocation, invocations
from wellworn.model.case import Command

FAILURE = re.compile(
    r"^(?:Traceback \(most recent|FAIL(?:ED)?\b|--- FAIL|(?:ERROR|[Ee]rror)(?:\[\w+\])?:|fatal:|panic:"
    r"|npm (?:ERR!|error)"
    r"|E {3}|[\w.]{0,60}(?:Error|Exception): |make(?:\[\d+\])?: \*\*\*|BUILD FAIL"
    r"|Found [1-9]\d* errors?(?! \(\d+ fixed, 0))"
    r"|\b[1-9]\d{0,6} (?:failed|failing)\b|\b[1-9]\d{0,6} errors? in \d|command not found|: error(?: TS\d+)?:"
    r"|: No module named ",
    re.MULTILINE,
)


def outcomes(command: Command) -> list[tuple[Invocation, bool | None]]:
    """Each invocation, and whether it passed. None if that cannot be told."""
    return [(one, _passed(one, command)) for one in invocations(command.run)]


def shows_failure(output: str) -> bool:
    return bool(output) and bool(FAILURE.search(ends(output)))


def _passed(invocation: Invocation, command: Command) -> bool | None:
    """After `| tail`, the exit code is tail's."""
    if command.exit is not None and not invocation.masked:
        return command.exit == 0
    if shows_failure(command.output):
        return False
    return True if command.exit == 0 else None
