"""Checks that regenerate and then ask git whether named files changed. They show which task writes those files."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from wellworn.mining.cited.calls import Calls
from wellworn.mining.cited.files import Files
from wellworn.mining.cited.task import Task, sounds_like_generating
from wellworn.mining.cited.writes.runs import Run, runs_in
from wellworn.mining.cited.writes.work import Work
from wellworn.mining.cited.writes.write import Extent, located

MAX_LINES_APART = 12


def guarded(tasks: Sequence[Task], steps: Sequence[Task], calls: Calls, files: Files) -> Iterator[Work]:
    for task in tasks:
        if any("git " in script for script in task.shell):
            yield from _after(calls.needed_by(task), [task], calls, files)
    for _, in_file in groupby(steps, key=lambda step: step.at.path):
        recent: list[Task] = []
        for step in in_file:
            recent = [one for one in recent[-MAX_LINES_APART:] if 0 <= step.at.line - one.at.line <= MAX_LINES_APART]
            recent.append(step)
            if "git diff" in step.shell[0] or "git status" in step.shell[0]:
                yield from _after([], recent, calls, files)
                recent = []


def _after(started: list[Task], sequence: Sequence[Task], calls: Calls, files: Files) -> Iterator[Work]:
    for task in sequence:
        for run in (run for script in task.shell for run in runs_in(script, task.folder)):
            started = [*started, *calls.started_by(run)]
            generators = {one.command: one for one in started if one.typed and sounds_like_generating(one.name)}
            if _compares(run) and len(generators) == 1:
                targets = [word for word in run.words[2:] if not word.startswith("-")]
                writes = [one for word in targets for one in located(word, [run.folder], files, Extent.FILE, task.at)]
                yield Work(next(iter(generators.values())), writes=writes)


def _compares(run: Run) -> bool:
    return run.words[0] == "git" and not {"diff", "status"}.isdisjoint(run.words[1:3])
