"""A session's reward, from evidence. What the agent says of its own work is none."""

import re
from collections.abc import Iterable, Iterator, Sequence

from wellworn.cases.shell.invocations import Invocation
from wellworn.cases.shell.outcomes import Ending, endings
from wellworn.cases.shell.programs import program_at, same_program, verifies
from wellworn.model.case import Case, Command, Signal

NO_EVIDENCE = 0.5
SUCCESS = 0.6
EVIDENCE = {
    "checks passed": (0.25, "a check passed after the last edit"),
    "checks failed": (-0.3, "a check was left failing"),
    "ran through": (0.1, "it edited nothing, and its last command succeeded"),
    "committed": (0.2, "it was committed"),
    "approved": (0.2, "the person approved"),
    "corrected": (-0.05, "the person corrected it"),
    "left unfinished": (-0.3, "the person stopped it or complained, and no work followed"),
    "rejected": (-0.5, "the person had it undone"),
    "no prompt": (-1.0, "the transcript does not say what was asked"),
    "no work": (-1.0, "the agent used no tool"),
    "merged": (0.3, "it was merged"),
    "review failed": (-0.6, "its pull request failed its review or checks"),
    "reverted": (-1.5, "it was reverted"),
}
LATER = frozenset({"merged", "review failed", "reverted"})
"""Evidence that comes after the session, from history and pull requests."""
NOT_FOUND = 127
PASSED = {Ending.PASSED: True, Ending.FAILED: False, Ending.SUSPECT: False}
PROSE = re.compile(r".*\.(?:md|rst|adoc)", re.IGNORECASE)


def signal(kind: str, detail: str = "") -> Signal:
    return Signal(kind=kind, detail=detail[:120], effect=EVIDENCE[kind][0])


def with_signals(case: Case, signals: Iterable[Signal]) -> Case:
    signals = tuple(signals)
    reward = round(min(1.0, max(0.0, NO_EVIDENCE + sum(one.effect for one in signals))), 2)
    return case.but(signals=signals, reward=reward, success=reward >= SUCCESS)


def explain_reward(case: Case) -> str:
    """One line, such as `0.95: a check passed after the last edit (pytest) +0.25; it was committed +0.20`."""
    if not case.signals:
        reasons = {"session": "no evidence either way", "history": "it is in the history, and was not reverted"}
        return f"{case.reward:.2f}: {reasons.get(case.origin, 'as its source gave it')}"
    return f"{case.reward:.2f}: " + "; ".join(map(_explained, case.signals))


def evidence_of(commands: Sequence[Command], edited_since: Sequence[str]) -> Iterator[Signal]:
    """What the commands show. `edited_since` are the files edited after the last of them."""
    if changes_code(edited_since):
        return
    last_edit = max((number for number, command in enumerate(commands) if changes_code(command.edited)), default=0)
    runs = [
        (one, None if _was_missing(run, ending) else PASSED.get(ending))
        for run in commands[last_edit:]
        for one, ending in endings(run)
    ]
    checks = [(one, passed) for one, passed in runs if passed is not None and verifies(one.text)]
    if checks and checks[-1][1]:
        yield signal("checks passed", checks[-1][0].text)
    # Passing the linter does not make up for failing the tests.
    last_of_each = {_checker(one): (one, passed) for one, passed in checks}
    if failing := [one for one, passed in last_of_each.values() if not passed]:
        yield signal("checks failed", failing[-1].text)
    edited = edited_since or any(command.edited for command in commands)
    if runs and runs[-1][1] and not checks and not edited:
        yield signal("ran through", runs[-1][0].text)


def _was_missing(run: Command, ending: Ending) -> bool:
    """A check that is not installed says nothing of the work."""
    return run.exit == NOT_FOUND or (ending is not Ending.PASSED and "command not found" in run.output)


def _checker(invocation: Invocation) -> tuple[str, ...]:
    """The check without its arguments: `go test` for `CGO_ENABLED=0 go test -race ./...`."""
    words = same_program(invocation.words[program_at(invocation.words) :])
    lengths = (length for length in range(1, min(6, len(words))) if verifies(" ".join(words[:length])))
    return tuple(words[: next(lengths, len(words))])


def changes_code(paths: Sequence[str]) -> bool:
    return not all(map(PROSE.fullmatch, paths))


def _explained(one: Signal) -> str:
    words = EVIDENCE[one.kind][1] if one.kind in EVIDENCE else one.kind
    return words + (f" ({one.detail})" if one.detail else "") + (f" {one.effect:+.2f}" if one.effect else "")
