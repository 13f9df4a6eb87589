"""Reading and mining the sessions in Entire's checkpoints, and doing it again with nothing new."""

import json
import os
import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path
from unittest.mock import patch

from scripts.benchmarks.clones import clones_in
from scripts.benchmarks.measure import Cost, Result, Run, apart, duration, timed, wellworn
from scripts.benchmarks.repositories import code
from scripts.benchmarks.tasks import generate_tasks
from tests.support.entire import Entire
from tests.support.repos import Repo
from wellworn.sources.checkpoints.listing import checkpoint_tips, saved_sessions, sizes_here
from wellworn.sources.git import Git

MOST_MEGABYTES = 600
AGENTS_FOLDERS = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "XDG_DATA_HOME")


def checkpoints(run: Run) -> Iterator[Result]:
    clones = _with_checkpoints(run.clones) if run.clones else {"a generated repository": _generated(run)}
    if not clones:
        raise SystemExit(f"No clone in {run.clones} has Entire's checkpoints.")
    with patch.dict(os.environ, dict.fromkeys(AGENTS_FOLDERS, str(run.folder / "no-sessions"))):
        for number, (name, clone) in enumerate(clones.items()):
            yield from _measured(name, clone, run.use_store(f"checkpoints-{number}"))


def _measured(name: str, clone: Path, store: Path) -> Iterator[Result]:
    baseline, (count, size) = apart(timed, _parse_only, clone)
    ingest, detect, *again = (wellworn("-C", clone, command) for command in ("ingest", "detect") * 2)
    first, second, read = _together(ingest, detect), _together(*again), _sessions(store)
    yield Result(
        f"`ingest` and `detect` of {name}: {count:,} sessions, {size / 1e6:,.0f} MB",
        f"{first}. `ingest`: {ingest}",
        f"Only parsing their lines: {baseline}",
        f"< {MOST_MEGABYTES} MB",
        met=first.megabytes < MOST_MEGABYTES,
        right=read >= 0.8 * count,  # A session in which no tool was used has no case.
        figures={"ingest": asdict(ingest), "detect": asdict(detect), "baseline": asdict(baseline), "sessions": read},
    )
    yield Result(
        "The same with nothing new",
        f"{second}: {second.seconds / first.seconds:.1%} of its time",
        f"The first run: {duration(first.seconds)}",
        "< 10% of its time",
        met=second.seconds < first.seconds / 10,
        figures={"ours": asdict(second)},
    )


def _with_checkpoints(folder: Path) -> dict[str, Path]:
    return {name: path for name, path in clones_in(folder).items() if checkpoint_tips(Git(path))}


def _generated(run: Run) -> Path:
    repository = Repo(run.folder / "repository", {"README.md": "# Project\n"}).path
    entire, chance = Entire(repository, run.folder), random.Random(0)
    pool = code(chance, 50_000)
    for number, task in enumerate(generate_tasks(run.size(200))):
        session = entire.session(f"s{number}", day=number).say(task.text)
        for step in range(12):
            lines = chance.sample(pool, 1500)
            session.read(f"src/{task.name}_{step}.py", "".join(lines))
            session.edit(f"src/{task.name}_{step}.py", "".join(lines[:3]), "".join(chance.sample(pool, 8)))
            session.run(f"pytest -k {task.name}", exit=int(step < 11), output="".join(chance.sample(pool, 100)))
            if step % 6 == 5:
                entire.save(session, by=f"dev-{number % 5}")
    return repository


def _parse_only(clone: Path) -> tuple[int, int]:
    """The longest copy of each session. Returns how many there are, and their size."""
    git = Git(clone)
    sessions = saved_sessions(git, checkpoint_tips(git))
    sizes = sizes_here(git, {blob for saved in sessions for copy in saved.copies for blob in copy.blobs})
    longest = [copy for saved in sessions if (copy := saved.longest(sizes))]
    for line in (line for copy in longest for blob in copy.blobs for line in _lines(git, blob)):
        with suppress(ValueError):
            json.loads(line)
    return len(longest), sum(copy.size(sizes) or 0 for copy in longest)


def _lines(git: Git, blob: str) -> list[bytes]:
    return git.run("cat-file", "blob", blob).split(b"\n")


def _together(*costs: Cost) -> Cost:
    return Cost(sum(c.seconds for c in costs), sum(c.cpu_seconds for c in costs), max(c.megabytes for c in costs))


def _sessions(store: Path) -> int:
    with closing(sqlite3.connect(store)) as connection:
        return int(connection.execute("SELECT count(DISTINCT session) FROM cases").fetchone()[0])
