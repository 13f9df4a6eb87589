"""Keeps each pattern once."""

from collections.abc import Iterable, Sequence

from wellworn.mining.claims import file
from wellworn.mining.thresholds import MOST_CONVENTIONS, MOST_FROM_HISTORY
from wellworn.model.claim import Step
from wellworn.model.file_roles import PROSE, TEST
from wellworn.model.pattern import Known, Pattern
from wellworn.model.shapes import fixed_folder
from wellworn.model.status import Status


def distinct(patterns: Iterable[Pattern]) -> list[Pattern]:
    """Best first, without those that tell again what a better one does, or tell it of the same cases."""
    kept, known, told = [], Known(), set[object]()
    for pattern in sorted(patterns, key=_order):
        own = pattern.fingerprint.but(witnesses=pattern.cases)
        said = (pattern.title.lower(), _lesson(pattern.steps)) if _is_from_commits(pattern) else ()
        names = {(pattern.trigger, name) for name in said if name}
        if told.isdisjoint(names) and not known.same_as(own, pattern.routine):
            known.add(pattern, own)
            kept.append(pattern)
            told |= names
    return kept


def best_few(patterns: Iterable[Pattern]) -> list[Pattern]:
    """Best first, and no more from history than a maintainer would read."""
    kept, from_history = [], list[Pattern]()
    for pattern in sorted(patterns, key=_order):
        if pattern.status is Status.DETECTED and _is_from_commits(pattern):
            is_one_too_many = pattern.is_convention and sum(p.is_convention for p in from_history) >= MOST_CONVENTIONS
            if is_one_too_many or len(from_history) >= MOST_FROM_HISTORY:
                continue
            from_history.append(pattern)
        kept.append(pattern)
    return kept


def _order(pattern: Pattern) -> tuple[object, ...]:
    return pattern.status is Status.CANDIDATE, -pattern.rank, pattern.title, pattern.cases


def _is_from_commits(pattern: Pattern) -> bool:
    return any(witness.commit == witness.case for witness in pattern.witnesses)


def _lesson(steps: Sequence[Step]) -> str:
    """What is left without a module and its test. Ten kinds of fix that each add a changelog entry teach one thing."""
    files = file.KIND.of(steps)
    edits = [s for s in files if s.action == "modify" and not (s.generated or PROSE.search(s.path or ""))]
    if any(TEST.search(step.path or "") for step in edits) and len(edits) <= 2:
        files = [step for step in files if step not in edits]
    places = {f"{s.action} {fixed_folder(s.path) if '<' in s.path else s.path}" for s in files if s.path}
    return " ".join(sorted(places))
