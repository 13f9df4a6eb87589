"""The task that Kotlin's Gradle plugins add to record a library's public API. No build script declares it."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.files import Files, folder_of, is_within
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

APPLIED = re.compile(r"^[^/\n]{0,200}?(?:(binary.compatibility.validator)|\babiValidation ?[({])", re.MULTILINE)
# Kotlin 2.4 dropped the switch. Every version that has it knows the task by its first name.
SWITCHED_ON = re.compile(r"\benabled(?: ?=|\.set\()")
DUMP = re.compile(r"(?:^|/)api/(?:[\w-]+/)?[\w.-]+\.api$")


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    if not (applied := APPLIED.search(text)) or not (wrapper := files.nearest(folder_of(path), "gradlew")):
        return
    is_older = SWITCHED_ON.search(text, applied.end(), applied.end() + 200)
    name, home = "apiDump" if applied[1] else "updateLegacyAbi" if is_older else "updateKotlinAbi", folder_of(wrapper)
    dumps = (one for one in files.named(r".*\.api") if is_within(one, home) and DUMP.search(one))
    at = Citation(path=path, line=text.count("\n", 0, applied.start()) + 1)
    outputs = tuple(one.removeprefix(f"{home}/") for one in dumps)
    yield Task("gradle", name, f"./gradlew {name}", home, at, outputs=outputs)


READER = Reader(r"[\w.-]+\.gradle(?:\.kts)?", tasks)
