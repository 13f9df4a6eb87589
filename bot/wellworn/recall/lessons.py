"""A lesson fits a query by its error, or by the moment that a task asks for. What a task means says nothing of it."""

import re

from wellworn.cases.shell.signs import shows
from wellworn.mining.triggers import always
from wellworn.model.claim import NAMED_PLACEHOLDER
from wellworn.model.pattern import Pattern
from wellworn.model.trigger import ERROR
from wellworn.recall.query import MAX_TEXT, Query
from wellworn.text.shared_words import GAP
from wellworn.text.words import WORD

LABEL = re.compile(r"^(?:error|fatal|warning)\S{0,12}: ", re.IGNORECASE)
TELLING = 3
"""An error of fewer words, such as "Diff in", may stand in the middle of any sentence."""
ASKED_TO = r"(?:^|[,.;] |\b(?:and|then|now|please|to|before|git|gh) )"
ASKS_FOR = {
    always.COMMITTING: re.compile(
        rf"{ASKED_TO}(?:commit(?:ting)?|(?:make|create) (?:a|the) commit)\b(?![ -](?:message|hook|hash|history|log))",
        re.IGNORECASE,
    ),
    always.OPENING_A_PULL_REQUEST: re.compile(
        rf"{ASKED_TO}(?:pr create\b|(?:open|creat|mak|submit|rais)\w* (?:\w+ ){{0,2}}(?:pull request|PR)"
        r"\W*(?:$|(?:for|with|to|from|and)\b))",
        re.IGNORECASE,
    ),
}


def lesson_fit(lesson: Pattern, query: Query) -> float:
    """From 0, if it does not fit, to 1. Of two errors that fit, the one that says more is the likelier."""
    task = query.task.strip()[:MAX_TEXT]
    if lesson.trigger.kind != ERROR:
        return float(lesson.trigger in ASKS_FOR and bool(ASKS_FOR[lesson.trigger].search(task)))
    # People quote the heart of a message, and leave out its label.
    error = NAMED_PLACEHOLDER.sub(GAP, LABEL.sub("", lesson.trigger.text or ""))
    words = WORD.findall(error)
    if not (shows(query.error, error) or (shows(task, error) and _is_pasted(task, words))):
        return 0.0
    asked = {word.casefold() for word in (*WORD.findall(f"{task} {query.error[-MAX_TEXT:]}"), *query.tools)}
    evidence = len(words) + sum(word.casefold() in asked for word in WORD.findall(lesson.trigger.command or ""))
    return evidence / (evidence + 1)


def _is_pasted(task: str, words: list[str]) -> bool:
    """Agents often paste an error as their task. A short one must stand there as a tool prints it."""
    as_printed = r"\W+(?:\S+\s+)?".join(map(re.escape, words))
    return len(words) >= TELLING or bool(re.search(rf"(?:^|: ){as_printed}\b", task, re.MULTILINE))
