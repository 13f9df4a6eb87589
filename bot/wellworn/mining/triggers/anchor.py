"""Tasks known by one place, however they are titled. `mining/recipes/anchors.py` finds and names them."""

from collections.abc import Sequence

from wellworn.mining.triggers.kind import TriggerKind, Wording
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.trigger import TASK, Trigger


def _word(trigger: Trigger, witnesses: Sequence[Case], steps: Sequence[Step]) -> Wording:
    title = trigger.text or ""
    return Wording(title, f"asked to {title[0].lower()}{title[1:]}.")


KIND = TriggerKind("anchor", lambda pool: (), _word, read=lambda _: None, fires=lambda *_: None, becomes=TASK)
