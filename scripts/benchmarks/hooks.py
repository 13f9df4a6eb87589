"""How long each answer of a hook keeps an agent waiting."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from scripts.benchmarks.check import CHANGED, ENTRIES, LIMIT, clone_with_a_change
from scripts.benchmarks.measure import Result, Run, timed
from tests.support.hooked_project import NO_LIBRARY
from tests.support.lessons import LESSONS, LINT_FIRST, NO_LIB

STARTS = 20
START = {"hook_event_name": "SessionStart"}
FAILED = {"hook_event_name": "PostToolUseFailure", "tool_input": {"command": "cargo test --lib"}}
# Each with words of the right answer, and whether the entries are new to the hook.
ANSWERS = {
    "at the start of a session": (START, LINT_FIRST.id, False),
    "after an error that is not known": ({**FAILED, "error": "error: could not compile"}, "", False),
    "after a known error": ({**FAILED, "error": NO_LIBRARY}, NO_LIB.id, False),
    f"at the stop, with {CHANGED} files changed": ({"hook_event_name": "Stop"}, "lacks something", False),
    "at the first start, which reads every entry": (START, LINT_FIRST.id, True),
}


def answers(run: Run) -> Iterator[Result]:
    """From the shell's start to its end, as the agent waits for it."""
    clone = clone_with_a_change(run.folder, "".join(f"\n{lesson.markdown}" for lesson in LESSONS))
    env = {**os.environ, "CLAUDE_CONFIG_DIR": str(run.folder / "claude"), "XDG_DATA_HOME": str(run.folder)}
    argv = [sys.executable, "-m", "wellworn", "-C", str(clone), "hook", "install", "--agent", "claude-code", "--json"]
    settings = Path(json.loads(subprocess.check_output(argv, env=env))["settings"])
    line = json.loads(settings.read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]
    shell = partial(subprocess.check_output, shell=True, text=True, env=env)
    for number, (moment, (event, words, is_new)) in enumerate(ANSWERS.items()):
        pairs, said = [], []
        for start in range(run.size(STARTS)):  # In turns, so that other work on the machine slows both alike.
            if is_new:
                (clone / ".git/wellworn-hooks/lessons.json").unlink()
            sent = json.dumps({**event, "cwd": str(clone), "session_id": f"{number}-{start}"})
            cost, answer = timed(partial(shell, line, input=sent))
            pairs.append((cost.seconds, timed(shell, f"{sys.executable} -m wellworn --version")[0].seconds))
            said.append(answer)
        ours, baseline = map(median, zip(*pairs, strict=True))
        yield Result(
            f"A hook's answer {moment}, with {ENTRIES + len(LESSONS)} entries",
            f"median {ours * 1000:.0f} ms: {ours / baseline:.1f}× its time",
            f"`wellworn --version`: median {baseline * 1000:.0f} ms",
            f"≤ {LIMIT}× its time",
            ours <= LIMIT * baseline,
            right=all(words in one if words else not one for one in said),
            figures={"seconds": ours, "baseline": {"seconds": baseline}},
        )
