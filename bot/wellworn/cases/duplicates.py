"""One session can arrive twice: from its owner's own files, and from a checkpoint. The owner's cases stand."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case


class Settled(NamedTuple):
    to_save: list[Case]
    displaced: list[str]
    """The ids of stored cases that must go."""


def settle(arriving: Sequence[Case], stored: Iterable[Case]) -> Settled:
    """`stored` has the cases of the same sessions or ids. Which of the two came first makes no difference.

    A checkpoint adds only the tasks after the owner's last. Ids do not show what is the same task, since they hash
    the prompt, and Entire blanks out secrets in it.
    """
    before = {case.id: case for case in stored}
    own = {case.id: case for case in (*before.values(), *arriving) if not case.unverified}
    copies = {case.id: case for case in (*before.values(), *arriving) if case.unverified}
    reached: dict[str | None, datetime] = {}
    for case in own.values():
        if case.session:
            reached[case.session] = max(case.time or LONG_AGO, reached.get(case.session, LONG_AGO))

    def is_covered(copy: Case) -> bool:
        return copy.id in own or (copy.session in reached and (copy.time or LONG_AGO) <= reached[copy.session])

    linked = {_task(case): case for case in (*before.values(), *copies.values()) if case.checkpoints or case.unverified}
    arrived = {case.id for case in arriving if not case.unverified}
    annotated = (_annotated(case, linked.get(_task(case))) for case in own.values())
    to_save = [case for case in annotated if case.id in arrived or case != before[case.id]]
    to_save += [case for case in arriving if case.unverified and not is_covered(case)]
    return Settled(to_save, [c.id for c in before.values() if c.unverified and c.id not in own and is_covered(c)])


def _task(case: Case) -> object:
    return (case.session, case.time) if case.session and case.time else case.id


def _annotated(case: Case, copy: Case | None) -> Case:
    if copy is None or case.origin != "session":
        return case
    return case.but(checkpoints=copy.checkpoints or case.checkpoints, branch=case.branch or copy.branch)
