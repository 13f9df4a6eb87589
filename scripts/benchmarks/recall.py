"""Warm recall among many patterns, beside a search by cosine alone."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from scripts.benchmarks.measure import Result, Run, apart, percentile, timed
from scripts.benchmarks.repositories import generate_repository
from scripts.benchmarks.tasks import generate_tasks

QUERIES = 300
UNCACHED_QUERIES = 5
TARGET_MS = 20


def warm_recall(run: Run) -> Iterator[Result]:
    repository, count = generate_repository(run.folder / "repository", 1), run.size(10_000)
    apart(_store_patterns, repository, count)
    figures = apart(_measure, repository, count)
    ours, kept, uncached = figures["ours"], figures["cosine_in_memory"], figures["cosine_from_the_store"]
    yield Result(
        f"Warm recall among {count:,} patterns",
        f"median {ours['median_ms']:.1f} ms, 95th percentile {ours['p95_ms']:.1f} ms; "
        f"{ours['found']:.0%} gave the pattern asked for",
        f"Cosine alone: 95th percentile {kept['p95_ms']:.1f} ms from memory, "
        f"median {uncached['median_ms']:,.0f} ms from the store",
        f"95th percentile < {TARGET_MS} ms",
        met=ours["p95_ms"] < TARGET_MS,
        # Many generated tasks are nearly alike, and where those split the vote it is right to withhold the pattern.
        right=ours["found_by_blend"] >= 0.9 and ours["found_by_vote"] >= 0.5,
        figures=figures,
    )


def _store_patterns(repository: Path, count: int) -> None:
    """Half have past cases, so that both the vote and the blend are timed."""
    from wellworn.entries.render import render
    from wellworn.entries.taught import taught_steps
    from wellworn.model.case import Case
    from wellworn.model.pattern import Pattern
    from wellworn.model.status import Status
    from wellworn.store import patterns
    from wellworn.usecases.opening import open_workspace
    from wellworn.usecases.patterns.precedents import save_precedents

    workspace, made, cases = open_workspace(repository), [], []
    with workspace.store.write():
        for number, task in enumerate(generate_tasks(count)):
            name, has_cases = f"{number:08x}", number % 2 == 0
            steps = taught_steps([f"edit: app/{task.name}/part{number}.py", f"run: make docs-{task.name}-{number}"])
            text = {"title": task.text, "steps": steps, "markdown": render(name, task.text, "", steps)}
            made.append(Pattern(id=name, status=Status.MERGED, confidence=0.9, cases=(name,) * has_cases, **text))
            cases += [Case(id=name, task=task.text, success=True, reward=1)] * has_cases
            patterns.add(workspace.store, made[-1], who="bench", why="bench")
        save_precedents(workspace, cases, [pattern for pattern in made if pattern.cases])


def _measure(repository: Path, count: int) -> dict[str, dict[str, float]]:
    """Each query is embedded. Ours also weighs words, votes, use and feedback, and records the delivery."""
    from wellworn.recall.index import description
    from wellworn.store import patterns
    from wellworn.usecases.agents.recall import recall
    from wellworn.usecases.embed import embed
    from wellworn.usecases.opening import open_workspace

    workspace = open_workspace(repository)
    # An odd stride takes patterns with and without past cases in turn.
    titles = [task.text for task in generate_tasks(count)[:: count // QUERIES | 1]]

    def cosine_search() -> Callable[[str], list[str]]:
        stored = patterns.load(workspace.store)
        vectors = embed(workspace, [description(pattern) for pattern in stored])

        def search(task: str) -> list[str]:
            nearest = (vectors @ embed(workspace, [task], keep=False)[0]).argsort()[::-1]
            return [stored[row].title for row in nearest[: workspace.settings.recall.max_patterns]]

        return search

    recall(workspace, "Warm up")
    return {
        "ours": _times(lambda task: [pattern.title for pattern in recall(workspace, task)], titles),
        "cosine_in_memory": _times(cosine_search(), titles),
        "cosine_from_the_store": _times(lambda task: cosine_search()(task), titles[:UNCACHED_QUERIES]),
    }


def _times(search: Callable[[str], list[str]], titles: Sequence[str]) -> dict[str, float]:
    seconds, cpu_seconds, found = [], [], []
    for title in titles:
        started = time.process_time()
        cost, answer = timed(search, f"Please: {title}")
        cpu_seconds.append(time.process_time() - started)
        seconds.append(cost.seconds)
        found.append(title in answer)
    return {
        "median_ms": 1000 * percentile(seconds, 0.5),
        "p95_ms": 1000 * percentile(seconds, 0.95),
        "p95_cpu_ms": 1000 * percentile(cpu_seconds, 0.95),
        "found": statistics.mean(found),
        "found_by_vote": statistics.mean(found[0::2]),
        "found_by_blend": statistics.mean(found[1::2]),
    }
