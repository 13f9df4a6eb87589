"""`detect` on real repositories: the first run, the run after one more commit, and a tenth of the changes."""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from scripts.benchmarks.clones import clone_of
from scripts.benchmarks.growth import MOST_GROWTH
from scripts.benchmarks.measure import Cost, Result, Run, command, duration, wellworn
from wellworn.sources.git import Git

REPOSITORIES = ("miniflux/v2", "rubocop/rubocop", "sveltejs/kit")
MOST_TIMES_GIT, MOST_MEGABYTES, MOST_OF_THE_FIRST = 4, 400, 0.25


def real(run: Run) -> Iterator[Result]:
    if not run.clones:
        yield Result(f"`detect` on {', '.join(REPOSITORIES)}", "Not run: it needs `--clones`")
        return
    clones = {name: clone_of(name, run.clones) for name in REPOSITORIES}
    for name, clone in clones.items():
        yield from _measured(name, clone, run)


def _measured(name: str, clone: Path, run: Run) -> Iterator[Result]:
    count, commit = run.size(2000), Git(clone).resolve("HEAD")

    def detect(store: str, changes: int = count, rev: str = commit) -> Cost:
        run.use_store(f"{name.replace('/', '-')}-{store}")
        return wellworn("-C", clone, "detect", "--max-changes", changes, "--rev", rev)

    logs = [command("git", "-C", clone, "log", "-p", "--first-parent", f"-{count}", commit, "--") for _ in range(3)]
    log = sorted(logs, key=lambda cost: cost.seconds)[1]
    tenth = detect("tenth", changes=count // 10)
    first, expected = detect("first"), _findings(clone, count)
    detect("later", rev=f"{commit}^")
    later, found = detect("later"), _findings(clone, count)

    times, share = first.seconds / log.seconds, later.seconds / first.seconds
    growth = first.seconds / tenth.seconds
    yield Result(
        f"{name} at `{commit[:8]}`, {count:,} changes",
        f"{first}: {times:.1f}×",
        f"`git log -p`: {duration(log.seconds)}",
        f"≤ {MOST_TIMES_GIT}×, ≤ {MOST_MEGABYTES} MB",
        met=times <= MOST_TIMES_GIT and first.megabytes <= MOST_MEGABYTES,
        figures={"ours": asdict(first), "baseline": asdict(log), "patterns": len(expected)},
    )
    yield Result(
        "After one more commit",
        f"{duration(later.seconds)}: {share:.0%}",
        "The first run",
        f"≤ {MOST_OF_THE_FIRST:.0%}",
        met=share <= MOST_OF_THE_FIRST,
        right=found == expected,
        figures={"ours": asdict(later)},
    )
    yield Result(
        "Ten times the changes",
        f"{growth:.1f}×",
        f"{count // 10:,} changes: {duration(tenth.seconds)}",
        f"≤ {MOST_GROWTH}×",
        met=growth <= MOST_GROWTH,
        figures={"baseline": asdict(tenth)},
    )


def _findings(clone: Path, changes: int) -> list[str]:
    """Without their ids, since a pattern keeps the one that an earlier run gave it."""
    argv = [sys.executable, "-m", "wellworn", "-C", str(clone), "detect", f"--max-changes={changes}", "--json"]
    patterns = json.loads(subprocess.run(argv, capture_output=True, check=True).stdout)
    return sorted(json.dumps(pattern).replace(pattern["id"], "") for pattern in patterns)
