"""Taskfiles, of the tool `task`."""

import re
from collections.abc import Iterator
from typing import Any

from wellworn.mining.cited.builds.formats import from_yaml, listed, table, texts
from wellworn.mining.cited.files import MAX_LINE, Files, folder_of, join
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    document, home = from_yaml(text), folder_of(path)
    shared = {"ROOT_DIR": ".", "TASKFILE_DIR": ".", "CLI_ARGS": "", **table(document, "vars")}
    for name, value in table(document, "tasks").items():
        task = table(value)
        steps = task.get("cmds", task.get("cmd")) if task else value
        scopes = (table(task, "vars"), shared)
        folder = _filled(texts(task.get("dir")), scopes)
        needs_input = task.get("internal") == "true" or "requires" in task
        yield Task(
            "task",
            name,
            None if needs_input else f"task {name}",
            home,
            Citation(path=path, line=getattr(name, "line", 1)),
            _filled(texts(steps, "cmd"), scopes),
            works_in=join(home, folder[0]) if folder else None,
            outputs=_filled(texts(task.get("generates")), scopes),
            needs=texts([*listed(task.get("deps")), *filter(table, listed(steps))], "task"),
            is_detail=needs_input,
        )


def _filled(templates: tuple[str, ...], scopes: tuple[dict[str, Any], ...]) -> tuple[str, ...]:
    def value(found: re.Match[str]) -> str:
        known = texts([scope.get(found[1].strip(" .")) for scope in scopes])
        return known[0][:MAX_LINE] if known and "{{" not in known[0] else "$UNKNOWN"

    return tuple(PLACEHOLDER.sub(value, template, count=50) for template in templates)


READER = Reader(r"[Tt]askfile(?:\.dist)?\.ya?ml", tasks)
