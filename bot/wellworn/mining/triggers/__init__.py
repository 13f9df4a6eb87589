"""The kinds of trigger. To add one, write its module and name it in `TRIGGERS`."""

from typing import NamedTuple

from wellworn.cases.independence import Group, group
from wellworn.errors import WellwornError
from wellworn.mining.pool import Pool
from wellworn.mining.triggers import always, anchor, error, path, task
from wellworn.mining.triggers.kind import TriggerKind
from wellworn.model.case import Case
from wellworn.model.trigger import TASK, Trigger

TRIGGERS = [task.KIND, anchor.KIND, path.KIND, error.KIND, always.KIND]


class Gathering(NamedTuple):
    trigger: Trigger
    groups: list[Group]
    """Its witnesses, newest first."""


def gather(pool: Pool) -> list[Gathering]:
    return [Gathering(one, group(cases, pool.lineage)) for kind in TRIGGERS for one, cases in kind.gather(pool)]


def trigger_kind(trigger: Trigger) -> TriggerKind:
    for kind in TRIGGERS:
        if kind.name == trigger.kind:
            return kind
    raise WellwornError(f"This wellworn knows no `{trigger.kind}` triggers. Is there a newer one?")


def read_trigger(when: str) -> Trigger:
    """People may reword a "When" line. It then describes a task."""
    return next(filter(None, (kind.read(when) for kind in TRIGGERS)), TASK)


def fires(trigger: Trigger, case: Case, *, by_default: bool) -> bool:
    answer = trigger_kind(trigger).fires(trigger, case)
    return by_default if answer is None else answer
