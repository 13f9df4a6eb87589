"""Which raw cases may go."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta

from wellworn.cases.shell.errors import errors_of
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.settings.upkeep import UpkeepSettings
from wellworn.model.status import Status
from wellworn.text.tasks import task_text

RARE = 2
COSTLY_FAILED_COMMANDS = 3


def evidence_of(patterns: Iterable[Pattern]) -> set[str]:
    """The ids of the cases that live patterns, and their revisions, rest on."""
    live = [pattern for pattern in patterns if pattern.status not in (Status.IGNORED, Status.RETIRED)]
    ids = set[str]()
    for pattern in (*live, *(pattern.revised for pattern in live if pattern.revised)):
        ids.update(witness.case for witness in pattern.witnesses)
        ids.update(pattern.counted_cases)
    return ids


def prunable(cases: Sequence[Case], evidence: Collection[str], settings: UpkeepSettings, now: datetime) -> list[Case]:
    """Git and GitHub keep history and pull requests, so those stay. So does a case with no time: it has no age."""
    raw = sorted((c for c in cases if c.origin in ("session", "file") and c.time), key=lambda c: c.time or LONG_AGO)
    sessions = {name for case in raw if case.id in evidence for name in (case.session, case.parent_session) if name}
    troubles = {case.id: _troubles(case) for case in raw if not case.success}
    counts = Counter(trouble for found in troubles.values() for trouble in found)
    old = []
    for case in raw[: max(0, len(raw) - settings.keep_cases)]:
        is_rare = any(counts[trouble] <= RARE for trouble in troubles.get(case.id, ()))
        days = max(settings.keep_cases_days, settings.keep_failures_days if is_rare and _was_costly(case) else 0)
        needed = case.id in evidence or case.session in sessions or case.parent_session in sessions
        if not needed and now - (case.time or now) > timedelta(days=days):
            old.append(case)
    return old


def _troubles(case: Case) -> set[str]:
    return errors_of(case) or {task_text(case.task).lower()}


def _was_costly(case: Case) -> bool:
    """It took many tries, a person had to step in, or it got as far as a commit."""
    failed = sum(bool(command.exit) for command in case.commands)
    return failed >= COSTLY_FAILED_COMMANDS or bool(case.corrections or case.commits)
