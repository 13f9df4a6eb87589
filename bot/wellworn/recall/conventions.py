"""A convention fits a query by a path alone. What a task means says nothing of which files it will touch."""

import re

from wellworn.mining.obligation import causes
from wellworn.model.duty import Change
from wellworn.model.pattern import Pattern
from wellworn.recall.cues import MAX_PATH
from wellworn.recall.query import MAX_TEXT, Query
from wellworn.text.conditions import as_shape, read_conditions

WORD = re.compile(r"[^\s`\"',;]+")
AROUND_A_PATH = re.compile(r"^[(@]+|(?:#L|:)\d[\d:L-]*\W*$|(?<![.:!?)])[.:!?)]+$")
"""Punctuation, an agent's `@`, and a line's number."""


def paths_in(query: Query, root: str | None = None) -> list[str]:
    """Those given as files or named in the task, as seen from `root`, the top of the clone."""
    words = (word for word in WORD.findall(query.task[:MAX_TEXT]) if len(word) <= MAX_PATH)
    named = filter(as_shape, (AROUND_A_PATH.sub("", word).replace("\\", "/") for word in words))
    paths = (path.removeprefix(f"{root}/") if root else path for path in (*query.files, *named))
    return list(dict.fromkeys(path.replace("\\", "/").removeprefix("./")[:MAX_PATH] for path in paths))


def is_set_off(convention: Pattern, paths: list[str]) -> bool:
    """Any of them may yet be new, and the change may get any title. The entry tells the agent if that matters."""
    change = Change(dict.fromkeys(paths, "add"))
    return any(causes(when, change) for when in read_conditions(convention.when) or convention.trigger.whens)
