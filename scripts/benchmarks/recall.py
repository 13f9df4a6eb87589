"""Warm recall among a repository's patterns, beside a search by cosine alone."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from scripts.benchmarks.measure import Result, Run, apart, percentile, timed
from scripts.benchmarks.repositories import generate_repository
from scripts.benchmarks.tasks import generate_tasks

PATTERNS = 30
ROUNDS = 10
TARGET_MS = 20


def warm_recall(run: Run) -> Iterator[Result]:
    repository = generate_repository(run.folder / "repository", 1)
    apart(_store_patterns, repository)
    figures = apart(_measure, repository, run.size(ROUNDS))
    ours, cosine = figures["ours"], figures["cosine"]
    yield Result(
        f"Warm recall among {PATTERNS} patterns",
        f"median {ours['median_ms']:.1f} ms, 95th percentile {ours['p95_ms']:.1f} ms; "
        f"{ours['found']:.0%} gave the pattern asked for",
        f"Cosine alone: median {cosine['median_ms']:.1f} ms, 95th percentile {cosine['p95_ms']:.1f} ms",
        f"95th percentile < {TARGET_MS} ms",
        met=ours["p95_ms"] < TARGET_MS,
        # Many generated tasks are nearly alike, and where those split the vote it is right to withhold the pattern.
        right=ours["found_by_blend"] >= 0.9 and ours["found_by_vote"] >= 0.5,
        figures=figures,
    )


def _store_patterns(repository: Path) -> None:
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
        for number, task in enumerate(generate_tasks(PATTERNS)):
            name, has_cases = f"{number:08x}", number % 2 == 0
            steps = taught_steps([f"edit: app/{task.name}/part{number}.py", f"run: make docs-{task.name}-{number}"])
            text = {"title": task.text, "steps": steps, "markdown": render(name, task.text, "", steps)}
            made.append(Pattern(id=name, status=Status.MERGED, confidence=0.9, cases=(name,) * has_cases, **text))
            cases += [Case(id=name, task=task.text, success=True, reward=1)] * has_cases
            patterns.add(workspace.store, made[-1], who="bench", why="bench")
        save_precedents(workspace, cases, [pattern for pattern in made if pattern.cases])


def _measure(repository: Path, rounds: int) -> dict[str, dict[str, float]]:
    """Each query is embedded. Ours also weighs words, votes and feedback, and records the delivery."""
    from wellworn.recall.cues import description
    from wellworn.store import patterns
    from wellworn.usecases.agents.recall import recall
    from wellworn.usecases.embed import embed
    from wellworn.usecases.opening import open_workspace

    workspace = open_workspace(repository)
    titles = [task.text for task in generate_tasks(PATTERNS)] * rounds
    stored = patterns.load(workspace.store)
    vectors = embed(workspace, [description(pattern) for pattern in stored])

    def by_cosine(task: str) -> list[str]:
        nearest = (vectors @ embed(workspace, [task], keep=False)[0]).argsort()[::-1]
        return [stored[row].title for row in nearest[: workspace.settings.recall.max_patterns]]

    recall(workspace, "Warm up")
    return {
        "ours": _times(lambda task: [pattern.title for pattern in recall(workspace, task)], titles),
        "cosine": _times(by_cosine, titles),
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
