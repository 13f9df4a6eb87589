"""`path` triggers: a change touches a file, whatever its task. Its pattern is a convention."""

import re

from wellworn.mining.obligation import causes, is_titled_for
from wellworn.mining.triggers.kind import TriggerKind, Wording
from wellworn.model.case import Case
from wellworn.model.trigger import Trigger
from wellworn.text.conditions import condition, read_conditions

ABOUT_A_CHANGE = re.compile(r"\s*(?:\w+ )?(?:change|commit|pull request|PR)s?\b", re.IGNORECASE)


def _read(when: str) -> Trigger | None:
    """A recipe that a person has made start with "you edit `x`" stays a recipe."""
    return next(map(Trigger.of, read_conditions(when)), None) if ABOUT_A_CHANGE.match(when) else None


def _fires(trigger: Trigger, case: Case) -> bool:
    return bool(is_titled_for(trigger.when, case.change) and causes(trigger.when, case.change))


KIND = TriggerKind(
    "path",
    gather=lambda pool: (),
    word=lambda trigger, witnesses, steps: Wording(f"Keep up with {trigger.path}", condition(trigger.when)),
    read=_read,
    fires=_fires,
)
