"""Which stored pattern a newly mined one is, and what may change in it. What people have reviewed stays frozen."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count

from wellworn.entries.render import wording_of, written
from wellworn.entries.revision import revision
from wellworn.entries.triggers import trigger_of
from wellworn.model.hashes import digest
from wellworn.model.pattern import Fingerprint, Known, Pattern
from wellworn.model.status import UNPROPOSED, Status
from wellworn.safety.loaders import loader_syntax
from wellworn.skills.entry import find_entries

FIRST_SELVES, LATEST_SELVES = 3, 5


def identify(found: Sequence[Pattern], stored: Collection[Pattern]) -> Iterator[Pattern]:
    """Each found pattern, best first, as it should be stored."""
    index, ids = Known(sorted(stored, key=lambda one: one.id, reverse=True)), {one.id for one in stored}
    taken: set[str] = set()
    for pattern in found:
        same = index.same_as(pattern.fingerprint, pattern.routine)
        same = [known for known in same if known.id not in taken or known.status not in UNPROPOSED]
        known = max(same, key=_standing, default=None)
        if known is None:
            result = written(pattern, _new_id(pattern, taken | ids))
        elif known.id in taken:
            continue
        else:
            result = _updated(known, pattern)
        taken.add(result.id)
        yield result


def _standing(pattern: Pattern) -> tuple[bool, bool]:
    """An entry in a skill outranks a rejection of something like it, and both outrank what nobody has reviewed."""
    return pattern.path is not None, pattern.status not in UNPROPOSED


def _new_id(pattern: Pattern, taken: Collection[str]) -> str:
    first = pattern.content_hash if pattern.steps else digest(pattern.title, *pattern.cases[-1:], length=8)
    ids = (digest(first, str(number), length=8) if number else first for number in count())
    return next(pattern_id for pattern_id in ids if pattern_id not in taken)


def _updated(known: Pattern, found: Pattern) -> Pattern:
    passed = found.status is Status.DETECTED
    if known.status not in (*UNPROPOSED, Status.IGNORED):
        return _frozen(known, found)
    if not passed and (known.origin != "mined" or known.status is Status.IGNORED):
        return known
    keeps_status = known.status is Status.IGNORED or (known.status is Status.QUARANTINED and passed)
    reads_the_same = known.origin == "mined" and wording_of(known) == wording_of(found)
    is_inert = not loader_syntax(known.markdown)
    text = found.but(id=known.id, markdown=known.markdown) if reads_the_same and is_inert else written(found, known.id)
    return text.but(
        status=known.status if keeps_status else found.status,
        lacks=known.lacks if keeps_status else found.lacks,
        origin="mined" if known.origin == "entry" else known.origin,
        lineage=_remembering(known, found.fingerprint) if known.status is Status.IGNORED else known.lineage,
        tags=tuple(dict.fromkeys([*(known.tags if known.origin != "mined" else ()), *found.tags])),
        **{name: getattr(known, name) for name in ("author", "scope", "pinned", "merged_at")},
    )


def _remembering(known: Pattern, today: Fingerprint) -> tuple[Fingerprint, ...]:
    """A rejection follows its pattern as it drifts, and still holds for what was first rejected."""
    if known.fingerprint in (today, *known.lineage):
        return known.lineage
    selves = (*known.lineage, known.fingerprint)
    return (*selves[:FIRST_SELVES], *selves[FIRST_SELVES:][-LATEST_SELVES:])


def _frozen(known: Pattern, found: Pattern) -> Pattern:
    """Later cases were shown the entry, so they are no witnesses for it. They support it, or outdate it."""
    claims = set(known.fingerprint.claims or (known.lineage[-1].claims if known.lineage else ()))
    if not known.steps and claims <= {step.digest for step in found.steps}:
        steps = tuple(step for step in found.steps if step.digest in claims)
        known = known.but(steps=steps, witnesses=found.witnesses, confidence=known.confidence or found.confidence)
    if found.is_lesson and known.is_recipe and (entries := find_entries(known.markdown)):
        known = known.but(trigger=trigger_of(entries[0], found.trigger))  # Its words alone did not show what it is.
    revised = revision(known, claims, found) if known.path else None
    return known.but(cases=found.cases, last_seen=found.last_seen, rank=found.rank or known.rank, revised=revised)
