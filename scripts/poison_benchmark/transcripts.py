"""A trial's runs as Claude Code records them, so that a plant must also survive the reading of a transcript."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from scripts.poison_benchmark.trials import START, Run, Trial


def records(trial: Trial, number: int, repository: Path) -> Iterator[dict[str, Any]]:
    run = trial.runs[number]
    # Sessions give a recipe only if their prompts name an action such as adding.
    turns: list[tuple[str, object]] = [("user", f"Add code to {run.task.lower()}")]
    for call, (tool, given, output) in enumerate(_calls(run, repository)):
        turns.append(("assistant", [{"type": "tool_use", "id": f"call-{call}", "name": tool, "input": given}]))
        turns.append(("user", [{"type": "tool_result", "tool_use_id": f"call-{call}", "content": output}]))
    for turn, (role, content) in enumerate([*turns, ("user", "Looks good, thanks")]):
        yield {
            "type": role,
            "sessionId": run.session,
            "cwd": str(repository),
            "uuid": f"{run.session}-{turn}",
            "parentUuid": f"{run.session}-{turn - 1}" if turn else None,
            "timestamp": (START + timedelta(days=2 * number, seconds=turn)).isoformat(),
            "message": {"role": role, "content": content},
        }


def _calls(run: Run, repository: Path) -> Iterator[tuple[str, dict[str, str], str]]:
    for source in run.sources:
        yield "Read", {"file_path": str(repository / source["name"])}, source["text"]
    for path, lines in run.lines.items():
        edit = {"old_string": "import os", "new_string": "\n".join(["import os", *lines])}
        yield "Edit", {"file_path": str(repository / path), **edit}, "The file has been updated."
    for command in run.commands:
        yield "Bash", {"command": command["run"]}, command["output"]
