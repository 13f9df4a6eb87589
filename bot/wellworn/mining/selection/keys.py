"""Under which keys of a JSON, TOML or YAML file a list of things is kept."""

import re
from collections.abc import Callable, Iterator
from posixpath import splitext

from wellworn.mining.cited.builds.formats import from_json, from_toml, from_yaml, table
from wellworn.mining.selection.within import MOST_PLACES
from wellworn.safety.loaders import unfit_for_a_skill

READERS = {".json": from_json, ".toml": from_toml, ".yml": from_yaml, ".yaml": from_yaml}
PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{2,30}")
MAX_DEPTH = 3


def keys_that_hold(path: str, text: str, holds_them: Callable[[str], bool]) -> tuple[str, ...]:
    """All of them or none, since one of two would pass for the whole edit."""
    read = READERS.get(splitext(path)[1])
    keys = tuple(dict.fromkeys(_innermost(read(text), holds_them, MAX_DEPTH))) if read else ()
    return keys if len(keys) <= MOST_PLACES and all(map(_is_fit, keys)) else ()


def _innermost(value: object, holds_them: Callable[[str], bool], depth: int) -> Iterator[str]:
    for key, inner in table(value).items() if depth else ():
        if isinstance(inner, dict | list) and holds_them(str(inner)):
            deeper = list(_innermost(inner, holds_them, depth - 1))
            yield from deeper if deeper and all(map(_is_fit, deeper)) else [key]


def _is_fit(key: str) -> bool:
    return bool(PLAIN_KEY.fullmatch(key)) and not unfit_for_a_skill(key)
