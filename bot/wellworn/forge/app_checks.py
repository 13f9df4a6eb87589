"""Check runs and commit statuses: other people's results, and the App's own check run."""

from datetime import datetime
from typing import Any

from wellworn.forge.answers import Numbered
from wellworn.forge.errors import GitHubError
from wellworn.forge.repository import GitHubRepository
from wellworn.model.base import Model
from wellworn.model.merge import Check, Verdict

CHECK_NAME = "wellworn"
MAX_SUMMARY_BYTES = 65_535
VERDICTS: dict[str | None, Verdict] = {
    "success": "passed",
    "failure": "failed",
    "error": "failed",
    "timed_out": "failed",
    "pending": "pending",
    None: "pending",
}
"""A check that was skipped, cancelled or neutral says nothing about the work."""


class _CheckRun(Numbered):
    name: str
    conclusion: str | None = None
    app: Numbered | None = None


class _Status(Model):
    context: str
    state: str


def read_checks(github: GitHubRepository, commit: str) -> list[Check]:
    """The latest result of each check on a commit."""
    try:
        runs = _check_runs(github, commit)
        statuses = list(github.each(_Status, f"commits/{commit}/status", "statuses"))
    except GitHubError as error:
        if error.status in (404, 422):  # GitHub no longer has the commit.
            return []
        raise
    # A workflow that ran twice, such as after its title was edited, leaves both runs.
    latest = {(run.app, run.name): run for run in sorted(runs, key=lambda run: run.id)}
    results = [(run.name, run.conclusion) for run in latest.values()] + [(s.context, s.state) for s in statuses]
    return [Check(name=name, verdict=VERDICTS[state]) for name, state in results if state in VERDICTS]


def ensure_check_run(github: GitHubRepository, app: int, commit: str, title: str, summary: str, at: datetime) -> None:
    """One for each commit. It is neutral, so it never blocks anything."""
    fields = {
        "name": CHECK_NAME,
        "status": "completed",
        "conclusion": "neutral",
        "completed_at": f"{at:%Y-%m-%dT%H:%M:%SZ}",
        "output": {"title": title, "summary": summary.encode()[:MAX_SUMMARY_BYTES].decode(errors="ignore")},
    }
    if ours := _check_runs(github, commit, check_name=CHECK_NAME, app_id=app):
        github.call("PATCH", f"check-runs/{ours[0].id}", fields)
    else:
        github.call("POST", "check-runs", {**fields, "head_sha": commit})


def _check_runs(github: GitHubRepository, commit: str, **filters: Any) -> list[_CheckRun]:
    return list(github.each(_CheckRun, f"commits/{commit}/check-runs", "check_runs", **filters))
