"""Of the tasks that could make a file, the one to name."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from wellworn.mining.cited.calls import Calls
from wellworn.mining.cited.evidence import Output, strength
from wellworn.mining.cited.files import Files, is_within
from wellworn.mining.cited.task import Task, sounds_like_making, words_of
from wellworn.mining.cited.writes.work import Work

MAX_WRAPPERS = 3


class Chooser:
    def __init__(self, works: Sequence[Work], calls: Calls, files: Files) -> None:
        self._works, self._files = [work for work in works if work.runs or work.writes], files
        self._starters: dict[Task, list[Task]] = defaultdict(list)
        self._sizes = Counter[Task]()
        for work in works:
            started = (
                [task for run in work.runs for task in calls.started_by(run)]
                if work.runs
                else calls.needed_by(work.task)
            )
            self._sizes[work.task] += max(len(started), bool(work.runs))
            for task in started:
                self._starters[task].append(work.task)

    def writer_of(self, output: Output) -> Task | None:
        usable = (work for work in self._works if work.task.typed or work.task.is_detail)
        scored = [(score, work) for work in usable if (score := strength(work, output, self._files))]
        if not scored:
            return None
        top = max((score, _nearness(work, output.path)) for score, work in scored)
        best = [work for score, work in scored if (score, _nearness(work, output.path)) == top]
        best = self._told_apart(best, output.path)
        return self.public(min((work.task for work in best), key=self._breadth)) if best else None

    def public(self, task: Task) -> Task | None:
        """The narrowest task that people use to start this one, which may be itself."""
        above = [task]
        for _ in range(MAX_WRAPPERS if task.is_detail else 0):
            above = list(dict.fromkeys(starter for one in above for starter in self._starters[one]))
            if named := [one for one in above if one.typed and not one.is_detail and sounds_like_making(one.name)]:
                return min(named, key=self._breadth)
        return task if task.typed else None

    def _told_apart(self, works: list[Work], path: str) -> list[Work]:
        """Tasks that run different things for different files must not be taken for each other."""
        if len({self.public(work.task) for work in works}) == 1 or len({work.task.command for work in works}) == 1:
            return works
        shortest = min((_line(work) for work in works), key=len)
        if shortest and all(_line(work)[: len(shortest)] == shortest for work in works):
            return [work for work in works if _line(work) == shortest]
        shared = {work.task: len(words_of(work.task.name) & words_of(path)) for work in works}
        leaders = [task for task, count in shared.items() if count == max(shared.values())]
        return [work for work in works if work.task in leaders] if len(leaders) == 1 else []

    def _breadth(self, task: Task) -> tuple[bool, bool, int]:
        return task.runner == "pre-commit", task.is_detail, self._sizes[task]


def _nearness(work: Work, path: str) -> int:
    places = [write.place for write in work.writes if write.covers(path)]
    return max(map(len, places), default=len(work.task.folder) if is_within(path, work.task.folder) else 0)


def _line(work: Work) -> tuple[str, ...]:
    """What it runs, from the script on, since launchers differ."""
    words = work.runs[0].words if work.runs else ()
    if work.scripts:
        name = work.scripts[0].rpartition("/")[2]
        return next(((name, *words[at + 1 :]) for at, word in enumerate(words) if word.endswith(name)), words)
    return words
