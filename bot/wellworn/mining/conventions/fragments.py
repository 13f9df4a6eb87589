"""How changelog fragments are named. The tool that gathers them refuses other names, and a release deletes them all."""

import re
from collections import defaultdict
from posixpath import basename, dirname, splitext

from wellworn.mining.conventions.rule import Rule
from wellworn.mining.ledger import Changes, Ledger, rows
from wellworn.mining.path_shapes import NAME
from wellworn.mining.thresholds import MIN_SHARE, MIN_WITNESSES, MOST_FRAGMENT_NAMES

NUMBER = re.compile(r"\d+")
TYPE_FIRST = re.compile(r"[a-z]+[-_]")


def fragment_shapes(rule: Rule, ledger: Ledger) -> dict[str, Changes]:
    """Such as `<number>.bugfix.rst`, commonest first, each with its changes. None if the names are free."""
    fragments, found = ledger.files_of(rule.need.path), defaultdict[str, Changes](int)
    for row in rows(rule.kept):
        for path, action in ledger.changes[row].files.items():
            if action == "add" and path in fragments and (shape := _shape_of(basename(path))):
                found[f"{dirname(path)}/{shape}"] |= 1 << row
    often = (shape for shape in sorted(found) if found[shape].bit_count() >= MIN_WITNESSES)
    usual = sorted(often, key=lambda shape: -found[shape].bit_count())[:MOST_FRAGMENT_NAMES]
    named = sum(any(found[shape] >> row & 1 for shape in usual) for row in rows(rule.kept))
    return {shape: found[shape] for shape in usual} if named >= MIN_SHARE * rule.kept.bit_count() else {}


def _shape_of(name: str) -> str | None:
    first, dot, types = name.partition(".")
    start = found[0] if (found := TYPE_FIRST.match(first)) else ""
    if NUMBER.fullmatch(first.removeprefix(start)):
        return f"{start}<number>{dot}{types}"
    if "." in types:
        return f"{NAME}.{types}"
    return f"{start}{NAME}{splitext(name)[1]}" if start else None
