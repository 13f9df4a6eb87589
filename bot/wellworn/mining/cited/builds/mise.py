"""mise's tasks: in its configuration, in the files that it includes, and scripts in its task folders."""

import re
from collections.abc import Iterator
from posixpath import splitext
from typing import Any

from wellworn.mining.cited.builds.formats import from_toml, key_lines, table, texts
from wellworn.mining.cited.files import Files, folder_of, is_within, join
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

CONFIGURATION = re.compile(r"(?:^|/)(?:\.config/)?\.?mise(?:/config)?\.toml$")
TASK_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
MAX_INCLUDES, MAX_INCLUDED_FILES = 10, 100


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    document, home = from_toml(text), CONFIGURATION.sub("", path)
    yield from _declared(table(document, "tasks"), path, key_lines(text, "[tasks"), home)
    for name in (texts(table(document, "task_config").get("includes")) or TASK_FOLDERS)[:MAX_INCLUDES]:
        included = join(home, name)
        if included in files:
            text = files.text(included)
            yield from _declared(from_toml(text), included, key_lines(text), home)
        elif included and included in files.folders:
            for script in [one for one in files.paths if is_within(folder_of(one), included)][:MAX_INCLUDED_FILES]:
                name = splitext(script[len(included) + 1 :])[0].replace("/", ":").removesuffix(":_default")
                shell = (f"./{script.removeprefix(home).lstrip('/')}",)
                yield Task("mise", name, f"mise run {name}", home, Citation(path=script, line=1), shell)


def _declared(declared: dict[str, Any], path: str, lines: dict[str, int], home: str) -> Iterator[Task]:
    for name, value in declared.items():
        task = table(value)
        folder = texts(task.get("dir"))
        yield Task(
            "mise",
            name,
            f"mise run {name}",
            home,
            Citation(path=path, line=lines.get(name, 1)),
            tuple(map(_filled, texts(task.get("run") if task else value))),
            works_in=join(home, _filled(folder[0])) if folder else None,
            outputs=texts(task.get("outputs")),
            needs=texts(task.get("depends"), "task"),
            is_detail=task.get("hide") is True,
        )


def _filled(template: str) -> str:
    return re.sub(r"\{\{([^{}]*)\}\}", lambda found: "." if "root" in found[1] else "$UNKNOWN", template)


READER = Reader(r"(?:\.?mise|config)\.toml", tasks, CONFIGURATION.pattern)
