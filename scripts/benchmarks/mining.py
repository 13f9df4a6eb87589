"""Reading history, a first detect, and the detects after it."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from scripts.benchmarks.measure import Cost, Result, Run, apart, command, duration, timed, wellworn
from scripts.benchmarks.repositories import case_for, generate_repository
from scripts.benchmarks.tasks import generate_tasks


def history(run: Run) -> Iterator[Result]:
    count = run.size(10_000)
    repository = generate_repository(run.folder / "repository", count)
    theirs = command("git", "-C", repository, "log", "-p")
    ours, read = apart(_read, repository, count)
    ratio = ours.seconds / theirs.seconds
    yield Result(
        f"Read {count:,} changes",
        f"{duration(ours.seconds)}: {ratio:.1f}× its time",
        f"`git log -p`: {duration(theirs.seconds)}",
        "≤ 3× its time",
        met=ratio <= 3,
        right=read >= count - 1,
        figures={"ours": asdict(ours), "baseline": asdict(theirs), "cases": read},
    )


def detect_command(run: Run) -> Iterator[Result]:
    count = run.size(1500)
    repository = generate_repository(run.folder / "repository", count)
    first, again = (wellworn("-C", repository, "detect") for _ in range(2))
    met = first.seconds < 30 and first.megabytes < 700
    yield Result(f"`detect` on {count:,} changes", str(first), "", "< 30 s, < 700 MB", met, figures=asdict(first))
    yield Result("`detect` with nothing new", str(again), "", "< 3 s", again.seconds < 3, figures=asdict(again))


def conventions(run: Run) -> Iterator[Result]:
    """The baseline is the same first detect with that stage left out. Each is run twice, and the quicker counts."""
    count = run.size(1500)
    repository = generate_repository(run.folder / "repository", count)
    runs: dict[bool, list[tuple[Cost, int]]] = {False: [], True: []}
    for number, is_on in enumerate((False, True, False, True)):
        run.use_store(f"store-{number}")
        runs[is_on].append(apart(_first_detect, repository, is_on))
    (theirs, _), (ours, checking) = (min(own, key=lambda one: one[0].seconds) for own in runs.values())
    more = ours.seconds / theirs.seconds - 1
    yield Result(
        f"Conventions in a `detect` of {count:,} changes",
        f"{duration(ours.seconds)}: {more:.0%} more, and {checking} patterns that check",
        f"Without them: {duration(theirs.seconds)}",
        "≤ 20% more",
        met=more <= 0.2,
        right=checking > 0,
        figures={"ours": asdict(ours), "baseline": asdict(theirs), "checking": checking},
    )


def one_new_case(run: Run) -> Iterator[Result]:
    """The baseline mines the same cases in a store that has seen none of them."""
    count = run.size(10_000)
    repository = generate_repository(run.folder / "repository", 1)
    tasks = generate_tasks(count)
    common = next(task for task in tasks if task.recipe == 0)  # So that the new case changes a pattern.
    tasks.append(common._replace(text=common.text.replace(common.name, "newest")))
    cases = [case_for(number, task) for number, task in enumerate(tasks)]
    old, new = (_case_file(run.folder / name, part) for name, part in (("old", cases[:-1]), ("new", cases[-1:])))

    warm, found = apart(_detect_after_each, repository, old, new)
    run.use_store("fresh")
    full, expected = apart(_detect_after_each, repository, _case_file(run.folder / "all", cases))
    speed, same = full.seconds / warm.seconds, found == expected
    yield Result(
        f"One new case in a store of {count:,}",
        f"{duration(warm.seconds)}: {speed:.1f}× faster, {f'the same {len(found)}' if same else 'other'} patterns",
        f"A full detect: {duration(full.seconds)}",
        "≥ 10× faster, the same patterns",
        met=speed >= 10,
        right=same and bool(found),
        figures={"ours": asdict(warm), "baseline": asdict(full), "patterns": len(found)},
    )
    another = cases[-1] | {"id": "another", "session": "another", "task": cases[-1]["task"] + " again"}
    wellworn("-C", repository, "ingest", _case_file(run.folder / "another", [another]))
    cold = wellworn("-C", repository, "detect")
    yield Result("The same, as a command that must start and load the model", str(cold), figures=asdict(cold))


def _read(repository: Path, count: int) -> tuple[Cost, int]:
    from wellworn.sources.git import Git
    from wellworn.sources.history import read_history

    git = Git.open(repository)
    cost, cases = timed(read_history, git, git.resolve("HEAD"), count)
    return cost, len(cases)


def _first_detect(repository: Path, with_conventions: bool) -> tuple[Cost, int]:
    from wellworn.usecases.opening import open_workspace
    from wellworn.usecases.patterns import mine
    from wellworn.usecases.patterns.detect import detect

    if not with_conventions:
        vars(mine).update(find_rules=_no_rules, with_commands=lambda found, *_: found)
    cost, detection = timed(detect, open_workspace(repository))
    return cost, sum(pattern.is_convention or bool(pattern.checked) for pattern in detection.patterns)


def _no_rules(workspace: Any, cases: Any, commit: str, today: Any, generators: Any) -> tuple[Any, list[Any]]:
    from wellworn.mining.conventions.proving import Court
    from wellworn.mining.ledger import Ledger

    return Court(Ledger([], today.tree), today, {}), []


def _detect_after_each(repository: Path, *files: Path) -> tuple[Cost, list[tuple[Any, ...]]]:
    """The cost and the patterns of the last detect, in one process, as in the App's worker."""
    from wellworn.usecases.opening import open_workspace
    from wellworn.usecases.patterns.detect import detect
    from wellworn.usecases.sessions.ingest import ingest

    workspace = open_workspace(repository)
    for file in files:
        ingest(workspace, [file])
        cost, detection = timed(detect, workspace)
    return cost, sorted((p.title, p.cases, [step.model_dump_json() for step in p.steps]) for p in detection.patterns)


def _case_file(stem: Path, cases: list[dict[str, Any]]) -> Path:
    (path := stem.with_suffix(".jsonl")).write_text("".join(f"{json.dumps(case)}\n" for case in cases))
    return path
