"""Finds the stored pattern that a marker in a skill or a pull request stands for."""

from collections.abc import Collection

from wellworn.entries.triggers import trigger_of
from wellworn.model.pattern import Fingerprint, Known, Pattern
from wellworn.model.proposal import Subject
from wellworn.model.status import UNPROPOSED, Status
from wellworn.model.trigger import LESSONS, TASK
from wellworn.skills.entry import Entry, wrap
from wellworn.store import patterns
from wellworn.store.database import Store


def recognise(
    store: Store, subject: Subject, status: Status, others: Collection[str], *, who: str, why: str
) -> Pattern:
    """The subject's pattern, stored with this status if its id is new. `others` are the ids in other markers.

    An empty store mines a drifted pattern under a new id. That one then takes the marker's id, which every machine
    shares. With nothing to match, the marker alone makes a pattern, and `detect` knows it by its lineage.
    """
    known = patterns.find(store, subject.id)
    if known is None:
        unreviewed = [pattern for pattern in patterns.load(store, UNPROPOSED) if pattern.id not in others]
        if same := Known(unreviewed).same_as(subject.fingerprint):
            drifted = same[0]
            patterns.remove(store, [drifted.id])
            known = drifted.but(id=subject.id, markdown=wrap(subject.id, drifted.markdown, drifted.fingerprint.claims))
        else:
            title = subject.title or f"Pattern {subject.id}"
            known = Pattern(id=subject.id, title=title, status=status, markdown="", origin="entry")
        patterns.add(store, known.but(status=status), who=who, why=why)
    return patterns.change(store, subject.id, lineage=with_self(known.lineage, subject.fingerprint))


def start_over(store: Store, pattern: Pattern, *, who: str, why: str) -> None:
    """Makes it a candidate, for `detect` to prove again. No move does that, since no person undid its review."""
    patterns.remove(store, [pattern.id])
    patterns.add(store, pattern.but(status=Status.CANDIDATE, lacks=why), who=who, why=why)


def with_self(lineage: tuple[Fingerprint, ...], fingerprint: Fingerprint) -> tuple[Fingerprint, ...]:
    return lineage if fingerprint in lineage or fingerprint == Fingerprint() else (*lineage, fingerprint)


def take_text(store: Store, pattern: Pattern, entry: Entry) -> Pattern:
    """Gives the pattern the entry's words, and only the steps that the entry was written from."""
    if entry.markdown == pattern.markdown:
        return pattern
    revised = pattern.revised
    is_revision = revised is not None and set(revised.fingerprint.claims) == set(entry.claims)
    source = revised if revised and is_revision else pattern
    was = next((own.trigger for own in pattern.selves if own.trigger.kind in LESSONS), TASK)
    return patterns.change(
        store,
        pattern.id,
        markdown=entry.markdown,
        title=entry.title,
        trigger=trigger_of(entry, was),
        when=entry.when,
        steps=tuple(step for step in source.steps if step.digest in entry.claims),
        held=source.held,
        cases=source.cases,
        witnesses=source.witnesses,
        confidence=source.confidence,
        lineage=with_self(pattern.lineage, pattern.fingerprint),
        revised=None if is_revision else revised,
    )
