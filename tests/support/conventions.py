"""Conventions as mining would give them, for tests of what comes after mining."""

from wellworn.entries.render import written
from wellworn.mining.claims import written_step
from wellworn.model.duty import When
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.model.trigger import Trigger
from wellworn.text.conditions import condition


def needed(path, action="modify", **flags):
    return written_step(kind="file", action=action, path=path, **flags).but(witnesses=12, of=12)


def convention(path, *steps, title=None, adds=False, titled=(), status=Status.DETECTED):
    when = When(path, adds, titled)
    pattern = Pattern(
        id="",
        markdown="",
        title=title or f"Keep up with {path}",
        status=status,
        trigger=Trigger.of(when),
        when=condition(when),
        steps=tuple(needed(step) if isinstance(step, str) else step for step in steps),
        confidence=1.0,
        rank=1.0,
    )
    return written(pattern, pattern.content_hash)
