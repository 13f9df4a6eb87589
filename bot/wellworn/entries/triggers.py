"""An entry's trigger, read from its words. People may reword a lesson's "When" line, and it stays a lesson."""

import re

from wellworn.entries.parse import parse
from wellworn.mining.claims import remedy, rewrite
from wellworn.mining.triggers import always, read_trigger
from wellworn.model.trigger import ALWAYS, ERROR, TASK, Trigger
from wellworn.skills.entry import Entry

QUOTED = re.compile(r"`([^`]+)`|\"([^\"]+)\"|“([^”]+)”")
BEFORE_AN_ERROR = re.compile(r"\b(?:with|sees?|gets?|says|prints|shows|reports|error|message):? $", re.IGNORECASE)
AFTER_A_COMMAND = re.compile(r" (?:fails|says|prints|shows|reports|complains|stops|dies|exits|errors)\b", re.IGNORECASE)
NAMES_A_MOMENT = {
    always.COMMITTING: re.compile(r"\bcommit(?:s|ting)?\b", re.IGNORECASE),
    always.OPENING_A_PULL_REQUEST: re.compile(r"\b(?:pull requests?|PRs?)\b", re.IGNORECASE),
}


def trigger_of(entry: Entry, was: Trigger = TASK) -> Trigger:
    """`was` is the trigger that the entry was written with, where that is known."""
    if (read := read_trigger(entry.when)) != TASK:
        return read
    if was.kind == ALWAYS:
        named = [moment for moment, words in NAMES_A_MOMENT.items() if words.search(entry.when)]
        return was if was in named else next(iter(named), always.WORKING if entry.when else was)
    if was.kind == ERROR or _only_mends(entry):
        return _quoted_in(entry.when) or (was if was.kind == ERROR else Trigger(kind=ERROR, text=entry.when or None))
    return TASK


def _only_mends(entry: Entry) -> bool:
    kinds = {step.kind for step in parse(entry.markdown)}
    return bool(kinds) and kinds <= {rewrite.KIND.name, remedy.KIND.name}


def _quoted_in(when: str) -> Trigger | None:
    quotes = list(QUOTED.finditer(when))
    command = next((one for one in quotes if AFTER_A_COMMAND.match(when, one.end())), None)
    others = [one for one in quotes if one is not command]
    error = max(others, key=lambda one: (bool(BEFORE_AN_ERROR.search(when[: one.start()])), len(one[0])), default=None)
    return Trigger(kind=ERROR, text=error[0][1:-1], command=command[0][1:-1] if command else None) if error else None
