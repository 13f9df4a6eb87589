"""What an output says of how its command ended, and which part of a line it blames."""

import re
from collections.abc import Sequence
from posixpath import basename

from wellworn.cases.shell.errors import ends
from wellworn.cases.shell.programs import program_at

# A tool's own last word. Nothing that is printed later takes it back.
VERDICT = re.compile(
    r"^\s*(?:FAIL(?:ED)?\b|--- FAIL|\(fail\) |npm (?:ERR!|error)|make(?:\[\d+\])?: \*\*\*|BUILD FAIL|ELIFECYCLE\b"
    r"|ERR_PNPM_|Found [1-9]\d* errors?(?! \(\d+ fixed, 0)|[1-9]\d* (?:fail|errors?|issues:)$|Diff in \S+"
    r"|Would reformat|\[warn\] Code style issues|✖ \d+ problems? \([1-9]|\S+ ERROR task failed"
    r"|error: (?:script \S+ exited|could not compile|test failed))"
    r"|(?<![A-Za-z] )(?<![\w#.-])[1-9]\d{0,6} (?:tests? )?fail(?:ed|ing)\b(?!:)"
    r"|\b[1-9]\d{0,6} errors? in \d|: error(?: TS\d+)?:| - error TS\d+:"
    r"|command not found|^(?:/\S+/)?(?:\w*sh|\(eval\)):(?: ?(?:line )?\d+:)? (?!warning)\S|: No module named "
)
# Passing tests print these too, when they try what must fail.
COMPLAINT = re.compile(
    r"^(?:Traceback \(most recent|(?:[\w-]+ )?ERROR |(?:ERROR|[Ee]rror)(?:\[\w+\])?:|fatal:|panic:|E {3}"
    r"|[\w.]{0,60}(?:Error|Exception): |\S+\.go:\d+:\d+: |CONFLICT \("
    r"|[\w./-]+: .*(?:No such file or directory|Permission denied|(?:illegal|invalid|unrecognized) option))"
)
ALL_CLEAR = re.compile(
    r"^\s*(?:0 fail(?:ed|ing|ures)?$|test result: ok\.|OK(?: \(.*\))?$|PASS$|ok +\t|0 issues\.|All checks passed"
    r"|Success: no issues|BUILD SUCCESS|(?:[#ℹ] )fail 0$|(?:=+ |Tests:? +)?\d+ pass(?:ed|ing)\b(?!.*\berrors?\b))"
)
# How a tool of some kind fails without giving its name.
UNSIGNED = {
    re.compile(r"^Diff in |Would reformat|Code style issues"): "fmt format rustfmt black prettier",
    re.compile(r"^\s*(?:--- FAIL|FAIL|\(fail\)|\d+ fail$)|\d (?:failed|failing)\b"): "test tests pytest jest vitest",
    re.compile(r"error TS\d+"): "tsc typecheck build",
    re.compile(r"^\d+ issues:$|✖ \d+ problem"): "lint eslint golangci-lint",
    re.compile(r"^error: could not compile"): "build check clippy test",
    re.compile(r"^CONFLICT "): "merge rebase pull cherry-pick",
    re.compile(r"^fatal:"): "git",
}
SIGNED = [
    re.compile(wording)
    for wording in (
        r"(?:command not found|no matches found): (\S+)",
        r"(\S+): (?:command )?not found",
        r'script "([^"]+)" exited',
        r"^\[(\S+)\] ERROR task failed",
        r"\*\*\* \[(?:\S+:\d+: )?([^\]]+)\]",
        r"^error: (test) failed",
        r"(?:unexpected|unrecognized|unknown) (?:argument|subcommand|command|option|flag):? ['\"`]?([^\s'\"`]+)",
        r"^([\w./-]+): ",
    )
]
LONGEST_LINE = 400


def lines_of(output: str) -> list[str]:
    return [line[:LONGEST_LINE].rstrip() for line in ends(output).splitlines()]


def failures_in(lines: Sequence[str]) -> list[str]:
    """The lines that tell of a failure. An `error:` above "0 fail" does not."""
    cleared = max((place for place, line in enumerate(lines) if ALL_CLEAR.match(line)), default=-1)
    return [
        line for place, line in enumerate(lines) if VERDICT.search(line) or (place > cleared and COMPLAINT.match(line))
    ]


def is_all_clear(lines: Sequence[str]) -> bool:
    return any(map(ALL_CLEAR.match, lines))


def blamed(failure: str, commands: Sequence[Sequence[str]]) -> int | None:
    """Which of the commands, each given as its words, the line is about. None unless it fits just one."""
    name = next((found[1] for wording in SIGNED if (found := wording.search(failure))), None)
    fits = [at for at, words in enumerate(commands) if name in _names(words)]
    if "not found" in failure and (missing := [at for at in fits if commands[at][0] == name]):
        return missing[0]  # No call of a missing program can pass, so the first is the one.
    if name and not fits:
        # The task `lint` runs `lint:go`.
        fits = [at for at, words in enumerate(commands) if name.partition(":")[0] in _names(words)]
    for wording, tools in UNSIGNED.items():
        if not fits and wording.search(failure):
            kinds = set(tools.split())
            fits = [at for at, words in enumerate(commands) if kinds & {n.partition(":")[0] for n in _names(words)}]
    return fits[0] if len(fits) == 1 else None


def _names(words: Sequence[str]) -> set[str]:
    return {*(word.strip("'") for word in words), *map(basename, words[program_at(words) :][:1])}
