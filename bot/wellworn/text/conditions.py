"""Says in words which changes a path trigger takes, and reads that back, also after a person has reworded it."""

import re
from collections.abc import Sequence

from wellworn.model.duty import When
from wellworn.model.shapes import ANY_DEPTH
from wellworn.text.spans import spans
from wellworn.wording import listed

MAX_SHAPE = 400
SHAPE = re.compile(r"[^\s`\"'|;&=]*[/.*][^\s`\"'|;&=]*|[A-Z][A-Z_-]{3,}|\w+file")
QUOTED_WORD = re.compile(r"[“'‘](\w+:?)[”'’]|`([a-z]+:?)`")
CHANGES = re.compile(r"\b(?:touch|chang|edit|modif|updat)")
ADDS = re.compile(r"\b(?:adds?|adding|added|creat\w+|new)\b")
ALSO_CHANGES = re.compile(r"\b(?:or|and) (?:touch|chang|edit|modif|updat)|\b(?:touch|chang|edit|modif|updat)\w* or\b")
EXCEPTS = re.compile(r"\b(?:except|but not|unless|outside|other than)\b")
TITLED = re.compile(r'\btitled ((?:(?:, |,? or )?"\w+:?")+)')
FAILS_WITH = re.compile(r"\s*(?:`(?P<command>[^`]+)`|an? command) fails with `(?P<text>[^`]+)`\.?\s*", re.IGNORECASE)
"""An error trigger's words. Hooks read them too, and cannot wait for the miner to load."""


def condition(when: When, *others: When) -> str:
    """Such as: a change titled "fix" or "feat" touches `src/**/*.js`. The others differ only in their paths."""
    paths = listed([f"`{one.path}`" for one in (when, *others)], "or")
    excepting = ", except " + listed([f"`{shape}`" for shape in when.excepting]) if when.excepting else ""
    return f"a change{titled(when.titled)} {'adds' if when.adds else 'touches'} {paths}{excepting}."


def titled(types: Sequence[str]) -> str:
    return " titled " + listed([f'"{word}"' for word in types], "or") if types else ""


def types_in(words: str) -> tuple[str, ...]:
    return tuple(re.findall(r'\w+(?=:?")', found[1])) if (found := TITLED.search(words)) else ()


def read_conditions(text: str) -> list[When]:
    """One for each path that it names. A task that "touches" a file is known by its meaning, and is none."""
    shapes: dict[bool, list[str]] = {False: [], True: []}
    words, done, text = "", 0, QUOTED_WORD.sub(_plainly_quoted, text)
    for span in spans(text):
        words, done = f"{words}{text[done : span.start].lower()}…", span.end
        if shape := as_shape(span.code):
            shapes[bool(EXCEPTS.search(words))].append(shape)
    words += text[done:].lower()
    types, words = types_in(words), TITLED.sub("", words)
    adds = bool(ADDS.search(words)) and not ALSO_CHANGES.search(words)
    if words.strip().startswith("a task ") or not (adds or CHANGES.search(words)):
        return []
    return [When(shape, adds, types, tuple(shapes[True])) for shape in shapes[False]]


def as_shape(code: str) -> str | None:
    """The paths that a code span stands for, or None if it is no path. `docs/` is all in it, and `*.po` is anywhere."""
    if len(code) > MAX_SHAPE or not SHAPE.fullmatch(code) or "://" in code or code.startswith(("-", "~", "$")):
        return None
    shape = f"{ANY_DEPTH}/{code}" if re.fullmatch(r"\*\.[^/]+", code) else code.removeprefix("./").removeprefix("/")
    return shape + ANY_DEPTH * shape.endswith("/") or None


def _plainly_quoted(found: re.Match[str]) -> str:
    """A title's type may be in any quotes, or in backticks."""
    return found[0] if found[2] and as_shape(found[2]) else f'"{found[1] or found[2]}"'
