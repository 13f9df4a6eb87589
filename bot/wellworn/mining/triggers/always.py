"""`always` triggers: a moment that comes in any task, such as a commit. Its pattern is a lesson."""

import re

from wellworn.mining.triggers.kind import TriggerKind
from wellworn.model.case import Case
from wellworn.model.trigger import ALWAYS, Trigger

COMMITTING = Trigger(kind=ALWAYS, text="commit")
OPENING_A_PULL_REQUEST = Trigger(kind=ALWAYS, text="pull request")
WORKING = Trigger(kind=ALWAYS)
WHEN = {
    COMMITTING: "you are about to commit.",
    OPENING_A_PULL_REQUEST: "you open a pull request.",
    WORKING: "you work on any task here.",
}
COMMITS = re.compile(r"\bgit(?: +-[Cc] +\S{1,300}){0,5} +commit\b(?![^\n]{0,200}--dry-run)")


def _read(words: str) -> Trigger | None:
    return next((one for one, when in WHEN.items() if when.rstrip(".") == words.strip().rstrip(".").lower()), None)


def _fires(trigger: Trigger, case: Case) -> bool:
    if trigger == COMMITTING:
        return any(COMMITS.search(command.run) for command in case.commands)
    if trigger == OPENING_A_PULL_REQUEST:
        return any("gh pr create" in command.run for command in case.commands)
    return case.origin != "history"


# Its triggers are found together with their claims, and named by those, in `mining/lessons/`.
KIND = TriggerKind(ALWAYS, gather=lambda pool: (), word=lambda *_: None, read=_read, fires=_fires)
