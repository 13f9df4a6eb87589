"""The answers for one commit: which files are generated, and the commands that could be cited for each."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import TypeGuard

from wellworn.mining.cited.builds import READERS, ci, files_for, go_generate, read_tasks
from wellworn.mining.cited.calls import Calls, runner_of
from wellworn.mining.cited.choice import Chooser
from wellworn.mining.cited.evidence import Output
from wellworn.mining.cited.files import FOREIGN, Files, as_text, whole_text
from wellworn.mining.cited.guards import guarded
from wellworn.mining.cited.header import Header, header_of
from wellworn.mining.cited.header_tasks import named_in, quoted_in
from wellworn.mining.cited.quoting import PLAIN_COMMAND, PLAIN_NAME, commands_in, is_citable, is_publishable
from wellworn.mining.cited.task import Task, has_another_purpose, sounds_like_generating, starts_something
from wellworn.mining.cited.verdict import Judge, Verdict
from wellworn.mining.cited.writes.runs import Run
from wellworn.mining.cited.writes.work import MAX_FOLLOWED, Follower, Work
from wellworn.model.file_roles import LOCK_FILE


class Catalogue:
    def __init__(self, files: Files, search: Callable[[str, str], list[str]]) -> None:
        """`search` gives the files that hold a text, among those with a suffix."""
        self._files, self._search, self._follower = files, search, Follower(files)

    def generated(self, paths: Collection[str]) -> set[str]:
        self._judge.load(paths)
        return {path for path in paths if self._judge.wholly(path)}

    def verdicts(self, paths: Collection[str]) -> dict[str, Verdict]:
        """For those that are generated, wholly or in part."""
        self._judge.load(paths)
        return {path: verdict for path in paths if (verdict := self._judge.wholly(path) or self._judge.partly(path))}

    def candidates(self, verdicts: dict[str, Verdict]) -> dict[str, list[Task]]:
        """The best first. One that `is_quoted` still has to be held against history."""
        outputs = [self._output(path, verdict) for path, verdict in verdicts.items()]
        has_go = any(output.path.endswith(".go") for output in outputs)
        directives = self._directives if has_go else []
        calls = Calls([*self._tasks, *directives])
        chooser = Chooser([*self._works, *self._follower.work_of(directives)], calls, self._files)
        found = {output.path: list(filter(_is_fit, _named(output, calls, chooser)))[:1] for output in outputs}
        if unknown := [output for output in outputs if not found[output.path] and not _needs_no_command(output)]:
            guards = Chooser(list(guarded(self._tasks, self._steps, calls, self._files)), calls, self._files)
            for output in unknown:
                rest = (guards.writer_of(output), *quoted_in(output, self._files), self._in_ci.writer_of(output))
                found[output.path] = list(filter(_is_fit, rest))
        return found

    def wrapper_of(self, commands: Collection[str]) -> Task | None:
        """The narrowest task for generating that starts each of these itself."""
        calls, started = self._calls, defaultdict[Task, set[str | None]](set)
        for work in self._works:
            tasks = [*calls.needed_by(work.task), *(task for run in work.runs[:1] for task in calls.started_by(run))]
            started[work.task] |= {task.command for task in (work.task, *tasks)}
        wrappers = (task for task, own in started.items() if own.issuperset(commands) and not task.is_detail)
        fit = (task for task in wrappers if _is_fit(task) and sounds_like_generating(task.name))
        return min(fit, key=lambda task: len(started[task]), default=None)

    def started_by(self, run: Run) -> list[Task]:
        return self._calls.started_by(run)

    def stood_in(self, quoted: Task, earlier: bytes) -> bool:
        """Whether an earlier version of the file that gives this command gave the same."""
        path = quoted.at.path
        if quoted.runner == "header":
            then = quoted_in(Output(path, header_of(path, earlier)), self._files)
        else:
            then = ci.tasks(path, whole_text(earlier), self._files)
        return any(task.command == quoted.command for task in then)

    def _output(self, path: str, verdict: Verdict) -> Output:
        line = verdict.at.line if verdict.at and verdict.partly else None
        if not line:
            return Output(path, self._judge.header(path))
        lines = as_text(self._files.content(path)).split("\n")
        # The comment above a part may give its command.
        above = header_of(path, "\n".join(lines[max(line - 2, 0) : line]).encode())
        above = Header(tuple((number + max(line - 2, 0), text) for number, text in above.lines))
        return Output(path, above if commands_in(above) else self._judge.header(path), lines[line - 1][:200])

    @cached_property
    def _tasks(self) -> list[Task]:
        return read_tasks(self._files, ((one, path) for one in READERS for path in files_for(one, self._files)))

    @cached_property
    def _calls(self) -> Calls:
        return Calls(self._tasks)

    @cached_property
    def _works(self) -> list[Work]:
        works = self._follower.work_of([task for task in self._tasks if not has_another_purpose(task.name)])
        return _without_checks(works)

    @cached_property
    def _judge(self) -> Judge:
        return Judge(
            self._files,
            [write for work in self._works if not starts_something(work.task.name) for write in work.writes],
        )

    @cached_property
    def _directives(self) -> list[Task]:
        read = {task.at.path for task in self._tasks}
        found = [path for path in self._search(go_generate.DIRECTIVE, ".go") if not FOREIGN.search(path)]
        unread = [path for path in found if path not in read][:MAX_FOLLOWED]
        return read_tasks(self._files, ((go_generate.READER, path) for path in unread))

    @cached_property
    def _steps(self) -> list[Task]:
        return read_tasks(self._files, ((ci.READER, path) for path in files_for(ci.READER, self._files)))

    @cached_property
    def _in_ci(self) -> Chooser:
        # Only a line that could be published is worth following.
        steps = {step.command: step for step in reversed(self._steps) if PLAIN_COMMAND.fullmatch(step.command or "")}
        works = self._follower.work_of(list(steps.values()))
        return Chooser([work for work in works if work.runs and not runner_of(work.runs[0])], Calls([]), self._files)


def _named(output: Output, calls: Calls, chooser: Chooser) -> Iterator[Task | None]:
    yield from (task for task in named_in(output, calls) if not has_another_purpose(task.name))
    if not _needs_no_command(output):
        yield chooser.writer_of(output)


def _needs_no_command(output: Output) -> bool:
    """Whatever installs a dependency rewrites a lock file, so only its header can say which command is meant."""
    return bool(LOCK_FILE.search(output.path)) and not output.commands


def _without_checks(works: Sequence[Work]) -> list[Work]:
    """A task that generates and then fails on any difference is a check, whatever its name."""
    checks = {work.task for work in works for run in work.runs[:1] if {"--exit-code", "--porcelain"} & set(run.words)}
    return [work for work in works if work.task not in checks]


def _is_fit(task: Task | None) -> TypeGuard[Task]:
    if not task or not task.command or not (task.is_quoted or PLAIN_NAME.fullmatch(task.name)):
        return False
    return is_publishable(task.command) and is_citable(task.at.path)
