"""The exported form of patterns. It holds what to do, and nothing of who did it."""

import re
from collections.abc import Callable
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from wellworn.model.base import Model
from wellworn.model.case import Action
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import PLACEHOLDER
from wellworn.model.trigger import TASK
from wellworn.skills.entry import unwrap
from wellworn.text.conditions import condition, read_conditions
from wellworn.text.lesson_facts import without_facts

FORMAT, VERSION = "wellworn-patterns", 1
Kind = Literal["file", "line", "command", "recovery", "correction"]
Format = Literal["json", "markdown"]
MAX_BYTES = 4 * 1024 * 1024
MAX_PATTERNS = 1000
MAX_STEPS = 300
MAX_LINE = 2000
MAX_TEXT = 20_000
MAX_NAMES = 100
MAX_PLACEHOLDERS, MAX_PLACEHOLDERS_PER_NAME = 6, 3
# The fields that a step of each kind must have, and those that it may have besides.
FIELDS = {
    "file": ({"action", "path"}, {"generated", "made_with", "every", "usually"}),
    "line": ({"action", "path", "text"}, set()),
    "command": ({"text"}, {"verifies"}),
    "recovery": ({"trigger"}, {"path", "text"}),
    "correction": (set(), {"text", "trigger"}),
}


def _one_line(text: str) -> str:
    if "\n" in text.strip() or "\r" in text.strip():
        raise ValueError("it must be one line")
    if not text.strip():
        raise ValueError("it is empty")
    return text.strip()


def _in_repository(path: str) -> str:
    if re.match(r"[/\\~]|[A-Za-z]:", path) or {"..", ".git"} & set(re.split(r"[/\\]", path.lower())):
        raise ValueError("it must be a path inside the repository")
    counts = [len(PLACEHOLDER.findall(name)) for name in path.split("/")]
    if sum(counts) > MAX_PLACEHOLDERS or max(counts) > MAX_PLACEHOLDERS_PER_NAME:
        raise ValueError(f"it may have {MAX_PLACEHOLDERS} placeholders at most, {MAX_PLACEHOLDERS_PER_NAME} in a name")
    return path


def _names_a_change(text: str) -> str:
    if len(read_conditions(text)) != 1:
        raise ValueError("it must name one path, as in: a change adds `lexers/<name>.py`")
    return text


ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Line = Annotated[str, Field(max_length=MAX_LINE), AfterValidator(_one_line)]
Names = Annotated[tuple[Line, ...], Field(max_length=MAX_NAMES)]


class SharedStep(Model):
    kind: Annotated[Kind, ANY_CASE]
    action: Annotated[Action | None, ANY_CASE] = None
    path: Annotated[Line, AfterValidator(_in_repository)] | None = None
    text: Line | None = None
    trigger: Line | None = None
    optional: bool = False
    generated: bool = False
    verifies: bool = False
    every: bool = False
    usually: bool = False
    made_with: Line | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        needed, allowed = FIELDS[self.kind]
        given = {name for name, value in self if value} - {"kind", "optional"}
        if missing := needed - given:
            raise ValueError(f"a {self.kind} step needs `{min(missing)}`")
        if extra := given - needed - allowed:
            raise ValueError(f"a {self.kind} step has no `{min(extra)}`")
        if self.made_with and not self.generated:
            raise ValueError("a step with `made_with` needs `generated`")
        if self.kind == "recovery" and bool(self.path) == bool(self.text):
            raise ValueError("a recovery step needs either `path`, the file to edit, or `text`, the command to run")
        if self.kind == "correction" and not given:
            raise ValueError("a correction step needs `text` or `trigger`")
        if self.kind == "line" and self.action == "modify":
            raise ValueError("the action of a line step is `add` or `delete`")
        return self


class SharedPattern(Model):
    title: Line
    when: Annotated[str, Field(max_length=MAX_LINE)] = ""
    steps: Annotated[tuple[SharedStep, ...], Field(max_length=MAX_STEPS)] = ()
    text: Annotated[str, Field(max_length=MAX_TEXT)] = ""
    """In place of steps, the Markdown of an entry that people have rewritten, or that this format has no steps for."""
    checked: Annotated[Line, AfterValidator(_names_a_change)] | None = None
    """A recipe's "Checked when" line. A convention's trigger is its `when`."""
    agents: Names = ()
    tools: Names = ()
    tags: Names = ()

    @model_validator(mode="after")
    def _says_what_to_do(self) -> Self:
        if bool(self.steps) == bool(self.text.strip()):
            raise ValueError("a pattern needs either steps or a text")
        if self.checked and not self.steps:
            raise ValueError("a pattern with `checked` needs steps")
        return self

    def reworded(self, change: Callable[[str], str], change_markdown: Callable[[str], str] | None = None) -> Self:
        """With every piece of text changed."""
        texts = ("path", "text", "trigger", "made_with")
        steps = (one.but(**{n: change(getattr(one, n)) for n in texts if getattr(one, n)}) for one in self.steps)
        return self.but(
            title=change(self.title),
            when=change(self.when),
            checked=self.checked and change(self.checked),
            steps=tuple(steps),
            text=(change_markdown or change)(self.text),
            **{name: tuple(dict.fromkeys(map(change, getattr(self, name)))) for name in ("agents", "tools", "tags")},
        )

    @property
    def whole_text(self) -> str:
        parts = (part for step in self.steps for part in (step.path, step.trigger, step.text, step.made_with))
        return "\n".join(
            filter(
                None, (self.title, self.when, *parts, self.checked, self.text, *self.agents, *self.tools, *self.tags)
            )
        )


def shared(pattern: Pattern) -> SharedPattern:
    """Raises ValidationError for a pattern that the format cannot hold."""
    has_form = (pattern.trigger == TASK or pattern.is_convention) and all(step.kind in FIELDS for step in pattern.steps)
    has_form = has_form and not any(step.partly or step.submodule for step in pattern.steps)
    as_written = pattern.edited or not pattern.steps or not has_form
    steps = []
    for step in () if as_written else pattern.steps:
        needed, allowed = FIELDS[step.kind]
        names = {"kind", "optional", *needed, *allowed} - ({"text"} if step.kind == "recovery" and step.path else set())
        steps.append(SharedStep(**{name: getattr(step, name) for name in names}))
    return SharedPattern(
        title=pattern.title,
        when=pattern.when,
        steps=tuple(steps),
        text=_body(pattern.markdown) if as_written else "",
        checked=condition(pattern.checked.when) if pattern.checked and not as_written else None,
        **{name: getattr(pattern, name)[:MAX_NAMES] for name in ("agents", "tools", "tags")},
    )


def _body(markdown: str) -> str:
    """An entry without its heading, its `When` line, and what it says of this repository's own files."""
    text = without_facts(unwrap(markdown)).rstrip("\n")
    return re.sub(r"\A(?:#+ .*\n+)?(?:[*_]{0,2}When[*_]{0,2}:.*\n+)?", "", text)
