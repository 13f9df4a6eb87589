"""Gathers the figures, and the receipts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime

from wellworn.cases.independence import lineages
from wellworn.cases.stints import off_default_branch
from wellworn.errors import InputError
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.model.delivery import Delivery
from wellworn.model.pattern import Pattern
from wellworn.model.rates import difference
from wellworn.model.status import Receipt, Status
from wellworn.model.usage import Usage
from wellworn.stats.figures import PatternFigures, Stats, calibration, count_proposals, count_recall
from wellworn.stats.gaps import OFTEN_FAILING, Gap, Occasion, find_gaps
from wellworn.stats.mistakes import mistakes
from wellworn.stats.period import start_of
from wellworn.store import cases, deliveries, patterns, proposals, receipts, usage
from wellworn.text.tasks import case_text, task_text
from wellworn.text.tokens import count_tokens
from wellworn.upkeep.canary import split_outcomes
from wellworn.usecases.default_branch.entries import read_skills
from wellworn.usecases.embed import embed
from wellworn.usecases.measures.chances import Experience, experience_of
from wellworn.usecases.workspace import Workspace

MAX_OCCASIONS = 5000
"""Gaps are looked for among this many of the newest cases, and as many unanswered requests."""


def stats(workspace: Workspace, period: str | None = None) -> Stats:
    """`period` is a length such as `7d`, or a date. Works without a clone."""
    store, now = workspace.store, workspace.clock()
    since = None if period is None else start_of(period, now)
    start = since or LONG_AGO
    stored = patterns.load(store)
    known = off_default_branch(cases.load(store), workspace.clone.default_branch() if workspace.clone else None)
    given, feedback = deliveries.load(store, since=since), deliveries.load_outcomes(store, since=since)
    counted = Usage.of(given) + usage.total(store, start)
    used = set(counted.times) | {outcome.pattern for outcome in feedback}
    in_use = [pattern for pattern in stored if pattern.path or pattern.id in used]
    experience = experience_of(workspace, in_use, known)
    counts = Counter(pattern.status for pattern in stored)
    recent = [case for case in known if (case.time or LONG_AGO) >= start]
    return Stats(
        repository=workspace.name,
        since=since,
        until=now,
        statuses={status.value: counts[status] for status in Status if counts[status]},
        proposals=count_proposals(proposals.load(store), start),
        recall=count_recall(counted),
        entry_tokens=sum(count_tokens(pattern.markdown) for pattern in stored if pattern.path),
        patterns=tuple(_figures(pattern, experience[pattern.id], counted, start) for pattern in in_use),
        calibration=calibration(feedback),
        mistakes=mistakes([case for case in known if case.origin in ("session", "file")], start),
        # A convention or a lesson applies to many kinds of task, and teaches none of them.
        gaps=_gaps(workspace, recent, given, [p for p in in_use if p.path and p.is_recipe], experience),
    )


def log(workspace: Workspace, pattern_id: str | None = None, since: str | None = None) -> list[Receipt]:
    """Oldest first. Receipts outlive their pattern, so an id is looked up among them."""
    start = start_of(since, workspace.clock()) if since is not None else LONG_AGO
    found = receipts.load(workspace.store)
    if pattern_id is not None:
        if not (meant := patterns.id_meant(pattern_id, (receipt.pattern for receipt in found))):
            raise InputError(f"There are no receipts for a pattern '{pattern_id}'. `wellworn list` shows the ids.")
        found = [receipt for receipt in found if receipt.pattern == meant]
    return [receipt for receipt in found if receipt.when >= start]


def _figures(pattern: Pattern, seen: Experience, counted: Usage, since: datetime) -> PatternFigures:
    recent = [chance for chance in seen.chances if chance.time >= since]
    with_it, without = split_outcomes(recent, seen.feedback, seen.given_to, since)
    times, tokens = counted.times[pattern.id], counted.tokens[pattern.id]
    gain = difference(with_it, without)
    return PatternFigures(pattern.id, pattern.title, pattern.status, times, tokens, with_it, without, gain)


def _gaps(
    workspace: Workspace,
    known: Sequence[Case],
    given: Sequence[Delivery],
    merged: Sequence[Pattern],
    experience: Mapping[str, Experience],
) -> tuple[Gap, ...]:
    known = known[-MAX_OCCASIONS:]
    misses = [one for one in given if not one.pattern and one.task][-MAX_OCCASIONS:]
    if len(known) + len(misses) < OFTEN_FAILING:
        return ()
    covered = {chance.case for pattern in merged for chance in experience[pattern.id].chances}
    covered.update(case for pattern in merged for case in pattern.cases)
    lineage = lineages(known)
    sessions = {case.session: lineage[case.id] for case in known if case.session}
    occasions = [
        *(Occasion(c.task, lineage[c.id], not c.success, c.id in covered or bool(c.skills)) for c in known),
        *(Occasion(m.task, sessions.get(m.session or "", m.session or m.request), False, False) for m in misses),
    ]
    vectors = embed(workspace, [*map(case_text, known), *(task_text(miss.task) for miss in misses)])
    described = [skill.description for skill in read_skills(workspace) if skill.description]
    return find_gaps(occasions, vectors, embed(workspace, [*described, *(task_text(p.title) for p in merged)]))
