"""How long `check` keeps a commit waiting."""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmarks.measure import Result, Run, timed
from scripts.benchmarks.repositories import generate_repository, word_for

ENTRIES, CHANGED, FILES, STARTS, LIMIT = 30, 20, 1000, 15, 4
ENTRY = """### Regenerate {0}

When: a change touches `{0}/api/**/*.proto`.

1. Usually, update `docs/{0}.md`.
2. Run `make {0}` to regenerate `{0}/gen/**`. Never edit them by hand.
"""


def beside_version(run: Run) -> Iterator[Result]:
    clone = clone_with_a_change(run.folder)
    version, check = ([sys.executable, "-m", "wellworn", *args] for args in (["--version"], ["-C", clone, "check"]))
    found = json.loads(subprocess.run([*check, "--json"], capture_output=True).stdout)
    # In turns, so that other work on the machine slows both alike.
    pairs = [(_seconds(check), _seconds(version)) for _ in range(STARTS)]
    ours, baseline = map(statistics.median, zip(*pairs, strict=True))
    yield Result(
        f"`check` on {CHANGED} files with {ENTRIES} entries and a settings file",
        f"median {ours * 1000:.0f} ms: {ours / baseline:.1f}× its time",
        f"`wellworn --version`: median {baseline * 1000:.0f} ms",
        f"≤ {LIMIT}× its time",
        ours <= LIMIT * baseline,
        right=len(found) == 2 * CHANGED,
        figures={"seconds": ours, "baseline": {"seconds": baseline}},
    )


def _seconds(argv: list[str | Path]) -> float:
    return timed(lambda: subprocess.run(argv, capture_output=True))[0].seconds


def clone_with_a_change(folder: Path, more_entries: str = "") -> Path:
    from wellworn.skills.entry import wrap

    clone, names = folder / "clone", [word_for(number) for number in range(ENTRIES)]
    subprocess.run(["git", "clone", "--quiet", generate_repository(folder / "origin", 1, FILES), clone], check=True)
    entries = "\n".join(wrap(f"{number:08x}", ENTRY.format(name), ()) for number, name in enumerate(names))
    files = {path: "" for name in names for path in (f"{name}/api/v1.proto", f"{name}/gen/v1.go", f"docs/{name}.md")}
    files |= {
        "skills/conventions/SKILL.md": entries + more_entries,
        ".github/wellworn.yml": "proposals:\n  max_open: 1\n",
    }
    for path, text in files.items():
        (clone / path).parent.mkdir(parents=True, exist_ok=True)
        (clone / path).write_text(text)
    git = ["git", "-C", clone, "-c", "user.name=dev-0", "-c", "user.email=dev-0@example.com"]
    for step in (["add", "--all"], ["commit", "--quiet", "-m", "Add conventions"], ["push", "--quiet"]):
        subprocess.run([*git, *step], check=True)
    for name in names[:CHANGED]:
        (clone / name / "api/v1.proto").write_text("changed\n")
    return clone
