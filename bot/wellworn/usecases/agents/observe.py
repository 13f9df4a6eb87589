"""Work that an agent reports of itself. Its word can make a case a failure, but only evidence makes it a success."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from wellworn.cases.diffs import files_of
from wellworn.cases.reward import evidence_of, with_signals
from wellworn.errors import InputError
from wellworn.model.case import Case, Signal
from wellworn.model.hashes import digest
from wellworn.recall.query import ANYONE, Asker
from wellworn.safety.redact import pseudonym
from wellworn.sources.casefile import case_from_json
from wellworn.store import deliveries
from wellworn.usecases.sessions.ingest import store_cases
from wellworn.usecases.workspace import Workspace

MAX_CASES = 500
REMEMBERED_FOR = timedelta(days=1)
SAID_IT_FAILED = Signal(kind="the agent said that it failed", effect=-0.6)
# Who acted, and which commits or pull request vouch for the work, is not for the agent to say.
AGENTS_FIELDS = ("task", "diff", "commands", "sources", "corrections", "parent_session", "skills", "tools", "tags")


@dataclass(frozen=True)
class Observed:
    cases: list[str]
    changed: int
    successes: int
    unsupported: int
    """How many were reported as successes, with no evidence of it."""


def observe(workspace: Workspace, reports: Sequence[Any], *, asker: Asker = ANYONE) -> Observed:
    """Stores all the cases, or none. Each report is a case in its JSON form."""
    if not 0 < len(reports) <= MAX_CASES:
        raise InputError(f"Give 1 to {MAX_CASES} cases at a time.")
    shown, read = _lately_shown(workspace, asker), []
    for number, report in enumerate(reports, 1):
        try:
            read.append(case_from_json(report))
        except InputError as error:
            raise InputError(f"Case {number}: {error}. Nothing was stored.") from None
    cases = [_judged(_attributed(workspace, case, asker, shown), said_success=case.success) for case in read]
    changed = store_cases(workspace, cases)
    successes = sum(case.success for case in cases)
    return Observed([case.id for case in cases], changed, successes, sum(case.success for case in read) - successes)


def describe_observed(observed: Observed) -> str:
    told = f"Recorded {len(observed.cases):,}, of which {observed.successes:,} succeeded."
    if observed.unsupported:
        told += (
            f" {observed.unsupported:,} had no evidence of success: list the commands that were run, each with its "
            "exit code, ending with the check that passed."
        )
    return told


def _lately_shown(workspace: Workspace, asker: Asker) -> set[str]:
    """An agent may name no session, or another one each time. So whatever its person was lately given counts."""
    since = workspace.clock() - REMEMBERED_FOR
    return deliveries.given_to(workspace.store, pseudonym(workspace.actor), min(asker.connected or since, since))


def _attributed(workspace: Workspace, case: Case, asker: Asker, shown: set[str]) -> Case:
    session = case.session or asker.session
    return Case(
        # With the actor in it, an id cannot name another's case and replace it.
        id=f"observed-{digest(workspace.actor, session or '', case.id)}",
        success=case.success,
        reward=case.reward,
        origin="session",
        session=session,
        actor=workspace.actor,
        agent=asker.agent or case.agent,
        time=min(case.time or workspace.clock(), workspace.clock()),
        files=files_of(case.diff) if case.diff else case.files,
        shown=tuple(sorted({*case.shown, *shown})),
        **{name: getattr(case, name) for name in AGENTS_FIELDS},
    )


def _judged(case: Case, *, said_success: bool) -> Case:
    signals = [one for one in evidence_of(case.commands, ()) if not (one.kind == "ran through" and case.files)]
    return with_signals(case, signals if said_success else [*signals, SAID_IT_FAILED])
