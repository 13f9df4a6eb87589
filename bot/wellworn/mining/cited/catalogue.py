"""The answers for one commit: which files are generated, and the commands that could be cited for each."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TypeGuard

from wellworn.mining.cited.builds import READERS, ci, files_for, go_generate, read_tasks
from wellworn.mining.cited.calls import Calls, runner_of
from wellworn.mining.cited.choice import Chooser
from wellworn.mining.cited.evidence import Output
from wellworn.mining.cited.files import Files, as_text, whole_text
from wellworn.mining.cited.header import header_of
from wellworn.mining.cited.header_tasks import named_in, quoted_in
from wellworn.mining.cited.quoting import PLAIN_NAME, is_citable, is_publishable
from wellworn.mining.cited.task import Task, has_another_purpose
from wellworn.mining.cited.verdict import Judge, Verdict
from wellworn.mining.cited.writes.work import Follower, Work


class Catalogue:
    def __init__(self, files: Files) -> None:
        self._files, self._follower = files, Follower(files)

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
        near = {one for output in outputs for one in go_generate.neighbours(output.path, self._files)}
        near -= {task.at.path for task in self._tasks}
        directives = read_tasks(self._files, ((go_generate.READER, path) for path in sorted(near)))
        calls = Calls([*self._tasks, *directives])
        chooser = Chooser([*self._works, *self._follower.work_of(directives)], calls, self._files)
        found = {output.path: list(filter(_is_fit, self._named(output, calls, chooser)))[:1] for output in outputs}
        for output in outputs:
            found[output.path] = found[output.path] or list(filter(_is_fit, self._quoted(output)))
        return found

    def stood_in(self, quoted: Task, earlier: bytes) -> bool:
        """Whether an earlier version of the file that gives this command gave the same."""
        path = quoted.at.path
        if quoted.runner == "header":
            then = quoted_in(Output(path, header_of(path, earlier)), self._files)
        else:
            then = ci.tasks(path, whole_text(earlier), self._files)
        return any(task.command == quoted.command for task in then)

    def _named(self, output: Output, calls: Calls, chooser: Chooser) -> Iterator[Task | None]:
        yield from (task for task in named_in(output, calls) if not has_another_purpose(task.name))
        yield chooser.writer_of(output)

    def _quoted(self, output: Output) -> Iterator[Task | None]:
        yield from quoted_in(output, self._files)
        yield self._steps.writer_of(output)

    def _output(self, path: str, verdict: Verdict) -> Output:
        line = verdict.at.line if verdict.at and verdict.partly else None
        mark = as_text(self._files.content(path)).split("\n")[line - 1][:200] if line else ""
        return Output(path, self._judge.header(path), mark)

    @cached_property
    def _tasks(self) -> list[Task]:
        return read_tasks(self._files, ((one, path) for one in READERS for path in files_for(one, self._files)))

    @cached_property
    def _works(self) -> list[Work]:
        works = self._follower.work_of([task for task in self._tasks if not has_another_purpose(task.name)])
        return _without_checks(works)

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self._files, [write for work in self._works for write in work.writes])

    @cached_property
    def _steps(self) -> Chooser:
        steps = read_tasks(self._files, ((ci.READER, path) for path in files_for(ci.READER, self._files)))
        works = self._follower.work_of(list({step.command: step for step in reversed(steps)}.values()))
        return Chooser([work for work in works if work.runs and not runner_of(work.runs[0])], Calls([]), self._files)


def _without_checks(works: Sequence[Work]) -> list[Work]:
    """A task that generates and then fails on any difference is a check, whatever its name."""
    checks = {work.task for work in works for run in work.runs[:1] if {"--exit-code", "--porcelain"} & set(run.words)}
    return [work for work in works if work.task not in checks]


def _is_fit(task: Task | None) -> TypeGuard[Task]:
    if not task or not task.command or not (task.is_quoted or PLAIN_NAME.fullmatch(task.name)):
        return False
    return is_publishable(task.command) and is_citable(task.at.path)
