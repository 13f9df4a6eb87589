"""Edits JSON that may have comments. No edit changes a byte outside the item that it adds, replaces or removes."""

import json
import re
from typing import Any, NamedTuple

from wellworn.text.outline import newline_of

Keys = tuple[str | int, ...]
STRING_OR_COMMENT = re.compile(r'"(?>[^"\\]|\\.)*+"?|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
BETWEEN = re.compile(r"[ \t\r\n,:]*")
SPACE = " \t\r\n"


class Item(NamedTuple):
    key: str | int
    start: int
    """Of its key, if it has one."""
    value: int
    end: int


def loads(text: str) -> Any:
    return json.loads(_blanked(text))


def appended(text: str, keys: Keys, value: Any, name: str | None = None) -> str:
    """With one more item at the end of that array, or under `name` in that object."""
    bare, newline = _blanked(text), newline_of(text)
    holder = _find(bare, keys)
    items, outer = _items(bare, holder), _indent_at(text, holder.start)
    label = "" if name is None else f"{json.dumps(name)}: "
    if items and "\n" not in text[holder.value : holder.end]:
        return f"{text[: items[-1].end]}, {label}{_written(value)}{text[items[-1].end :]}"
    indent = _indent_at(text, items[-1].start) if items else outer + _step(bare)
    end = len(text[: holder.end - 1].rstrip(SPACE))  # After any comment, which stays with its own line.
    added = f"{newline}{indent}{label}{_laid_out(value, text, indent)}"
    if items:
        return f"{text[: items[-1].end]},{text[items[-1].end : end]}{added}{text[end:]}"
    return text[:end] + added + ("" if "\n" in text[end : holder.end] else newline + outer) + text[end:]


def replaced(text: str, keys: Keys, value: Any) -> str:
    item = _find(_blanked(text), keys)
    is_one_line = "\n" not in text[item.value : item.end]
    written = _written(value) if is_one_line else _laid_out(value, text, _indent_at(text, item.start))
    return text[: item.value] + written + text[item.end :]


def removed(text: str, keys: Keys) -> str:
    """With its comma, and the space that came with it."""
    bare = _blanked(text)
    holder, item = _find(bare, keys[:-1]), _find(bare, keys)
    start, items = len(text[: item.start].rstrip(SPACE)), _items(bare, holder)
    after = text[item.end :]
    if text[start - 1] != bare[start - 1] and not re.match(r",?[ \t]*[\r\n]", after):
        start = item.start  # That line break ends a comment.
    if item != items[-1]:
        comma = bare.index(",", item.end)
        return text[:start] + text[item.end : comma] + text[comma + 1 :]
    if len(items) > 1:
        comma = bare.index(",", items[-2].end)
        return text[:comma] + text[comma + 1 : start] + after
    return text[:start] + (after.lstrip(SPACE) if start == holder.value + 1 else after)


def _blanked(text: str) -> str:
    """With spaces for its comments, so that every place stays."""
    return STRING_OR_COMMENT.sub(lambda one: one[0] if one[0][0] == '"' else re.sub(r"[^\r\n]", " ", one[0]), text)


def _find(bare: str, keys: Keys) -> Item:
    start = len(bare) - len(bare.lstrip(SPACE))
    item = Item("", start, start, len(bare.rstrip(SPACE)))
    for key in keys:
        item = {one.key: one for one in _items(bare, item)}[key]  # Of a repeated key, the last counts.
    return item


def _items(bare: str, holder: Item) -> list[Item]:
    def next_from(place: int) -> int:
        return gap.end() if (gap := BETWEEN.match(bare, place)) else place

    read, start = json.JSONDecoder().raw_decode, next_from(holder.value + 1)
    items: list[Item] = []
    while start < holder.end - 1:
        key, after_key = read(bare, start) if bare[holder.value] == "{" else (len(items), start)
        value = next_from(after_key)
        items.append(Item(key, start, value, read(bare, value)[1]))
        start = next_from(items[-1].end)
    return items


def _indent_at(text: str, place: int) -> str:
    line = text[text.rfind("\n", 0, place) + 1 : place]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _step(bare: str) -> str:
    return found[1] if (found := re.search(r'^([ \t]+)"', bare, re.MULTILINE)) else "  "


def _laid_out(value: Any, text: str, indent: str) -> str:
    return _written(value, _step(_blanked(text))).replace("\n", newline_of(text) + indent)


def _written(value: Any, step: str | None = None) -> str:
    """A lone surrogate, as in a path that is not UTF-8, goes in as its escape."""
    return json.dumps(value, indent=step, ensure_ascii=False).encode(errors="backslashreplace").decode()
