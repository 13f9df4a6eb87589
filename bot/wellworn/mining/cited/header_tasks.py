"""The commands in a header, as tasks: one of the repository's where the header names it, else a quotation."""

import re
from collections.abc import Iterator

from wellworn.cases.shell.programs import verifies
from wellworn.mining.cited.calls import Calls, runner_of
from wellworn.mining.cited.evidence import Output
from wellworn.mining.cited.files import Files, folder_of, is_within, join, upwards
from wellworn.mining.cited.task import Task, sounds_like_making
from wellworn.mining.cited.writes.runs import Run, runs_in
from wellworn.mining.cited.writes.shell import SCRIPT
from wellworn.model.claim import Citation

INTERPRETERS = {"py": "python", "js": "node", "mjs": "node", "cjs": "node", "rb": "ruby", "php": "php", "sh": "bash"}
PROJECT_FILES = {"cargo": ["Cargo.toml"], "go": ["go.mod"], "npx": ["package.json"], "bundle": ["Gemfile"]}
DEPENDS_ON_THE_FOLDER = re.compile(r"go generate|cargo (?:run|build)|.* \.")
TOOL_FOLDER = re.compile(r"(?i)(?:^|/)(?:scripts?|tools?|bin|hack|utils)/")
TAKES_ARGUMENTS = re.compile(r"""(?i:argv)\b|add_argument\(\s*["']\w|\.argument\(|\$\{?1""")


def named_in(output: Output, calls: Calls) -> Iterator[Task]:
    """A header does not say where to stand, so the build file nearest to the generated file is meant."""
    for _, command, _ in output.commands:
        for folder in upwards(folder_of(output.path)):
            tasks = [task for run in runs_in(command, folder) for task in calls.started_by(run) if task.runner != "go"]
            if len({task.home for task in tasks}) > 1:
                tasks = [task for task in tasks if is_within(output.path, task.home)]
            if tasks:
                # With an argument or a variable, it is another command than the task alone.
                if "=" not in command and " --" not in command.rpartition(tasks[-1].name)[2]:
                    yield from tasks
                break


def quoted_in(output: Output, files: Files) -> Iterator[Task]:
    for line, command, is_set_apart in output.commands:
        home = _home(command, output.path, files) if is_set_apart and not verifies(command) else None
        if home is not None and (typed := _startable(command, home, files)):
            yield Task("header", "", typed, home, Citation(path=output.path, line=line), is_quoted=True)


def _home(command: str, path: str, files: Files) -> str | None:
    """The highest folder from which it could run. None if it is no command, or is out of date."""
    for folder in reversed(list(upwards(folder_of(path)))):
        runs = list(runs_in(command, folder))
        if len(runs) == 1 and _can_run(runs[0], files):
            return folder
    return None


def _can_run(run: Run, files: Files) -> bool:
    program, *arguments = run.words
    values = [word.rpartition("=")[2].removesuffix("/...") for word in arguments]
    paths = [word for word in (program, *values) if SCRIPT.search(word) or word.startswith("./")]
    paths += [program] if "/" in program else []
    # A task that was not found is gone.
    if runner_of(run) not in (None, "gradle") and not paths:
        return False
    if DEPENDS_ON_THE_FOLDER.fullmatch(" ".join(run.words)) or not (arguments or paths or "-" in program):
        return False
    places = [join(run.folder, path) for path in (".", *paths, *PROJECT_FILES.get(program, ()))]
    return run.may_write and all(place in files or place in files.folders for place in places)


def _startable(command: str, home: str, files: Files) -> str | None:
    """A header may give only a script's path."""
    if " " in command or join(home, command) not in files:
        return command
    text = files.text(join(home, command))
    if not text or TAKES_ARGUMENTS.search(text) or not (TOOL_FOLDER.search(command) or sounds_like_making(command)):
        return None
    if interpreter := INTERPRETERS.get(command.rpartition(".")[2]):
        return f"{interpreter} {command}"
    return (command if "/" in command else f"./{command}") if text.startswith("#!") else None
