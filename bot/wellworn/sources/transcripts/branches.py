"""The branch that git's own output names. Some agents record the branch only as a session starts."""

import re

DETACHED = "HEAD"
NAMED = re.compile(
    r"^(?:Switched to (?:a new |and reset )?branch '(\S+)'|Already on '(\S+)'|On branch (\S+)$"
    r"|## (?!No commits )(\S+?)(?:\.\.\.\S+(?: \[.*\])?| \(no branch\))?$|(HEAD) detached at)",
    re.MULTILINE,
)
ASKS = re.compile(r"\bgit (?:checkout|switch|status)\b")
ELSEWHERE = re.compile(r"\b(?:cd|pushd) |\bgit -C ")
COMMITTED_ON = re.compile(r"^\[(?:detached )?(\S+) [0-9a-f]{7,64}\] ", re.MULTILINE)
TRIAL = re.compile(r"\bgit init\b|\b(?:cd|-C) +\"?(?:/private)?/tmp\b")


def branch_after(run: str, output: str) -> str | None:
    """None if the command does not show it. `DETACHED` is no branch."""
    if not ASKS.search(run) or ELSEWHERE.search(run):
        return None
    # A heading in a file that the same line prints looks like the short status, which comes first.
    found = [one for one in NAMED.finditer(output) if not one[4] or (not one.start() and "git status" in run)]
    return next(filter(None, found[-1].groups())) if found else None


def branch_committed_on(run: str, output: str) -> str:
    found = None if TRIAL.search(run) else COMMITTED_ON.search(output)
    return found[1] if found and found[1] != DETACHED else ""
