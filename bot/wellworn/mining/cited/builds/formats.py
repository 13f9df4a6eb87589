"""JSON, TOML and YAML as build files use them. What is broken or too deep reads as empty."""

import json
import re
import tomllib
from typing import Any

MAX_DEPTH = 30
MAX_DOTS = 200
KEY = re.compile(r"""[ \t]*(?:\[+(?:[\w.-]+\.)?)?(?:"([^"]+)"|'([^']+)'|([\w-]+))[ \t]*[]:=]""")


class Scalar(str):
    """YAML text that knows where it starts."""

    line: int


def from_json(text: str) -> dict[str, Any]:
    try:
        return table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def from_toml(text: str) -> dict[str, Any]:
    # tomllib takes quadratic time over a dotted key.
    if any(line.count(".") > MAX_DOTS for line in text.split("\n")):
        return {}
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def from_yaml(text: str) -> dict[str, Any]:
    """Unlike our own files, these may have aliases. Each reads as empty, so that none can multiply the work."""
    import yaml

    nested: list[list[Any]] = [[]]
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                nested.append([])
                if len(nested) > MAX_DEPTH:
                    return {}
            elif isinstance(event, yaml.SequenceEndEvent):
                items = nested.pop()
                nested[-1].append(items)
            elif isinstance(event, yaml.MappingEndEvent):
                items = nested.pop()
                pairs = zip(items[::2], items[1::2], strict=True)
                nested[-1].append({key: value for key, value in pairs if isinstance(key, str)})
            elif isinstance(event, yaml.NodeEvent):
                nested[-1].append(scalar := Scalar(getattr(event, "value", "")))
                scalar.line = getattr(event.start_mark, "line", 0) + 1 + (getattr(event, "style", "") in ("|", ">"))
    except (yaml.YAMLError, ValueError):
        return {}
    return table(next(iter(nested[0]), None))


def table(value: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = table(value).get(key)
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def texts(value: object, *keys: str) -> tuple[str, ...]:
    """From one item or a list, where an item is text, or a table that has it under one of the keys."""
    found = (one for item in listed(value) for one in (item, *map(table(item).get, keys)))
    return tuple(one for one in found if isinstance(one, str))


def key_lines(text: str, after: str = "") -> dict[str, int]:
    """The line of each key in JSON or TOML, from the first mention of `after`. A table's heading comes before a key."""
    found: dict[str, int] = {}
    first = text.count("\n", 0, max(text.find(after), 0))
    for number, line in enumerate(text.split("\n")[first:], first + 1):
        if key := KEY.match(line[:300]):
            name = key[1] or key[2] or key[3]
            found[name] = number if key[0].endswith("]") else found.get(name, number)
    return found
