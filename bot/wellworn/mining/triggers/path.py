"""`path` triggers: a change touches a file, whatever its task. Its pattern is a convention."""

import re

from wellworn.mining.obligation import causes, is_titled_for
from wellworn.mining.triggers.kind import TriggerKind
from wellworn.model.case import Case
from wellworn.model.trigger import Trigger
from wellworn.text.conditions import read_conditions

ABOUT_A_CHANGE = re.compile(r"\s*(?:\w+ )?(?:change|commit|pull request|PR)s?\b", re.IGNORECASE)


def _read(when: str) -> Trigger | None:
    """A recipe that a person has made start with "you edit `x`" stays a recipe."""
    return Trigger.of(*whens) if ABOUT_A_CHANGE.match(when) and (whens := read_conditions(when)) else None


def _fires(trigger: Trigger, case: Case) -> bool:
    return any(is_titled_for(when, case.change) and causes(when, case.change) for when in trigger.whens)


# Its triggers are found together with their claims, and named by those, in `mining/conventions/`.
KIND = TriggerKind("path", gather=lambda pool: (), word=lambda *_: None, read=_read, fires=_fires)
