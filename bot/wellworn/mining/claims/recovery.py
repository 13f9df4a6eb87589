"""`recovery` claims: this error, then this fix, then the same command passed.

Each thing done in between is a claim of its own, so the proof keeps the fix and drops the detours.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from wellworn.cases.shell.errors import GENERAL, KINDS, Error, error_in
from wellworn.cases.shell.invocations import Invocation, invocations
from wellworn.cases.shell.outcomes import shows_failure
from wellworn.cases.shell.programs import same_program, verifies
from wellworn.mining.claims.command import dictating, in_shared_words, key_of_text, not_failed, wording
from wellworn.mining.claims.kind import ClaimKind
from wellworn.mining.thresholds import FURTHEST, MOST_FIXES
from wellworn.model.case import Case, Command
from wellworn.model.claim import Claim
from wellworn.safety.risk import risk_of_action, risk_of_text
from wellworn.text.forms import Form
from wellworn.text.shared_words import shared_words


@dataclass
class Recovery:
    error: Error | None
    commands: list[Invocation] = field(default_factory=list)
    edits: list[str] = field(default_factory=list)


def records(case: Case) -> bool:
    return any(command.exit is not None for command in case.commands)


def claims(cases: Sequence[Case]) -> list[list[Claim]]:
    found = [list(_recoveries(case.commands)) for case in cases]
    keys, texts = in_shared_words(cases, [[fix for one in own for fix in one.commands] for own in found])
    errors: dict[str, list[Error]] = defaultdict(list)
    drafts: list[dict[str, Claim]] = []
    for own, fix_keys in zip(found, map(iter, keys), strict=True):
        drafts.append({})
        for recovery in own:
            assert recovery.error is not None
            fixes = [(key := next(fix_keys), texts[key], None) for _ in recovery.commands]
            for fix, text, path in [*fixes, *((f"edit {path}", f"edit {path}", path) for path in recovery.edits)]:
                key = f"{recovery.error.kind} => {fix}"
                errors[key].append(recovery.error)
                drafts[-1][key] = Claim(kind="recovery", path=path, text=text, key=key)
    triggers = {key: _describe(same) for key, same in errors.items()}
    return [[claim.but(trigger=triggers[key]) for key, claim in own.items()] for own in drafts]


def _recoveries(commands: Sequence[Command]) -> Iterator[Recovery]:
    for at, command in enumerate(commands):
        if failed := _failed(command):
            recovery = Recovery(error_in(command.output))
            if recovery.error and _follow(recovery, failed, commands[at + 1 : at + 1 + FURTHEST]):
                # A fix that the error dictates has one origin, and the next agent will be told it there too.
                advice = " ".join(command.output.split())
                recovery.commands = [fix for fix in recovery.commands if not _is_dictated(fix, advice)]
                if recovery.error.kind == GENERAL:
                    # Editing until the tests pass is the task itself.
                    recovery.edits.clear()
                if len({fix.key for fix in recovery.commands}) + len(set(recovery.edits)) <= MOST_FIXES:
                    yield recovery


def _is_dictated(fix: Invocation, output: str) -> bool:
    return len(fix.words) > 1 and any(" ".join(words) in output for words in (fix.words, same_program(fix.words)))


def _failed(command: Command) -> set[str]:
    """The keys of the invocations that failed, or may have: `a && b` does not say which."""
    if command.exit == 0 and not shows_failure(command.output):
        return set()
    passed = not_failed(command)
    return {one.key for one in invocations(command.run) if one not in passed}


def _follow(recovery: Recovery, failed: set[str], later: Sequence[Command]) -> bool:
    """Collects what was done about the error, and says whether all that had failed then passed."""
    waiting, collecting = set(failed), True
    for command in later:
        if collecting:
            recovery.edits += command.edited
        if _failed(command) & failed:
            if collecting and (error := error_in(command.output)) and recovery.error and error == recovery.error:
                return False  # Nothing so far helped. The search goes on from this failure.
            collecting = False
            continue
        for one in not_failed(command):
            if one.key not in failed:
                if collecting and not verifies(one.text):
                    recovery.commands.append(one)
            elif command.exit == 0:
                waiting.discard(one.key)
            if not waiting:
                return True
    return False


def _describe(errors: Sequence[Error]) -> str:
    """Only what every witness saw."""
    first, shared = errors[0], " ".join(shared_words(error.words for error in errors))
    if first.known:
        return f"{first.kind}: {shared}" if shared else first.kind
    return shared or first.kind


def _key(claim: Claim) -> str:
    trigger = claim.trigger or ""
    if (kind := trigger.partition(":")[0]) not in (*KINDS, GENERAL):
        kind = error.kind if (error := error_in(trigger)) else trigger.lower()
    return f"{kind} => {f'edit {claim.path}' if claim.path else key_of_text(claim.text or '')}"


KIND = ClaimKind(
    "recovery",
    [
        Form("On {trigger}: edit {path}, then try again"),
        Form("On {trigger}: run {text:command}, then try again"),
    ],
    records,
    claims,
    _key,
    # An error is published beside its fix, and an agent may read it as something to do.
    risk=lambda claim: risk_of_action(claim.text or "", claim.path or "") or risk_of_text(claim.trigger or ""),
    wording=wording,
    # A fix that its own error dictates is never claimed.
    dictating=lambda claim, reading: "" if reading.is_output else dictating(claim, reading),
    is_note=True,
)
