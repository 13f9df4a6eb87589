"""The `scripts` of a composer.json."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.builds.formats import from_json, key_lines, table, texts
from wellworn.mining.cited.files import Files, folder_of
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    lines = key_lines(text, '"scripts"')
    for name, script in table(from_json(text), "scripts").items():
        is_event = name.startswith(("pre-", "post-"))
        yield Task(
            "composer",
            name,
            None if is_event else f"composer {name}",
            folder_of(path),
            Citation(path=path, line=lines.get(name, 1)),
            tuple(re.sub(r"^@php\b", "php", step) for step in texts(script)),
            needs=tuple(step[1:] for step in texts(script) if step.startswith("@")),
        )


READER = Reader(r"composer\.json", tasks)
