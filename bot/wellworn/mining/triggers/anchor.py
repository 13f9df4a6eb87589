"""Tasks known by one place, however they are titled. `mining/recipes/anchors.py` finds and names them."""

from collections.abc import Sequence

from wellworn.mining.triggers.kind import TriggerKind, Wording
from wellworn.mining.triggers.task_titles import title_of
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.trigger import TASK, Trigger


def _word(trigger: Trigger, witnesses: Sequence[Case], steps: Sequence[Step]) -> Wording:
    title = trigger.text or ""
    if (by_titles := title_of(witnesses)) and by_titles.text == title:
        return Wording(title, by_titles.when)
    return Wording(title, f"asked to {title[0].lower()}{title[1:]}.")


KIND = TriggerKind("anchor", lambda pool: (), _word, read=lambda _: None, fires=lambda *_: None, becomes=TASK)
