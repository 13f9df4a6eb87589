"""An entry as a lesson that a hook can tell, from its words alone."""

import re

from wellworn.cases.shell.signs import NO_SUCH_COMMAND
from wellworn.entries.triggers import trigger_of
from wellworn.model.claim import NAMED_PLACEHOLDER
from wellworn.model.told import Lesson
from wellworn.model.trigger import ALWAYS, ERROR, TASK, Trigger
from wellworn.skills.entry import Entry
from wellworn.text.shared_words import GAP

# With no store, only its own words can tell what kind of "When" line a person has reworded.
REWORDED = {
    ERROR: re.compile(r"(?!asked\b).*\b(?:fails?|failing|error|sees?|says|prints|complains)\b.*[`\"“]", re.IGNORECASE),
    ALWAYS: re.compile(
        r"(?!asked\b).*(?:\b(?:before|about to)\b.*\b(?:commit|pull request|PRs?\b)|\b(?:any|every) task\b)|always\b",
        re.IGNORECASE,
    ),
}


def lesson_in(entry: Entry) -> Lesson | None:
    was = next((Trigger(kind=kind) for kind, words in REWORDED.items() if words.match(entry.when)), TASK)
    trigger = trigger_of(entry, was)
    if trigger.kind == ALWAYS:
        return Lesson(entry.id, entry.text)
    if trigger.kind != ERROR or not trigger.text:
        return None
    error = NAMED_PLACEHOLDER.sub(GAP, trigger.text)
    clues = re.findall(r"\w+", error.lower().replace(NO_SUCH_COMMAND, ""))  # Each shell has its own words for that.
    return Lesson(entry.id, entry.text, error, trigger.command or "", " ".join(clues))
