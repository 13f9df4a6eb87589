"""The shapes under which a changed file may be a convention's cause, or what it needs."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from wellworn.model.file_roles import DATA, FRAGMENT, PROSE, TEST

NAME, FOLDER = "<name>", "<folder>"
MAX_DEPTH = 6
FIRST_WORD = re.compile(r"[a-z]+[-_](?=[^.])")
TEST_ENDING = re.compile(r"(?:[._-](?:tests?|spec)|(?<=[a-z])(?:Tests?|Spec))\.\w+$")


@lru_cache(maxsize=50_000)
def shapes_of(path: str) -> tuple[str, ...]:
    """The path itself first. Each names a folder, since `*.py` would be true of nearly any change."""
    *folders, file = path.split("/")
    if not folders:
        return (path,)
    folder, above = "/".join(folders), ["/".join(folders[:depth]) for depth in range(1, len(folders) + 1)][:MAX_DEPTH]
    endings = list(dict.fromkeys(_endings(file)))
    shapes = [path, *(f"{folder}/*{ending}" for ending in endings)]
    shapes += (
        [f"{folder}/*"] if FRAGMENT.search(path) and not (PROSE.search(path) or DATA.search(path)) else []
    )  # Its ending may be its type.
    shapes += [f"{folder}/{start[0]}*{endings[0]}"] if endings and (start := FIRST_WORD.match(file)) else []
    for depth in range(1, min(len(folders), MAX_DEPTH)):
        shapes.append("/".join([*folders[:depth], "*", *folders[depth + 1 :], file]))
    shapes += [f"{'/'.join(folders[:-1])}/*/*{ending}" for ending in endings if len(folders) > 1]
    shapes += [f"{top}/**/*{ending}" for top in reversed(above) for ending in endings]
    return (*shapes, *(f"{top}/**" for top in reversed(above)))


@lru_cache(maxsize=10_000)
def siblings_of(path: str) -> list[str]:
    """The shapes of the sets that it may be one of."""
    folder, _, file = path.rpartition("/")
    flat = (shape for shape in shapes_of(path)[1:] if "**" not in shape)
    return [shape for shape in flat if shape.startswith(f"{folder}/*") or shape.endswith(f"/{file}")]


def _endings(file: str) -> Iterator[str]:
    """Such as `.yml` and `.lock.yml`, or `.go` and `_test.go`."""
    parts = file.lstrip(".").split(".")
    for count in range(1, min(len(parts), 3)):
        if all(part[:1].isalpha() for part in parts[-count:]):
            yield "." + ".".join(parts[-count:])
    if ending := TEST_ENDING.search(file):
        yield ending[0]


def is_plain(shape: str) -> bool:
    """Whether no name in it is fixed in part, like `test_*.py`."""
    return not re.search(r"[^/*]\*", shape)


def named(shape: str) -> str:
    """With names for what varies in it, so that a need can refer to them."""
    folder, _, file = shape.replace("/*/", f"/{FOLDER}/").rpartition("/")
    return f"{folder}/{file.replace('*', NAME)}" if folder and file != "**" else shape


def twins_of(path: str, values: Mapping[str, str]) -> Iterator[str]:
    """The shapes by which this path follows from a cause with these values."""
    *folders, file = path.split("/")
    in_folder = [FOLDER if folder == values.get(FOLDER) else folder for folder in folders]
    own = _with_name(file, values[NAME]) if NAME in values else None
    if own and folders:
        yield "/".join([*in_folder, own])
        yield from ("/".join([*folders[:depth], "**", own]) for depth in range(1, min(len(folders), MAX_DEPTH) + 1))
    if FOLDER in values and (by_folder := _with_name(file, values[FOLDER])) and folders:
        yield "/".join([*in_folder, by_folder.replace(NAME, FOLDER)])
    if FOLDER in in_folder:
        yield "/".join([*in_folder, file])
        yield from filter(TEST.search, ("/".join([*in_folder, f"*{ending}"]) for ending in _endings(file)))


def _with_name(file: str, name: str) -> str | None:
    """Only where the name is whole words of the file's."""
    before, found, after = file.partition(name)
    starts_word = not before[-1:].isalnum() or name[0].isupper()
    return before + NAME + after if found and starts_word and not (after[:1].islower() or after[:1].isdigit()) else None
