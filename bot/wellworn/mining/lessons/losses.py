"""What a command needs that the repository once had, and has lost. When in doubt, nothing is lost."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from wellworn.cases.shell.programs import INTERPRETER
from wellworn.mining.cited.calls import runner_of
from wellworn.mining.cited.files import Files, join, name_of, upwards
from wellworn.mining.cited.task import Task
from wellworn.mining.cited.writes.runs import Run, runs_in

TAKES_OTHERS = re.compile(r"^(?:-?include|import|mod)\b|^[^\s:=]*%[^\s:=]*:", re.MULTILINE)
"""Such a build file has tasks that it does not name."""


class Commit(NamedTuple):
    files: Files
    """With links and submodules."""
    started_by: Callable[[Run], list[Task]]


def losses(command: str, then: Callable[[], Commit], now: Commit) -> Iterator[str]:
    """The earlier commit is read only for what is missing now, which is seldom anything."""
    for run in runs_in(command, ""):
        yield from (path for path in _paths(run) if not _has(now.files, path) and _has(then().files, path))
        if (name := _task_name(run)) and not now.started_by(run):
            homes = [now.files.text(task.at.path) for task in then().started_by(run) if task.name == name]
            if homes and not any(name in re.findall(r"[\w:-]*\w", text) or TAKES_OTHERS.search(text) for text in homes):
                yield f"the task {name}"


def _paths(run: Run) -> list[str]:
    """Its folder and its script. Any other file that it names may be one that it makes."""
    is_interpreted = bool(INTERPRETER.fullmatch(name_of(run.words[0])))
    scripts = [word for word in run.words[: 1 + is_interpreted] if "/" in word or "." in word]
    return list(filter(None, (run.folder, *(join(run.folder, word) for word in scripts))))


def _has(files: Files, path: str) -> bool:
    """What lies behind a link or in a submodule is not seen."""
    return path in files.folders or any(place in files for place in upwards(path))


def _task_name(run: Run) -> str | None:
    """A package manager's first word may be its own command, as in `npm install`."""
    words = [word for word in run.words[1:] if not word.startswith("-")]
    if not (words and (runner := runner_of(run))):
        return None
    if "run" in words[:-1]:
        return words[words.index("run") + 1]
    return words[0] if runner != "npm" or ":" in words[0] else None
