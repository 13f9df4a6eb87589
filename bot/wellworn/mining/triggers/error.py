"""`error` triggers: a command fails with an error, whatever the task. Its pattern is a lesson."""

from wellworn.cases.shell.signs import shows
from wellworn.mining.triggers.kind import TriggerKind
from wellworn.model.case import Case
from wellworn.model.trigger import ERROR, Trigger
from wellworn.text.conditions import FAILS_WITH


def when(trigger: Trigger) -> str:
    return f"{f'`{trigger.command}`' if trigger.command else 'a command'} fails with `{trigger.text}`."


def _read(words: str) -> Trigger | None:
    return Trigger(kind=ERROR, **found.groupdict()) if (found := FAILS_WITH.fullmatch(words)) else None


def _fires(trigger: Trigger, case: Case) -> bool:
    return any(shows(command.output, trigger.text or "") for command in case.commands)


# Its triggers are found together with their fixes, and named by those, in `mining/lessons/`.
KIND = TriggerKind(ERROR, gather=lambda pool: (), word=lambda *_: None, read=_read, fires=_fires)
