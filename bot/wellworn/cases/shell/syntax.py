"""Reading a shell line into pipelines of words. Nothing is expanded or run.

`shlex` drops the quoting that tells `'$X'` from `"$X"`, and knows neither substitutions nor here-documents.
"""

import re
import shlex
from dataclasses import dataclass, field

LONGEST_SCRIPT = 20_000
HERE_DOCUMENT = re.compile(r"""(?<!<)<<-? ?\\?["']?([A-Za-z_]\w*)""")
TOKEN = re.compile(
    r"""(?P<space>[ \t\r]+|\\\r?\n|\#[^\n]*)
    |(?P<redirect>(?:\d|&)?(?:>>|>&|>\||>|<<<|<<-?|<&|<)(?!\())
    |(?P<operator>&&|\|\||\|&?|[;&\n()])""",
    re.VERBOSE,
)
WORD_PART = re.compile(r"""[^\s'"`\\$;&|<>()]+|'[^']*'|`[^`]*`|\\.|\$(?!\()""", re.DOTALL)
QUOTED_PART = re.compile(r"""[^"\\$]+|\\.|\$(?!\()""", re.DOTALL)
NESTED_PART = re.compile(r"""[^'"\\()]+|'[^']*'|\\.""", re.DOTALL)
LITERAL = re.compile(r"""(?>[^'"\\$`*?{~(]|'[^']*'|"(?>[^"\\$`]|\\.)*+"|\\.)*+""", re.DOTALL)
PLAIN = re.compile(r"[\w@%+=:,./^-]+")
SETTING = re.compile(r"(?:--?[\w-]+|[A-Za-z_]\w*)=")
DEEPEST = 20


class UnreadableError(ValueError):
    """Unbalanced quotes or brackets."""


@dataclass
class Stage:
    """One program of a pipeline."""

    words: list[str] = field(default_factory=list)
    redirects: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Pipeline:
    stages: list[Stage] = field(default_factory=lambda: [Stage()])
    then: str = ";"
    """The operator after it: `&&`, `||`, `&` or `;`."""


def parse(script: str) -> list[Pipeline]:
    """Empty if the script cannot be read. Words come in one spelling for each meaning."""
    script = _without_here_documents(script) if "<<" in script else script
    if len(script) > LONGEST_SCRIPT:
        return []
    try:
        return _pipelines(_tokens(script))
    except UnreadableError:
        return []


def value_of(word: str) -> str | None:
    """What the program receives, or None if that depends on an expansion."""
    if not LITERAL.fullmatch(word):
        return None
    try:
        return "".join(shlex.split(word)) if re.search(r"""['"\\]""", word) else word
    except ValueError:
        return None


def _pipelines(tokens: list[tuple[str, str]]) -> list[Pipeline]:
    pipelines, redirect = [Pipeline()], None
    for kind, text in tokens:
        stages = pipelines[-1].stages
        if kind == "redirect":
            redirect = text
        elif kind == "word" and redirect:
            stages[-1].redirects.append((redirect, _spelling(text)))
            redirect = None
        elif kind == "word":
            stages[-1].words.append(_spelling(text))
        elif text in ("|", "|&"):
            stages.append(Stage())
        elif text not in "()" and stages[-1].words:
            pipelines[-1].then = ";" if text == "\n" else text
            pipelines.append(Pipeline())
    return [pipeline for pipeline in pipelines if all(stage.words for stage in pipeline.stages)]


def _tokens(script: str) -> list[tuple[str, str]]:
    tokens, at = [], 0
    while at < len(script):
        if token := TOKEN.match(script, at):
            kind, end = token.lastgroup or "", token.end()
        else:
            kind, end = "word", _end_of_word(script, at)
        if end == at:
            raise UnreadableError
        if kind != "space":
            tokens.append((kind, script[at:end]))
        at = end
    return tokens


def _end_of_word(script: str, at: int) -> int:
    while True:
        if part := WORD_PART.match(script, at):
            at = part.end()
        elif script.startswith('"', at):
            at = _end_of_nested(script, at + 1, '"', 0)
        elif script.startswith(("$(", "<(", ">("), at):
            at = _end_of_nested(script, at + 2, ")", 0)
        else:
            return at


def _end_of_nested(script: str, at: int, closer: str, depth: int) -> int:
    while at < len(script) and depth < DEEPEST:
        if part := (QUOTED_PART if closer == '"' else NESTED_PART).match(script, at):
            at = part.end()
        elif script[at] == closer:
            return at + 1
        elif script[at] in '$("':
            at = _end_of_nested(script, at + 1 + (script[at] == "$"), '"' if script[at] == '"' else ")", depth + 1)
        else:
            break
    raise UnreadableError


def _spelling(word: str) -> str:
    if PLAIN.fullmatch(word):
        return word
    if (setting := SETTING.match(word)) and (rest := word[setting.end() :]) and not SETTING.match(rest):
        return setting[0] + _spelling(rest)
    value = value_of(word)
    if value is None or ("[" in word and word[0] not in "'\""):
        return word
    return value if PLAIN.fullmatch(value) else shlex.quote(value)


def _without_here_documents(script: str) -> str:
    kept, end = [], None
    for line in script.split("\n"):
        if end is None:
            kept.append(line)
            end = opening[1] if (opening := HERE_DOCUMENT.search(line)) else None
        elif line.strip() == end:
            end = None
    return "\n".join(kept)
