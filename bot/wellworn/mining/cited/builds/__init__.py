"""The kinds of build file. Each module reads one into tasks."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from wellworn.mining.cited.builds import (
    composer,
    django,
    go_generate,
    gradle,
    just,
    kotlin_abi,
    make,
    mise,
    nox,
    package_json,
    pre_commit,
    pyproject,
    rake,
    scripts,
    taskfile,
    tox,
)
from wellworn.mining.cited.files import FOREIGN, MAX_BYTES, Files
from wellworn.mining.cited.task import Reader, Task

# Of two tasks that do the same and no more, the one whose kind is first here is cited.
READERS = (
    make.READER,
    just.READER,
    taskfile.READER,
    mise.READER,
    package_json.READER,
    composer.READER,
    pyproject.READER,
    tox.READER,
    nox.READER,
    rake.READER,
    gradle.READER,
    kotlin_abi.READER,
    go_generate.READER,
    django.READER,
    pre_commit.READER,
    scripts.READER,
)
MAX_FILES_OF_A_KIND = 80
MAX_TASKS_IN_A_FILE = 500


def files_for(reader: Reader, files: Files) -> list[str]:
    """Those nearest to the top, if there are too many."""
    found = [path for path in files.named(reader.name) if re.search(reader.path, path) and not FOREIGN.search(path)]
    return sorted(found, key=lambda path: (path.count("/"), path))[:MAX_FILES_OF_A_KIND]


def read_tasks(files: Files, wanted: Iterable[tuple[Reader, str]]) -> list[Task]:
    wanted = list(wanted)
    files.load(path for _, path in wanted)
    return [task for reader, path in wanted for task in _within_limits(reader.tasks(path, files.text(path), files))]


def _within_limits(tasks: Iterable[Task]) -> Iterator[Task]:
    """Variables can make a short file stand for a great deal of text."""
    size = 0
    for task in islice(tasks, MAX_TASKS_IN_A_FILE):
        if (size := size + sum(map(len, (*task.shell, *task.needs)))) > MAX_BYTES:
            return
        yield task
