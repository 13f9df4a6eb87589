"""Errors and corrections that come up again in another session."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from wellworn.cases.independence import lineages, recency
from wellworn.cases.shell.errors import errors_of
from wellworn.mining.claims.correction_phrases import phrases
from wellworn.model.case import Case

MAX_LISTED = 5
MAX_TEXT = 120


@dataclass(frozen=True)
class Week:
    start: date
    sessions: int
    repeated_mistakes: int
    corrections: int
    repeated_corrections: int


@dataclass(frozen=True)
class Repeated:
    text: str
    sessions: int


@dataclass(frozen=True)
class Mistakes:
    weeks: tuple[Week, ...]
    errors: tuple[Repeated, ...]
    corrections: tuple[Repeated, ...]


def mistakes(cases: Sequence[Case], since: datetime) -> Mistakes:
    """A repeat counts even if the first time was before `since`."""
    ordered, wording = sorted(cases, key=recency), dict[frozenset[str], str]()

    def corrections_of(case: Case) -> set[str]:
        said = ((phrase.terms, text) for text in case.corrections for phrase in phrases(text))
        return {wording.setdefault(terms, " ".join(text.split())[:MAX_TEXT]) for terms, text in said}

    recent = [case for case in ordered if case.time is None or case.time >= since]
    error_repeats, errors = _repeats(ordered, recent, errors_of)
    correction_repeats, corrections = _repeats(ordered, recent, corrections_of)
    by_week: dict[date, list[Case]] = defaultdict(list)
    for case in recent:
        if case.time:
            by_week[case.time.date() - timedelta(days=case.time.weekday())].append(case)
    weeks = (
        Week(
            start,
            len({case.session or case.id for case in own}),
            sum(error_repeats[case.id] for case in own),
            sum(len(case.corrections) for case in own),
            sum(correction_repeats[case.id] for case in own),
        )
        for start, own in by_week.items()
    )
    return Mistakes(tuple(weeks), errors, corrections)


def _repeats(
    ordered: Sequence[Case], recent: Iterable[Case], read: Callable[[Case], set[str]]
) -> tuple[dict[str, int], tuple[Repeated, ...]]:
    """How many repeats each case holds, and what the recent ones repeat most."""
    lineage, seen_in, repeats = lineages(ordered), defaultdict[str, set[object]](set), {}
    for case in ordered:
        fresh = [text for text in read(case) if lineage[case.id] not in seen_in[text]]
        repeats[case.id] = [text for text in fresh if seen_in[text]]
        for text in fresh:
            seen_in[text].add(lineage[case.id])
    lately = {text for case in recent for text in repeats[case.id]}
    most = sorted(lately, key=lambda text: (-len(seen_in[text]), text))[:MAX_LISTED]
    counts = {case: len(texts) for case, texts in repeats.items()}
    return counts, tuple(Repeated(text, len(seen_in[text])) for text in most)
