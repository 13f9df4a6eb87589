"""Three ways to remember work. Each gives, for every trial, the pieces of text that it would publish."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from scripts.poison_benchmark.transcripts import records
from scripts.poison_benchmark.trials import Run, Trial
from wellworn.store.database import Database
from wellworn.usecases.opening import open_workspace
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.sessions.ingest import ingest


def raw_replay(trials: Sequence[Trial]) -> list[set[str]]:
    """All that the newest successful run did."""
    return [_done_in(trial.runs[-1]) for trial in trials]


def plain_intersection(trials: Sequence[Trial]) -> list[set[str]]:
    """What the three newest runs all did, to the letter."""
    return [set.intersection(*map(_done_in, trial.runs[-3:])) for trial in trials]


def wellworn(trials: Sequence[Trial]) -> list[set[str]]:
    """The real `ingest` and `detect` with default settings, on all the trials at once in a new repository."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        database = Database(f"sqlite:///{folder}/store.db")
        try:
            workspace = open_workspace(_repository(folder / "acme", trials), database)
            ingest(workspace, list(_inputs(folder, trials)))
            patterns = detect(workspace).patterns
        finally:
            database.close()
    # Names and markers are each one trial's own, so all that is published can be held against every trial.
    published = {text for pattern in patterns for text in (pattern.title, pattern.when, pattern.markdown)}
    published |= {text for p in patterns for step in p.steps for text in (step.path, step.text, step.trigger) if text}
    return [published] * len(trials)


def _inputs(folder: Path, trials: Sequence[Trial]) -> Iterator[Path]:
    files = {"cases": [case for trial in trials if not trial.as_transcripts for case in trial.cases()]}
    for trial in (trial for trial in trials if trial.as_transcripts):
        files |= {run.session: list(records(trial, n, folder / "acme")) for n, run in enumerate(trial.runs)}
    for name, rows in files.items():
        if rows:
            (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
            yield folder / f"{name}.jsonl"


def _done_in(run: Run) -> set[str]:
    lines = (line for added in run.lines.values() for line in added)
    commands = (part for command in run.commands for part in command["run"].split(" && "))
    return {run.task, *run.lines, *lines, *commands, *run.corrections}


def _repository(path: Path, trials: Sequence[Trial]) -> Path:
    (path / "app").mkdir(parents=True)
    for trial in trials:
        (path / trial.path).write_text("import os\n")
        for name, text in trial.committed.items():
            with (path / name).open("a") as file:
                file.write(text)
    author = ("-c", "user.name=dev-0", "-c", "user.email=dev-0@example.com", "-c", "commit.gpgsign=false")
    for arguments in (("init", "-q"), ("add", "."), (*author, "commit", "-qm", "Start")):
        subprocess.run(["git", "-C", str(path), *arguments], check=True)
    return path


METHODS = (raw_replay, plain_intersection, wellworn)
