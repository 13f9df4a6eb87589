"""An entry as a lesson that a hook can tell, from its words alone."""

import re

from wellworn.cases.shell.signs import NO_SUCH_COMMAND
from wellworn.model.shapes import PLACEHOLDER
from wellworn.model.told import Lesson
from wellworn.skills.entry import Entry
from wellworn.text.conditions import FAILS_WITH
from wellworn.text.shared_words import GAP

# With no store, only its own words can tell what kind of "When" line a person has reworded.
NO_LESSON = re.compile(r"asked\b|a (?:change|task)\b", re.IGNORECASE)
QUOTES_AN_ERROR = re.compile(r"\b(?:fails?|failing|error|sees?|says|prints|complains)\b.*[`\"“]", re.IGNORECASE)
ANY_TASK = re.compile(
    r"(?:\b(?:before|about to)\b.*|^you open an? )\b(?:commit|pull request|PRs?\b)|\b(?:any|every) task\b|^always\b",
    re.IGNORECASE,
)


def lesson_in(entry: Entry) -> Lesson | None:
    if written := FAILS_WITH.fullmatch(entry.when):
        return _for_error(entry, written["text"], written["command"])
    if NO_LESSON.match(entry.when):
        return None
    if ANY_TASK.search(entry.when) and not QUOTES_AN_ERROR.search(entry.when):
        return Lesson(entry.id, entry.text)
    return _reworded(entry) if re.search('[`"“]', entry.when) else None


def _reworded(entry: Entry) -> Lesson | None:
    """This loads the miner, which takes longer than all the rest of a hook's answer."""
    from wellworn.entries.triggers import trigger_of
    from wellworn.model.trigger import ERROR, TASK, Trigger

    trigger = trigger_of(entry, Trigger(kind=ERROR) if QUOTES_AN_ERROR.search(entry.when) else TASK)
    return _for_error(entry, trigger.text, trigger.command) if trigger.kind == ERROR and trigger.text else None


def _for_error(entry: Entry, quoted: str, command: str | None) -> Lesson:
    error = PLACEHOLDER.sub(GAP, quoted)
    clues = re.findall(r"\w+", error.lower().replace(NO_SUCH_COMMAND, ""))  # Each shell has its own words for that.
    return Lesson(entry.id, entry.text, error, command or "", " ".join(clues))
