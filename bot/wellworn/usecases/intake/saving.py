"""What every case that is not from history goes through on its way into the store."""

from collections.abc import Sequence

from wellworn.cases.diffs import files_of
from wellworn.cases.duplicates import settle
from wellworn.cases.reward import LATER, with_signals
from wellworn.model.case import Case
from wellworn.safety.redact import redact_case
from wellworn.store import cases as stored_cases
from wellworn.store.database import Store


def prepared(case: Case) -> Case:
    case = redact_case(case)
    return case.but(files=files_of(case.diff)) if case.diff and not case.files else case


def save_cases(store: Store, cases: Sequence[Case]) -> int:
    """Call it while writing. Returns how many were new or different."""
    tasks = [case for case in cases if case.origin == "session"]
    stored = {case.id: case for case in stored_cases.of_sessions(store, {c.session for c in tasks if c.session})}
    stored |= stored_cases.find(store, (case.id for case in tasks if case.id not in stored))
    to_save, displaced = settle(tasks, stored.values())
    stored_cases.remove(store, displaced)
    others = [case for case in cases if case.origin != "session"]
    return stored_cases.save(store, [*(_with_later_evidence(case, stored.get(case.id)) for case in to_save), *others])


def _with_later_evidence(case: Case, stored: Case | None) -> Case:
    """Reading a transcript again must not undo what history has since shown of its work."""
    later = [signal for signal in stored.signals if signal.kind in LATER] if stored else []
    if not stored or not later:
        return case
    case = case.but(commits=tuple(dict.fromkeys([*case.commits, *stored.commits])))
    return with_signals(case, [*(signal for signal in case.signals if signal.kind not in LATER), *later])
