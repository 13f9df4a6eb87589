"""Which of a session's checkpoints carry each of its tasks."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise

from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.sources.checkpoints.copies import Copy


def with_checkpoints(cases: Sequence[Case], copies: Sequence[Copy]) -> Iterator[Case]:
    """`cases` are those of one transcript, and `copies` are oldest first."""
    starts = sorted({(case.session or "", case.time) for case in cases if case.time})
    ends = {start: time for start, (session, time) in pairwise(starts) if session == start[0]}
    for case in cases:
        start = case.time or LONG_AGO
        end = ends.get((case.session or "", start))
        since = [copy for copy in copies if copy.time >= start or copy.time == LONG_AGO]
        carriers = _carriers(case, since, end)
        branch = next((copy.branch for copy in (*carriers, *since, *reversed(copies)) if copy.branch), None)
        checkpoints = tuple(dict.fromkeys(copy.place.checkpoint for copy in carriers))
        yield case.but(checkpoints=checkpoints, branch=case.branch or branch)


def _carriers(case: Case, since: Sequence[Copy], end: datetime | None) -> Sequence[Copy]:
    """Those made during the task, else the first that took its edits. Entire also saves sessions that stood by."""
    edited = {file.path for file in case.files}
    taking = [copy for copy in since if not edited or not copy.files or edited & copy.files]
    during = [copy for copy in taking if end is None or copy.time < end]
    return during or (taking[:1] if edited else [])
