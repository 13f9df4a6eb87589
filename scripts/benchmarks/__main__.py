"""Measures wellworn's speed and memory, each row beside its baseline, and prints a Markdown table.

Exits with 1 if a result is wrong or misses its target. --quick judges only whether results are right.
"""

import argparse
import json
import os
import pkgutil
import platform
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from scripts.benchmarks.measure import Result, Run

ROWS = {
    "cluster": "clustering:beside_scipy",
    "cluster-large": "clustering:large",
    "cluster-giant": "clustering:giant",
    "embed": "embedding:cold_start",
    "history": "mining:history",
    "detect": "mining:detect_command",
    "real": "real:real",
    "conventions": "mining:conventions",
    "one-case": "mining:one_new_case",
    "startup": "startup:startup",
    "check": "check:beside_version",
    "recall": "recall:warm_recall",
    "cases": "sessions:cases",
    "transcript": "sessions:transcript",
    "checkpoints": "checkpoints:checkpoints",
    "hook": "sessions:hook",
    "hook-answers": "hooks:answers",
    "growth": "growth:tenfold",
    "visit": "app:visits",
    "webhooks": "app:webhooks",
    "backlog": "app:backlog",
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="use a tenth of the data")
    parser.add_argument("--json", action="store_true", help="print one JSON value, with every figure")
    parser.add_argument("--clones", type=Path, metavar="FOLDER", help="real clones, for the rows real and checkpoints")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row '{unknown[0]}'. The rows are: {', '.join(ROWS)}")

    machine = f"{os.cpu_count()} cores, {platform.machine()} {platform.system()}, Python {platform.python_version()}"
    load = round(os.getloadavg()[0], 1)
    results = [(name, result) for name in options.rows or ROWS for result in _measured(name, options)]
    verdicts = [_verdict(result, options.quick) for _, result in results]
    if options.json:
        rows = [{"row": name, **asdict(r), "verdict": v} for (name, r), v in zip(results, verdicts, strict=True)]
        print(json.dumps({"machine": machine, "load": load, "quick": options.quick, "results": rows}, indent=2))
    else:
        print("| Row | Work | wellworn | Baseline | Target | Result |\n|---|---|---|---|---|---|")
        for (name, r), verdict in zip(results, verdicts, strict=True):
            print(f"| `{name}` | {r.work} | {r.ours} | {r.baseline} | {r.target} | {verdict} |")
        print(f"\n{machine}; load average {load} at the start.")
    return int(any(verdict in ("wrong", "missed") for verdict in verdicts))


def _measured(name: str, options: argparse.Namespace) -> list[Result]:
    """Each row has a folder and a store of its own, and sees none of the user's settings."""
    print(f"{name} ...", end=" ", file=sys.stderr, flush=True)
    started = time.perf_counter()
    for variable in [variable for variable in os.environ if variable.startswith(("WELLWORN_", "GITHUB_", "GH_"))]:
        del os.environ[variable]
    with tempfile.TemporaryDirectory(prefix="wellworn-bench-") as folder:
        run = Run(Path(folder), options.quick, options.clones)
        run.use_store("store")
        results = list(pkgutil.resolve_name(f"scripts.benchmarks.{ROWS[name]}")(run))
    print(f"{time.perf_counter() - started:.0f} s", file=sys.stderr)
    return results


def _verdict(result: Result, quick: bool) -> str:
    if not result.right:
        return "wrong"
    if quick or result.met is None:
        return "not judged" if result.target else ""
    return "met" if result.met else "missed"


if __name__ == "__main__":
    sys.exit(main())
