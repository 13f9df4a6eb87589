"""What a query can match in a pattern."""

from typing import NamedTuple

from wellworn.entries.parse import roles, steps_of
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import PLACEHOLDER, WILDCARD, matcher
from wellworn.recall.keywords import Terms, head, terms
from wellworn.skills.entry import unwrap
from wellworn.text.sentences import without_when
from wellworn.text.tasks import task_text

MAX_PATH = 1000
MAX_PLACEHOLDERS = 4


class Cues(NamedTuple):
    title: Terms
    head: Terms
    body: Terms
    tools: Terms
    errors: list[Terms]
    paths: list[str]

    def names(self, file: str) -> bool:
        path = file.replace("\\", "/").removeprefix("./")[:MAX_PATH]
        return any(matcher(template).fullmatch(path) for template in self.paths)


def description(pattern: Pattern) -> str:
    """The text that stands for a pattern's meaning."""
    return task_text(PLACEHOLDER.sub("", f"{pattern.title}. {pattern.when}"))


def cues_of(pattern: Pattern) -> Cues:
    title, text = PLACEHOLDER.sub("", pattern.title), unwrap(pattern.markdown)
    code = [(span.code, role) for line in roles(without_when(text).split("\n")) for span, role in line.items()]
    programs = (one.partition(" ")[0] for one, role in code if role == "command")
    # A file that a person only points to is in no step.
    paths = {step.path for step in steps_of(pattern) if step.path} | {one for one, _ in code if " " not in one}
    return Cues(
        title=terms(title),
        head=terms(head(title)),
        body=terms(PLACEHOLDER.sub(" ", " ".join((pattern.title, pattern.when, *pattern.tags, text)))),
        tools=frozenset(name.casefold() for name in (*pattern.tools, *programs)),
        errors=[terms(PLACEHOLDER.sub("", one)) for one, role in code if role == "error"],
        paths=list(filter(_says_where, paths)),
    )


def _says_where(template: str) -> bool:
    fixed, placeholders = WILDCARD.subn("", template)
    return bool(fixed.strip("/")) and placeholders <= MAX_PLACEHOLDERS
