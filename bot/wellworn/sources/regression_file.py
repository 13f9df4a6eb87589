"""Reads a regression file: tasks, and what recall must and must not say for each. YAML, JSON or JSON Lines."""

import json
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from wellworn.errors import InputError
from wellworn.sources.whole_file import read_whole
from wellworn.upkeep.regression import Expectation

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 6
KEYS = {"task": "task", "mustinclude": "must_include", "mustnotinclude": "must_not_include", "name": "", "id": ""}


class _Loader(yaml.BaseLoader):
    """A key given twice would silently drop a check."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(problem=f"`{name}` is given twice", problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


def _once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError  # Reading it as YAML then names the key and its line.
    return fields


def read_expectations(path: Path) -> list[Expectation]:
    return parse_expectations(read_whole(path, str(path), MAX_BYTES), str(path))


def parse_expectations(text: str, name: str) -> list[Expectation]:
    items = _load(text, name)
    if isinstance(items, dict):
        items = items.get("tasks", [items])
    if not isinstance(items, list) or not items:
        raise InputError(f"{name} holds no tasks. It needs a list, each item with `task` and `mustInclude`.")
    return [_expectation(item, f"{name}, task {number}") for number, item in enumerate(items, 1)]


def _load(text: str, name: str) -> object:
    """Every value is read as text, so that `1.10` and `no` stay as they were written."""
    rows = [line.strip() for line in text.split("\n") if line.strip()]
    is_json_lines = len(rows) > 1 and all(row.startswith("{") for row in rows)
    try:
        return json.loads(
            f"[{','.join(rows)}]" if is_json_lines else text,
            parse_int=str,
            parse_float=str,
            object_pairs_hook=_once_each,
        )
    except (ValueError, RecursionError):
        text = "\n".join(line and f"- {line}" for line in map(str.strip, text.split("\n"))) if is_json_lines else text
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                line = event.start_mark.line + 1 if event.start_mark else 1
                raise InputError(f"{name}, line {line}: deep nesting and aliases are not supported.")
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{name}, line {line}: {error.problem}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{name} is neither YAML nor JSON: {error}") from None


def _expectation(item: object, place: str) -> Expectation:
    if not isinstance(item, dict):
        raise InputError(f"{place}: expected `task`, with `mustInclude` or `mustNotInclude`.")
    fields = {}
    for key, value in item.items():
        field = KEYS.get(key.lower().replace("_", "").replace("-", ""))
        if field is None:
            raise InputError(f"{place}: unknown key `{key}`. The keys are task, mustInclude and mustNotInclude.")
        if field and field in fields:
            raise InputError(f"{place}: `{key}` is given twice.")
        fields[field] = value
    task = fields.get("task")
    if not isinstance(task, str) or not task.strip():
        raise InputError(f"{place}: `task` must be some text.")
    wanted, unwanted = (_texts(fields.get(field), place) for field in ("must_include", "must_not_include"))
    if not wanted and not unwanted:
        raise InputError(f"{place}: it has no `mustInclude` or `mustNotInclude`, so it could never fail.")
    return Expectation(task, wanted, unwanted)


def _texts(value: object, place: str) -> tuple[str, ...]:
    values = [] if value in (None, "") else value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) and text.strip() for text in values):
        raise InputError(f"{place}: `mustInclude` and `mustNotInclude` take a text or a list of texts, none empty.")
    return tuple(map(str, values))
