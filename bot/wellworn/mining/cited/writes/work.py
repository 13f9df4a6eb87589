"""All that a task does, following it one step into the scripts and configurations of the repository."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import splitext

from wellworn.mining.cited.files import Files, folder_of, join, name_of, upwards
from wellworn.mining.cited.task import Task, has_another_purpose, sounds_like_generating
from wellworn.mining.cited.writes import configuration, program, shell
from wellworn.mining.cited.writes.runs import Run, runs_in
from wellworn.mining.cited.writes.write import Extent, Write, located
from wellworn.model.claim import Citation

MAX_RUNS, MAX_OUTPUTS, MAX_FOLLOWED = 200, 50, 300
COMMON_NAME = re.compile(r"(?:main|index|__main__)\.\w+|.*\.go|[^.]*")
IMPORTED = re.compile(
    r"""(?m)^(?:import|from) \.?(\w{1,60})\b(?! from)|(?:from |import |require\()["']\./([\w-]{1,60})[."']"""
)
SHELL_SCRIPT = re.compile(r"#![^\n]{0,40}\b(?:ba|z|da)?sh\b")


@dataclass
class Work:
    """One command of a task with all that it starts, or else what the task declares."""

    task: Task
    runs: list[Run] = field(default_factory=list)
    scripts: list[str] = field(default_factory=list)
    configurations: list[str] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)

    @cached_property
    def lines(self) -> list[str]:
        return [" ".join(run.words) for run in self.runs if run.may_write]

    @cached_property
    def script_names(self) -> set[str]:
        """Each way in which a header could name a script that this runs, or that its shell script runs."""
        inner = [word.strip("*./") for run in self.runs[1:] if run.may_write for word in run.words[:3]]
        scripts = [*self.scripts, *filter(shell.SCRIPT.search, inner)]
        return {*scripts, *(name for name in map(name_of, scripts) if not COMMON_NAME.fullmatch(name))}


class Follower:
    """Reads each script once, however many tasks run it."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._followed: dict[tuple[str, str], tuple[list[Run], list[Write]]] = {}

    def work_of(self, tasks: Sequence[Task]) -> list[Work]:
        works = [work for task in tasks for work in self._own(task)]
        wanted = dict.fromkeys(path for work in works for path in (*work.scripts, *work.configurations))
        self._files.load(read := list(wanted)[:MAX_FOLLOWED])
        imported = {path: self._generators_imported_by(path) for path in read}
        self._files.load([one for own in imported.values() for one in own][:MAX_FOLLOWED])
        for work in works:
            work.scripts += [one for path in work.scripts for one in imported.get(path, ())]
            for path in (*work.scripts, *work.configurations):
                runs, writes = self._follow(path, work.runs[0].folder, is_script=path in work.scripts)
                work.runs += runs
                work.writes += writes
        return works

    def _generators_imported_by(self, script: str) -> list[str]:
        """A script may only call the generators that lie beside it."""
        ending = splitext(script)[1]
        names = dict.fromkeys(a or b for a, b in IMPORTED.findall(self._files.text(script)))
        paths = (join(folder_of(script), name + ending) for name in names if sounds_like_generating(name))
        return [path for path in paths if path in self._files and path != script][:MAX_OUTPUTS]

    def _own(self, task: Task) -> Iterator[Work]:
        files = self._files
        runs = [run for script in task.shell[:MAX_RUNS] for run in runs_in(script, task.folder)][:MAX_RUNS]
        writes = [
            write._replace(extent=Extent.FILE) if any(shell.edits_or_runs(run, write.place) for run in runs) else write
            for output in task.outputs[:MAX_OUTPUTS]
            for write in located(output, [task.folder], files, Extent.WHOLE, task.at)
        ]
        if task.code:
            _, in_file = self._follow(task.at.path, task.folder, is_script=True)
            writes += [write for write in in_file if write.at.line in task.code]
        yield Work(task, writes=writes)
        for run in runs:
            work = Work(task, [run], writes=list(shell.writes_of(run, [run.folder], files, task.at)))
            if run.may_write:
                scripts = shell.scripts_of(run, [run.folder], files)
                work.scripts = [path for path in scripts if not has_another_purpose(name_of(path))]
                work.configurations = shell.configurations_of(run, files)
            yield work

    def _follow(self, path: str, folder: str, *, is_script: bool) -> tuple[list[Run], list[Write]]:
        if (path, folder) not in self._followed and len(self._followed) < MAX_FOLLOWED:
            if not is_script:
                self._followed[path, folder] = [], list(configuration.writes_of(path, folder, self._files))
            elif path.endswith("sh") or SHELL_SCRIPT.match(self._files.text(path)):
                self._followed[path, folder] = self._shell_script(path, folder)
            else:
                self._followed[path, folder] = [], program.writes_of(path, folder, self._files)
        return self._followed.get((path, folder), ([], []))

    def _shell_script(self, path: str, folder: str) -> tuple[list[Run], list[Write]]:
        text, writes = self._files.text(path), []
        runs = list(runs_in(text, folder))[:MAX_RUNS]
        for run in runs:
            bases = [run.folder, *upwards(folder_of(path))] if run.folder == folder else [run.folder]
            for write in shell.writes_of(run, bases, self._files, Citation(path=path, line=1)):
                line = text.count("\n", 0, max(text.find(name_of(write.place)), 0)) + 1
                writes.append(write._replace(at=write.at.but(line=line)))
        return runs, writes
