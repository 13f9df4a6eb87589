"""A shape is a path that stands for many. `<name>` and `*` are any text without `/`, and `**` is any depth."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

PLACEHOLDER = re.compile(r"<[^<>/]+>")
WILDCARD = re.compile(r"<[^<>/]+>|\*+")
ANY_DEPTH = "**"


def is_open(shape: str) -> bool:
    return WILDCARD.search(shape) is not None


def fixed_folder(shape: str) -> str:
    """The deepest folder that is the same for every path that the shape stands for."""
    return WILDCARD.split(shape)[0].rpartition("/")[0]


@lru_cache(maxsize=4096)
def matcher(shape: str) -> re.Pattern[str]:
    """Has a group for each placeholder. Only the last wildcard of each kind backtracks, so no shape makes it slow."""
    runs: list[list[str]] = [[]]
    for part in shape.split("/"):
        if part == ANY_DEPTH:
            runs.append([])
        else:
            runs[-1].append(_part(part))
    if len(runs) == 1:
        return re.compile("/".join(runs[0]))
    first, *middle, last = runs
    between = (f"(?>(?:[^/]+/)*?{'/'.join(run)}/)" for run in middle if run)
    return re.compile("".join([*(f"{part}/" for part in first), *between, "(?:[^/]+/)*", "/".join(last) or "[^/]+"]))


def fitting(shape: str, paths: Iterable[str]) -> list[str]:
    """Most shapes are made for one change and have one wildcard. Compiling those costs more than all else."""
    start, *between, end = WILDCARD.split(shape)
    near = [path for path in paths if path.startswith(start) and path.endswith(end.removeprefix("/"))]
    if near and not between and shape == f"{start}*{end}":
        return [
            path
            for path in near
            if len(path) >= len(shape) - 1 and "/" not in path[len(start) : len(path) - len(end)] and path.endswith(end)
        ]
    if near and not between and shape == f"{start}{ANY_DEPTH}{end}" and start.endswith("/") and end.startswith("/"):
        return [path for path in near if path[len(start) - 1 :].endswith(end)]
    return list(filter(matcher(shape).fullmatch, near)) if near else []


def values_in(shape: str, path: str) -> dict[str, str] | None:
    """What each placeholder stands for. None if the path has another shape, or spells one name in two ways."""
    if not (found := matcher(shape).fullmatch(path)):
        return None
    values: dict[str, str] = {}
    for name, value in zip(PLACEHOLDER.findall(shape), found.groups(), strict=True):
        if _letters(values.setdefault(name, value)) != _letters(value):
            return None
    return values


def filled(shape: str, values: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda name: values.get(name[0], name[0]), shape)


def unnamed(shape: str) -> str:
    return PLACEHOLDER.sub("*", shape)


def covers(wide: str, narrow: str) -> bool:
    """Whether every path of the second shape has the first."""
    shallow, deep = (unnamed(narrow).replace(f"{ANY_DEPTH}/", folders) for folders in ("", "*/*/*/"))
    return all(matcher(wide).fullmatch(path.replace(ANY_DEPTH, "*/*")) for path in (shallow, deep))


def _part(part: str) -> str:
    texts, pieces = [re.escape(text) for text in WILDCARD.split(part)], []
    for number, wildcard in enumerate(WILDCARD.findall(part), 1):
        is_last = number == len(texts) - 1
        piece = ("[^/]*{}" if wildcard[0] == "*" else "([^/]+{})").format("" if is_last else "?") + texts[number]
        pieces.append(f"(?>{piece}(?![^/]))" if is_last else f"(?>{piece})")
    return texts[0] + "".join(pieces)


def _letters(name: str) -> str:
    return re.sub(r"[-_]", "", name).lower()
