"""The task runners that keep their tasks in pyproject.toml."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.builds.formats import from_toml, key_lines, table, texts
from wellworn.mining.cited.files import Files, folder_of
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

TABLES = {
    "poe ": ("poe", "tasks"),
    "pdm run ": ("pdm", "scripts"),
    "pixi run ": ("pixi", "tasks"),
    "rye run ": ("rye", "scripts"),
    "hatch run ": ("hatch", "envs", "default", "scripts"),
}
HAS_TASKS = re.compile(r"^\[tool\.(?:poe|pdm|pixi|rye|hatch\.envs)\b", re.MULTILINE)


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    if not (first := HAS_TASKS.search(text)):
        return
    tools, lines = table(from_toml(text), "tool"), key_lines(text, first[0])
    others = [name for name in table(tools, "hatch", "envs") if name != "default"]
    tables = TABLES | {f"hatch run {name}:": ("hatch", "envs", name, "scripts") for name in others}
    for prefix, keys in tables.items():
        for name, value in table(tools, *keys).items():
            at = Citation(path=path, line=lines.get(name, 1))
            yield Task(keys[0], name, prefix + name, folder_of(path), at, texts(value, "cmd", "shell"))


READER = Reader(r"pyproject\.toml", tasks)
