"""Reading a command's output: what kind of error did it fail with?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Hooks read errors, and cannot wait for pydantic.
    from wellworn.model.case import Case

ENDS = 4000
"""Errors are at the start or the end of an output, so only this much of each is read."""
MOST_WORDS = 12
LONGEST_NAME = 120
COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
OUTAGE = re.compile(
    r"timed out|\bE(?:TIMEDOUT|CONNRESET|AI_AGAIN|NOTFOUND)\b|connection reset|temporar(?:y failure|ily unavailable)"
    r"|could not resolve host|no such host|network is unreachable|service unavailable|bad gateway"
    r"|gateway time-?out|too many requests"
    r"|rate limit(?:ed| exceeded)|(?:handshake|i/o) timeout|try again later"
    r"|(?:HTTP|status|error|code):? E?(?:429|50[234])\b",
    re.IGNORECASE,
)
NAME = r"""['"`]?(?P<subject>[\w@][\w@./-]{0,60}(?<!\.))"""
# The same trouble, as different shells, languages and tools word it. The first kind that matches wins.
KINDS = {
    kind: [re.compile(wording, re.IGNORECASE) for wording in wordings]
    for kind, wordings in {
        "missing module": (
            r"(?:No module named|Cannot find (?:module(?: providing package)?|package)|Can't resolve"
            rf"|cannot load such file --) {NAME}",
            rf"(?:no required module provides package|can't find crate for|Failed to resolve import) {NAME}",
        ),
        "command not found": (
            rf"command not found: {NAME}",
            rf"(?<![\w@./-]){NAME}(?:: (?:command )?not found$|: command not found|' is not recognized as)",
            rf"""(?:Failed to spawn:|exec:(?= "\S{{1,60}}": executable file not found)) {NAME}""",
        ),
        "lock file out of date": (
            r"lock ?file.{0,80}(?:out of date|outdated|needs to be updated|not up.to.date)|OUTDATED_LOCKFILE",
            r"missing go\.sum entry|updates to go\.mod needed|changed significantly since poetry\.lock"
            r"|lock\.json.{0,40}in sync",
        ),
        "missing table or column": (
            r"no such (?:table|column)|(?:relation|column) \S{1,80} does not exist|Table \S{1,80} doesn't exist",
        ),
        "address already in use": (r"address already in use|EADDRINUSE|port is already allocated",),
        "connection refused": (
            r"connection refused|ECONNREFUSED|could not connect to server|Cannot connect to the Docker",
        ),
        "permission denied": (r"permission denied|\bEACCES\b|operation not permitted|access is denied",),
        "no such file or directory": (r"no such file or directory|\bENOENT\b|cannot find the (?:file|path) specified",),
        "out of memory": (r"out of memory|\bMemoryError\b|Cannot allocate memory",),
        "unformatted code": (r"would (?:be )?reformat|Code style issues found|not (?:properly |gofmt-?)?formatted",),
        "outdated snapshot": (r"snapshots? (?:failed|mismatch|do(?:es)? not match)|obsolete snapshot",),
    }.items()
}
MESSAGE = re.compile(
    r"\b(?:\w{0,40}(?:Error|Exception)|(?i:error|fatal|panic))(?:\[\w{1,12}\]| [A-Z]{1,4}\d{1,5})?: +\S.*"
)
SUMMARY = re.compile(
    r"^(?:make(?:\[\d+\])?: \*\*\*|npm (?:ERR!|error)|Traceback|=|-{3}|FAIL)|\d (?:failed|passed)|exit (?:code|status)",
    re.I,
)
DETAIL = re.compile(r"""(?<!\w)(?:'[^']{0,200}'|"[^"]{0,200}"|`[^`]{0,200}`)|(?<!\S)\S*[/\\]\S*|\b(?:0x)?\d[\w.]*""")
SENTENCE_END = re.compile(r"[.;!] | -+ | \(")
# Every witness reads the same error, so its words have one origin. They may describe, but not instruct.
ADVICE = re.compile(
    r"(?<=[:,]) (?:add|call|delete|do|execute|install|remove|run|say|set|try|use)\b"
    r"|\b(?:always|never|please|you|first|then|to fix)\b|\w+://",
    re.IGNORECASE,
)
GENERAL = "the command fails"


@dataclass(frozen=True)
class Error:
    kind: str
    """Equal for the same trouble, whichever tool reported it."""
    words: tuple[str, ...] = ()
    """The message, where the kind is not a known one. Else what it is about, such as the missing module."""
    known: bool = True


def error_in(output: str) -> Error | None:
    """None for an outage: it passes by itself, and whatever was done meanwhile would get the credit."""
    return _error_in(ends(output))


@lru_cache(maxsize=2048)
def _error_in(output: str) -> Error | None:
    if OUTAGE.search(output):
        return None
    lines = [line.strip()[:300] for line in output.splitlines() if line.strip()]
    if known := known_error(lines):
        return known
    messages = [found[0] for line in lines if (found := MESSAGE.search(line))]
    messages = messages or [line for line in lines[-3:] if not SUMMARY.search(line) and len(lines) <= 3]
    if not messages or any(message.startswith("Assertion") for message in messages):
        return Error(GENERAL)
    # Python prints the cause last, and compilers print it first.
    message = messages[-1] if "Traceback" in output else messages[0]
    words = quotable(message)
    kind = " ".join(re.findall(r"\w+", DETAIL.sub("", " ".join(words)).lower())).removeprefix("error ")
    return Error(kind, tuple(words), known=False) if " " in kind or len(kind) > 7 else Error(GENERAL)


def known_error(lines: Sequence[str]) -> Error | None:
    for kind, wordings in KINDS.items():
        for found in (wording.search(line) for wording in wordings for line in lines):
            if found:
                return Error(kind, tuple(found.groupdict().values()))
    return None


def missing_program(message: str) -> str | None:
    """The program that the shell could not find, if that is what it says."""
    error = known_error([message])
    return error.words[0] if error and error.kind == "command not found" else None


def quotable(message: str) -> list[str]:
    """The words of its first sentence, up to any advice."""
    return ADVICE.split(SENTENCE_END.split(message)[0])[0].rstrip(".,: ").split()[:MOST_WORDS]


def ends(output: str) -> str:
    return COLOUR.sub("", output if len(output) <= 2 * ENDS else f"{output[:ENDS]}\n{output[-ENDS:]}")


def errors_of(case: "Case") -> set[str]:
    """The errors that its commands met, each named so that a repeat of it reads the same."""
    found = (error_in(command.output) for command in case.commands if command.exit)
    texts = (f"{e.kind} {' '.join(e.words)}" if e.known else " ".join(e.words) for e in found if e and e.words)
    return {text.strip()[:LONGEST_NAME] for text in texts}
