"""The commands in a header, as tasks: one of the repository's where the header names it, else a quotation."""

import re
from collections.abc import Iterator

from wellworn.cases.shell.programs import verifies
from wellworn.mining.cited.calls import Calls, runner_of
from wellworn.mining.cited.evidence import Output
from wellworn.mining.cited.files import Files, folder_of, join, upwards
from wellworn.mining.cited.task import Task
from wellworn.mining.cited.writes.runs import Run, runs_in
from wellworn.mining.cited.writes.shell import SCRIPT, scripts_of
from wellworn.model.claim import Citation

INTERPRETERS = {"py": "python", "js": "node", "mjs": "node", "cjs": "node", "rb": "ruby", "php": "php", "sh": "bash"}
TAKES_ARGUMENTS = re.compile(r"""(?i:argv)\b|add_argument\(\s*["']\w|\.argument\(|\$\{?1""")


def named_in(output: Output, calls: Calls) -> Iterator[Task]:
    """A header does not say where to stand, so the build file nearest to the generated file is meant."""
    for _, command in output.commands:
        for folder in upwards(folder_of(output.path)):
            if tasks := [task for run in runs_in(command, folder) for task in calls.started_by(run)]:
                yield from (task for task in tasks if task.runner != "go")
                break


def quoted_in(output: Output, files: Files) -> Iterator[Task]:
    for line, command in output.commands:
        if (home := _home(command, output.path, files)) is not None and (typed := _startable(command, home, files)):
            yield Task("header", "", typed, home, Citation(path=output.path, line=line), is_quoted=True)


def _home(command: str, path: str, files: Files) -> str | None:
    """Where all the files that it names are found. None if it is no command, or is out of date."""
    for folder in reversed(list(upwards(folder_of(path)))):
        runs = list(runs_in(command, folder))
        if len(runs) == 1 and _can_run(runs[0], files) and not verifies(command):
            return folder
    return None


def _can_run(run: Run, files: Files) -> bool:
    program, *arguments = run.words
    # A task that could not be found is gone, and `go generate` alone depends on where one stands.
    if runner_of(run) not in (None, "gradle", "django") or run.words == ("go", "generate"):
        return False
    if "/" in program or SCRIPT.search(program):
        return join(run.folder, program) in files
    paths = [word.removesuffix("/...") for word in arguments if SCRIPT.search(word) or word.startswith("./")]
    exist = all(
        (place := join(run.folder, path)) in files or place in files.folders for path in paths if path[0] != "-"
    )
    return exist and run.folder in files.folders and run.may_write and (bool(arguments) or "-" in program)


def _startable(command: str, home: str, files: Files) -> str | None:
    """A header may give only a script's path."""
    if " " in command or join(home, command) not in files:
        return command
    text = files.text(join(home, command))
    if not text or TAKES_ARGUMENTS.search(text) or not scripts_of(Run((command,), home), [home], files):
        return None
    interpreter = INTERPRETERS.get(command.rpartition(".")[2])
    if interpreter:
        return f"{interpreter} {command}"
    return command if text.startswith("#!") else None
