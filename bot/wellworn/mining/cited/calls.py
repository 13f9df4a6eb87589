"""Which tasks a command line starts."""

from collections import defaultdict
from collections.abc import Sequence

from wellworn.mining.cited.files import folder_of, is_within, join, name_of
from wellworn.mining.cited.task import Task
from wellworn.mining.cited.writes.runs import Run

RUNNERS = {
    **{name: name for name in "make just task mise composer poe pdm pixi rye hatch tox nox invoke rake gradle".split()},
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun", "deno", "run-s", "run-p", "npm-run-all"), "npm"),
    "gmake": "make",
    "inv": "invoke",
    "gradlew": "gradle",
    "manage.py": "django",
}
CHANGES_FOLDER = frozenset(("-C", "--directory", "--dir", "--prefix", "--cwd"))
PICKS_A_PACKAGE = frozenset(("-F", "--filter", "-w", "--workspace", "workspace", "-r", "--recursive"))


def runner_of(run: Run) -> str | None:
    """It may come after a launcher, as in `bundle exec rake`."""
    return next((RUNNERS[name] for word in run.words[:3] if (name := name_of(word)) in RUNNERS), None)


class Calls:
    def __init__(self, tasks: Sequence[Task]) -> None:
        self._named: dict[tuple[str, str], list[Task]] = defaultdict(list)
        for task in tasks:
            self._named[task.runner, task.name].append(task)

    def needed_by(self, task: Task) -> list[Task]:
        names = [own for name in task.needs for own in self._meant_by(task.runner, name)]
        return [one for name in names for one in self._named.get((task.runner, name), ()) if one.home == task.home]

    def _meant_by(self, runner: str, name: str) -> list[str]:
        """`render:*` is each task whose name starts so."""
        if not name.endswith(":*"):
            return [name]
        return [own for its, own in self._named if its == runner and own.startswith(name[:-1])]

    def started_by(self, run: Run) -> list[Task]:
        if run.words[1:2] == ("generate",) and name_of(run.words[0]) == "go":
            return [task for task in self._named.get(("go", "generate"), ()) if _go_reaches(run, task)]
        if not (runner := runner_of(run)):
            return []
        pairs = zip(run.words, run.words[1:], strict=False)
        folder = join(run.folder, next((value for flag, value in pairs if flag in CHANGES_FOLDER), ""))
        names = [word.rpartition(":")[2] if runner == "gradle" else word for word in run.words[1:]]
        found = [task for name in names for task in self._named.get((runner, name), ())]
        if PICKS_A_PACKAGE.intersection(run.words) and runner == "npm":
            return [task for task in found if task.home]
        return [task for task in found if task.home == folder]


def _go_reaches(run: Run, task: Task) -> bool:
    if not is_within(run.folder, task.home) and not any(task.home in word for word in run.words):
        return False
    for word in [word for word in run.words[2:] if not word.startswith("-")] or ["."]:
        place = join(run.folder, word.removesuffix("..."))
        if (
            is_within(task.folder, place)
            if word.endswith("...")
            else task.folder == (folder_of(place) if word.endswith(".go") else place)
        ):
            return True
    return False
