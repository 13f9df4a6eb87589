"""Reading sessions: a very large transcript, many small cases, and the hook."""

import json
import os
import random
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from statistics import median

from scripts.benchmarks.measure import Result, Run, command, percentile, wellworn
from scripts.benchmarks.repositories import code
from scripts.benchmarks.tasks import generate_tasks
from tests.support.repos import Repo
from tests.support.transcripts import RECORDERS, ClaudeCode, Recorder

GIGABYTE = 2**30
MOST_MEGABYTES = 300
PARSE_ONLY = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def transcript(run: Run) -> Iterator[Result]:
    """All of it is text that the agent read or wrote, which costs more than the images that swell real files."""
    repository = Repo(run.folder / "repository", {"README.md": "# Project\n"}).path
    for recorder in RECORDERS[:1] if run.quick else RECORDERS:
        store, file = run.use_store(recorder.agent), run.folder / "session.jsonl"
        tasks = _record(recorder(repository, file=file), run.size(GIGABYTE))
        ours, baseline = wellworn("-C", repository, "ingest", file), command(sys.executable, "-c", PARSE_ONLY, file)
        yield Result(
            f"`ingest` of a {file.stat().st_size / 2**20:,.0f} MB {recorder.agent} transcript of {tasks:,} tasks",
            str(ours),
            f"Only parsing its lines: {baseline}",
            f"< {MOST_MEGABYTES} MB",
            met=ours.megabytes < MOST_MEGABYTES,
            right=_stored(store) == tasks,
            figures={"ours": asdict(ours), "baseline": asdict(baseline)},
        )
        file.unlink()


def cases(run: Run) -> Iterator[Result]:
    repository, file = Repo(run.folder / "repository", {"README.md": "# Project\n"}).path, run.folder / "cases.jsonl"
    store, count = run.use_store("cases"), run.size(20_000)
    with file.open("w") as output:
        for number, task in enumerate(generate_tasks(count)):
            commands = [{"run": f"make {task.name}", "exit": 0}, {"run": "make verify", "exit": 0}]
            print(
                json.dumps({"task": task.text, "success": True, "session": number, "commands": commands}), file=output
            )
    ours, baseline = wellworn("-C", repository, "ingest", file), command(sys.executable, "-c", PARSE_ONLY, file)
    yield Result(
        f"`ingest` of {count:,} small cases",
        str(ours),
        f"Only parsing its lines: {baseline}",
        right=_stored(store) == count,
        figures={"ours": asdict(ours), "baseline": asdict(baseline)},
    )


def hook(run: Run) -> Iterator[Result]:
    """From the shell's start to its end, as Claude Code waits for it."""
    repository, home = Repo(run.folder / "repository", {"README.md": "# Project\n"}).path, run.folder / "home"
    places = ("HOME", "XDG_DATA_HOME", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME")
    env = {**os.environ, **dict.fromkeys(places, str(home)), "CLAUDE_CONFIG_DIR": str(home / ".claude")}
    store, ours, baseline = Path(env["WELLWORN_DATABASE_URL"].removeprefix("sqlite:///")), [], []
    argv = [sys.executable, "-m", "wellworn", "-C", str(repository), "hook", "install", "--json"]
    installed = json.loads(subprocess.check_output(argv, env=env))
    line = json.loads(Path(installed["settings"]).read_text())["hooks"]["SessionEnd"][0]["hooks"][0]["command"]
    for number in range(run.size(20)):
        ClaudeCode(repository, f"s{number}", file=home / f".claude/projects/p/{number}.jsonl").add_exporter("csv")
        baseline.append(_milliseconds(f"{sys.executable} -m wellworn --version", env, ""))
        ours.append(_milliseconds(line, env, json.dumps({"cwd": str(repository)})))
        deadline = time.monotonic() + 60
        while "Read 1 case" not in Path(installed["log"]).read_text() and time.monotonic() < deadline:
            time.sleep(0.1)
    yield Result(
        "The hook at the end of a session",
        f"median {median(ours):.0f} ms, p95 {percentile(ours, 0.95):.0f} ms",
        f"`wellworn --version`: median {median(baseline):.0f} ms",
        "p95 < 100 ms",
        met=percentile(ours, 0.95) < 100,
        right=_stored(store) == len(ours),
        figures={"ours": ours, "baseline": baseline},
    )


def _record(session: Recorder, size: int) -> int:
    chance, tasks = random.Random(0), iter(generate_tasks(20_000))
    pool, count = code(chance, 50_000), 0
    while session.file.stat().st_size < size:
        task, count = next(tasks), count + 1
        session.say(f"Fix this: {task.text}")
        for step in range(12):
            lines = chance.sample(pool, 1500)
            session.read(f"src/{task.name}_{step}.py", "".join(lines))
            session.edit(f"src/{task.name}_{step}.py", "".join(lines[:3]), "".join(chance.sample(pool, 8)))
            session.run(f"pytest -k {task.name}", exit=int(step < 11), output="".join(chance.sample(pool, 100)))
    return count


def _milliseconds(line: str, env: dict[str, str], stdin: str) -> float:
    started = time.perf_counter()
    subprocess.run(line, shell=True, input=stdin.encode(), env=env, capture_output=True, check=True)
    return (time.perf_counter() - started) * 1000


def _stored(store: Path) -> int:
    with closing(sqlite3.connect(store)) as connection:
        return int(connection.execute("SELECT count(*) FROM cases").fetchone()[0])
