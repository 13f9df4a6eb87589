"""Path templates: a path with what varies from case to case left open, as in `providers/<>/<>_test.go`."""

import re
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

SLOT = "<>"
MAX_VARYING_FOLDERS = 6
LETTER = re.compile(r"\w")
WORD_BREAK = re.compile(r"[-_.]|(?<=[a-z0-9])(?=[A-Z])")


class Template(NamedTuple):
    text: str
    values: tuple[str, ...]
    """What stood in each slot."""


@lru_cache(maxsize=20_000)
def templates_of(path: str) -> tuple[Template, ...]:
    """The ways to leave up to two names in the path open, that still say where the file goes."""
    *folders, file = path.split("/")
    varying = list(dict.fromkeys(filter(None, folders[1:] if len(folders) > 1 else folders)))[-MAX_VARYING_FOLDERS:]
    parts, above = _parts_of(file), tuple(folders)
    choices: list[tuple[str, ...]] = [(name,) for name in (*varying, *parts)]
    choices += [*combinations(varying, 2), *((folder, part) for folder in varying for part in parts)]
    files = {name: opened for name in (*varying, *parts) if (opened := _opened_file(file, name))}
    found = {}
    for names in choices:
        text, values = _opened_folders(above, tuple(filter(above.__contains__, names)))
        name = max(filter(files.__contains__, names), key=len, default="")
        if _says_where(text := text + files.get(name, file)):
            found[text] = Template(text, (*values, name) if name else values)
    return tuple(found.values())


def specificity(template: str) -> tuple[int, int]:
    return len(template.replace(SLOT, "")), template.count(SLOT)


def _parts_of(file: str) -> list[str]:
    """The whole name, the name without its extensions, and that without words at either end, such as `test_`."""
    stem = file[0] + file[1:].partition(".")[0] if file else ""
    parts = [file, file.rpartition(".")[0], stem]
    breaks = list(WORD_BREAK.finditer(stem))
    parts += [stem[found.end() :] for found in breaks[:2] if not _ends_in_article(stem[: found.start()])] + [
        stem[: found.start()] for found in breaks[-2:]
    ]
    return [part for part in dict.fromkeys(parts) if part]


def _ends_in_article(words: str) -> bool:
    """In `fix_an_error.md` the sentence that is the name has begun."""
    return WORD_BREAK.split(words)[-1] in ("a", "an", "the")


@lru_cache(maxsize=4096)
def _opened_folders(folders: tuple[str, ...], names: tuple[str, ...]) -> Template:
    text = "".join(f"{SLOT if folder in names else folder}/" for folder in folders)
    return Template(text, tuple(folder for folder in folders if folder in names))


def _opened_file(file: str, name: str) -> str | None:
    """Only where the name is whole words of the file's."""
    before, found, after = file.partition(name)
    starts_word = not before[-1:].isalnum() or name[0].isupper()
    return before + SLOT + after if found and starts_word and not (after[:1].islower() or after[:1].isdigit()) else None


def _says_where(template: str) -> bool:
    """`<>.py` and `<>/<>.md` would be true of nearly any change."""
    return SLOT in template and bool(LETTER.search(template.rpartition(".")[0] or template))
