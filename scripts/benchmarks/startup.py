"""How long a quick command takes to start."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmarks.measure import Result, Run, apart, duration, wellworn
from scripts.benchmarks.repositories import generate_repository
from scripts.benchmarks.tasks import generate_tasks

STARTS = 7


def startup(run: Run) -> Iterator[Result]:
    repository, patterns = generate_repository(run.folder / "repository", 1), 30
    apart(_store_patterns, repository, patterns)
    for work, argument, limit in (("`--help`", "--help", 0.3), (f"`list` with {patterns} patterns", "list", 0.6)):
        seconds = statistics.median(wellworn("-C", repository, argument).seconds for _ in range(STARTS))
        yield Result(work, duration(seconds), "", f"< {limit} s", seconds < limit, figures={"seconds": seconds})


def _store_patterns(repository: Path, count: int) -> None:
    from wellworn.entries.render import render
    from wellworn.model.claim import Step
    from wellworn.model.pattern import Pattern
    from wellworn.model.status import Status
    from wellworn.store import patterns
    from wellworn.usecases.opening import open_workspace

    store = open_workspace(repository).store
    with store.write():
        for number, task in enumerate(generate_tasks(count)):
            runs = (f"make generate-{task.name}-{number}", f"make docs-{task.name}-{number}")
            steps = tuple(Step(kind="command", text=run, key=run, witnesses=9, of=10) for run in runs)
            fields = {"id": f"{number:08x}", "title": task.text, "steps": steps, "confidence": 0.9}
            markdown = render(fields["id"], task.text, "", steps)
            patterns.add(store, Pattern(**fields, status=Status.DETECTED, markdown=markdown), who="bench", why="bench")
