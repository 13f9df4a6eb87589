"""A toy kind of trigger: the work is done on some day of the week."""

import re
from collections import defaultdict

from wellworn.mining.triggers.kind import TriggerKind, Wording
from wellworn.model.trigger import Trigger


def gather(pool):
    days = defaultdict(list)
    for case in pool.cases:
        days[Trigger(kind="weekday", text=f"{case.time:%A}")].append(case)
    return days.items()


KIND = TriggerKind(
    "weekday",
    gather,
    word=lambda trigger, witnesses, steps: Wording(f"Work on a {trigger.text}", f"it is {trigger.text}."),
    read=lambda when: (day := re.fullmatch(r"it is (\w+day)\.", when)) and Trigger(kind="weekday", text=day[1]),
    fires=lambda trigger, case: f"{case.time:%A}" == trigger.text,
)
