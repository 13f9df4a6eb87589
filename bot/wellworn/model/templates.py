"""Path templates: a path with what varies from case to case left open, as in `providers/<>/<>_test.go`."""

import re
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

SLOT = "<>"
MAX_VARYING_FOLDERS = 6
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
    parts = _parts_of(file)
    choices: list[tuple[str, ...]] = [(name,) for name in (*varying, *parts)]
    choices += [*combinations(varying, 2), *((folder, part) for folder in varying for part in parts)]
    found = (_opened(path, names) for names in choices)
    return tuple({template.text: template for template in found if _says_where(template.text)}.values())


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


def _opened(path: str, names: tuple[str, ...]) -> Template:
    """Opens each place where one of the names is a whole folder, or whole words of the file's name."""
    *folders, file = path.split("/")
    values = [folder for folder in folders if folder in names]
    folders = [SLOT if folder in names else folder for folder in folders]
    for name in sorted(names, key=len, reverse=True):
        before, found, after = file.partition(name)
        starts_word = not before[-1:].isalnum() or name[0].isupper()
        if found and starts_word and not (after[:1].islower() or after[:1].isdigit()):
            values.append(name)
            file = before + SLOT + after
            break
    return Template("/".join([*folders, file]), tuple(values))


def _says_where(template: str) -> bool:
    """`<>.py` and `<>/<>.md` would be true of nearly any change."""
    without_extension = template.rpartition(".")[0] or template
    return SLOT in template and bool(re.search(r"\w", without_extension))
