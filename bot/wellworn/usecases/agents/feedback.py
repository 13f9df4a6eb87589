"""What came of a pattern that an agent was given."""

from dataclasses import dataclass
from datetime import timedelta

from wellworn.errors import InputError
from wellworn.model.delivery import Outcome
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.recall.query import ANYONE, Asker, unnamed_session
from wellworn.recall.recalled import advice
from wellworn.recall.trust import Standing, confidence_of, moved, rated, standing
from wellworn.safety.redact import pseudonym
from wellworn.store import deliveries, patterns
from wellworn.usecases.agents.deliver import find_anywhere, storable, stored_session
from wellworn.usecases.workspace import Workspace

LONGEST_SESSION = timedelta(days=30)


@dataclass(frozen=True)
class Feedback:
    pattern: str
    revision: str
    success: bool
    confidence_before: float
    standing: Standing


def give_feedback(
    workspace: Workspace, pattern_id: str, success: bool, *, note: str = "", asker: Asker = ANYONE
) -> Feedback:
    """A session has one say on a pattern: its later feedback replaces its earlier."""
    found, store = find_anywhere(workspace, pattern_id), workspace.store
    if found.pattern.status is Status.CANDIDATE:
        raise InputError(f"Pattern {found.pattern.id} is a candidate, which no agent is given. Use observe instead.")
    session, actor = stored_session(asker.session or unnamed_session()), pseudonym(workspace.actor)
    least = workspace.settings.upkeep.min_confidence
    with store.write():
        pattern = rated(found.pattern if found.source else patterns.get(store, found.pattern.id), least)
        known = deliveries.load_outcomes(store, pattern.id)
        others = [one for one in known if (one.session, one.actor) != (session, actor)]
        undone = sum(one.step or 0.0 for one in known if (one.session, one.actor) == (session, actor))
        start = confidence_of(pattern.but(confidence=pattern.confidence - undone), others)
        outcome = Outcome(
            pattern=pattern.id,
            session=session,
            actor=actor,
            revision=_text_given(workspace, pattern, session),
            success=success,
            confidence=start,
            note=storable(note),
            time=workspace.clock(),
        )
        before, changed = confidence_of(pattern, known), [outcome]
        if not found.source and (pattern.merged_at or pattern.status is Status.MERGED):
            # `detect` leaves a merged pattern's confidence alone, so feedback is kept in it from here on.
            pattern = patterns.change(store, pattern.id, confidence=moved(start, success))
            earlier = [one.but(step=0.0) for one in others if one.step is None]
            changed = [*earlier, outcome.but(step=pattern.confidence - start)]
        deliveries.save_outcomes(store, changed)
        outcomes = deliveries.load_outcomes(store, pattern.id)
    after = standing(pattern, outcomes, least, ours=not found.source)
    return Feedback(pattern.id, outcome.revision, success, before, after)


def describe_feedback(given: Feedback) -> str:
    return f"Recorded. Pattern {given.pattern} was at {given.confidence_before:.2f}. Now: {advice(given.standing)}."


def _text_given(workspace: Workspace, pattern: Pattern, session: str) -> str:
    """The text that this session got, else the last that its actor got, else today's."""
    given = deliveries.load(workspace.store, pattern.id, workspace.clock() - LONGEST_SESSION)
    own = [one for one in given if one.actor == pseudonym(workspace.actor)]
    latest = [one for one in own if one.session == session] or own
    return (latest[-1].revision if latest else None) or pattern.text_hash
