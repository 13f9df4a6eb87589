"""Fills an entry's placeholders. A value stays text: in a command it is one quoted word, and in Markdown no markup."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

from wellworn.entries.parse import Role, roles
from wellworn.errors import InputError
from wellworn.model.claim import NAMED_PLACEHOLDER
from wellworn.text.markdown import code, fenced, plain
from wellworn.text.spans import Span, rewritten
from wellworn.text.spellings import RESPELT, as_type_name

Use = Role | Literal["prose"]

IN_PROSE = re.compile(r"\\<([A-Za-z](?:\\?[\w-]){0,39})\\>")
FENCE = re.compile(r"(?P<indent> *)(?P<fence>`{3,}(?!.*`)|~{3,})\s*(?P<language>\S*)")
SHELL_LANGUAGES = ("", "sh", "bash", "zsh", "shell", "console")
# These read a word as shell code once more, so no quoting at this level is enough.
READ_TWICE = re.compile(
    r"\$[('\[]|\$\{[^}]*<|`|<<|\b(?:eval|ssh|watch)\b|\b(?:\w*sh|su|python[\d.]*|node|perl|ruby) +-\w*[ce]\b"
)
CLOSED = re.compile(r"""^(?>(?<!\S)#[^\n]*|[^\\'"]|\\.|'[^']*'|"(?>[^\\"]|\\.)*+")*+""", re.DOTALL)
MAX_VALUE = 500


class Filled(NamedTuple):
    text: str
    unfilled: tuple[str, ...]


def fill(text: str, values: Mapping[str, str]) -> Filled:
    """With no value of its own, `<Name>` or `<camelName>` is that of `name` respelt: `MyFormat`, `myFormat`."""
    given = {name.strip().strip("<>"): _checked(name, value) for name, value in values.items()}
    seen: dict[str, bool] = {}

    def value_of(name: str) -> str | None:
        value = given.get(name)
        source, spell = _spelling_of(name)
        if value is None and source in given:
            value = spell(given[source])
        seen[name] = value is not None
        return value

    filled = "\n".join(_filled_lines(text.split("\n"), value_of))
    if unknown := [name for name in given if name not in {*seen, *(_spelling_of(one)[0] for one in seen)}]:
        has = f"It has {', '.join(f'<{name}>' for name in seen)}." if seen else "It has none."
        raise InputError(f"The procedure has no placeholder <{unknown[0][:40]}>. {has}")
    return Filled(filled, tuple(name for name, has_value in seen.items() if not has_value))


def _spelling_of(name: str) -> tuple[str, Callable[[str], str]]:
    """The placeholder whose value it takes, and how it spells that."""
    return RESPELT.get(name) or (name.lower(), str.upper if name.isupper() and len(name) > 1 else as_type_name)


def _checked(name: str, value: str) -> str:
    if not value.strip() or len(value) > MAX_VALUE or not value.isprintable():
        raise InputError(f"The value of <{name[:40]}> must be one line of 1 to {MAX_VALUE} visible characters.")
    return value.strip()


def _filled_lines(lines: list[str], value_of: Callable[[str], str | None]) -> Iterator[str]:
    remaining = zip(lines, roles(lines), strict=True)
    for line, role_of in remaining:
        if opening := FENCE.match(line):
            block = []
            for inner, _ in remaining:
                if inner.strip().startswith(opening["fence"]):
                    break
                block.append(inner.removeprefix(opening["indent"]))
            use: Use = "command" if opening["language"].lower() in SHELL_LANGUAGES else "line"
            whole = fenced(_filled("\n".join(block), use, value_of), opening["language"])
            yield from (opening["indent"] + part for part in whole.split("\n"))
        else:
            yield _filled_line(line, role_of, value_of)


def _filled_line(line: str, role_of: Mapping[Span, Role], value_of: Callable[[str], str | None]) -> str:
    def in_code(span: Span) -> str:
        filled = _filled(span.code, role_of[span], value_of)
        return span.written if filled == span.code else code(filled)

    return rewritten(line, lambda prose: _filled(prose, "prose", value_of), in_code)


def _filled(text: str, use: Use, value_of: Callable[[str], str | None]) -> str:
    def replacement(found: re.Match[str]) -> str:
        name = found[1].replace("\\", "")
        if (value := value_of(name)) is None:
            return found[0]
        if use not in ("path", "line", "prose"):  # Needless quotes do less harm than missing ones.
            return _quoted(name, value, text, found.start())
        if use == "path" and (re.search(r"[/\\]", value) or value.strip() in (".", "..")):
            raise InputError(f"<{name}> is one part of a path, so its value cannot hold a slash, or be '..'.")
        return plain(value) if use == "prose" else value

    return (IN_PROSE if use == "prose" else NAMED_PLACEHOLDER).sub(replacement, text)


def _quoted(name: str, value: str, command: str, position: int) -> str:
    if value.startswith("-") and not command[:position].rstrip("'\"")[-1:].strip():
        raise InputError(f"The value of <{name}> starts with '-', so the command would read it as an option.")
    if (word := shlex.quote(value)) == value:
        return value
    if READ_TWICE.search(command) or command[:position].endswith(("\\", "$")):
        raise InputError(f"<{name}> is in a command that is read twice, so use only letters, digits and @%+=:,./_-")
    quote = _open_quote(command[:position])
    return f"{quote}{word}{quote}"


def _open_quote(start: str) -> str:
    """The quote that the shell is inside after this start of a command, if any."""
    return CLOSED.sub("", start, count=1)[:1]
