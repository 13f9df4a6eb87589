"""Check runs and commit statuses: other people's results, and the App's own check runs."""

from datetime import datetime
from typing import Any

from wellworn.forge.answers import Numbered, Pull
from wellworn.forge.errors import GitHubError
from wellworn.forge.repository import GitHubRepository
from wellworn.model.base import Model, now
from wellworn.model.check_run import Annotation, CheckRun
from wellworn.model.hashes import digest
from wellworn.model.merge import Check, Verdict

CHECK_NAME = "wellworn"
PULL_CHECK_NAME = "wellworn check"
MAX_TEXT_BYTES = 65_535
MAX_TITLE = 255
GONE = (404, 422)
"""GitHub's answers about a commit that it no longer has."""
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
    external_id: str | None = None

    @property
    def pull(self) -> int | None:
        """Of a run that `ensure_pull_run` wrote."""
        number = (self.external_id or "").partition(" ")[0]
        return int(number) if number.isdecimal() else None


class _Status(Model):
    context: str
    state: str


def read_checks(github: GitHubRepository, commit: str) -> list[Check]:
    """The latest result of each check on a commit."""
    try:
        # Were a finding to make a case a failure, no exception to a convention would ever count against it.
        runs = [run for run in _check_runs(github, commit) if run.name != PULL_CHECK_NAME]
        statuses = list(github.each(_Status, f"commits/{commit}/status", "statuses"))
    except GitHubError as error:
        if error.status in GONE:
            return []
        raise
    # A workflow that ran twice, such as after its title was edited, leaves both runs.
    latest = {(run.app, run.name): run for run in sorted(runs, key=lambda run: run.id)}
    results = [(run.name, run.conclusion) for run in latest.values()] + [(s.context, s.state) for s in statuses]
    return [Check(name=name, verdict=VERDICTS[state]) for name, state in results if state in VERDICTS]


def ensure_check_run(github: GitHubRepository, app: int, commit: str, title: str, summary: str, at: datetime) -> None:
    """One for each commit. It is neutral, so it never blocks anything."""
    fields = _fields(CHECK_NAME, CheckRun("neutral", title, summary), at)
    if ours := _check_runs(github, commit, check_name=CHECK_NAME, app_id=app):
        github.call("PATCH", f"check-runs/{ours[0].id}", fields)
    else:
        github.call("POST", "check-runs", {**fields, "head_sha": commit})


def ensure_pull_run(
    github: GitHubRepository, app: int, pull: Pull, run: CheckRun, *, only_to_replace: bool = False
) -> None:
    """GitHub never takes an annotation off a run. So other annotations need a new run, which hides the last one."""
    earlier = _check_runs(github, pull.head.sha, check_name=PULL_CHECK_NAME, app_id=app)
    last = max(earlier, key=lambda one: one.id, default=None)
    if only_to_replace and not (last and last.pull == pull.number):
        return
    annotations = [_annotation(one) for one in run.annotations]
    mark = f"{pull.number} {digest(str(annotations))}"
    fields = {**_fields(PULL_CHECK_NAME, run, now()), "external_id": mark}
    if last and last.external_id == mark:
        # Even if it says the same: after a re-run, GitHub shows it as queued until it is written.
        github.call("PATCH", f"check-runs/{last.id}", fields)
    else:
        output = {**fields["output"], "annotations": annotations}
        github.call("POST", "check-runs", {**fields, "output": output, "head_sha": pull.head.sha})


def pulls_checked_at(github: GitHubRepository, app: int, commit: str) -> list[int]:
    try:
        runs = _check_runs(github, commit, check_name=PULL_CHECK_NAME, app_id=app)
    except GitHubError as error:
        if error.status in GONE:
            return []
        raise
    return sorted({run.pull for run in runs if run.pull})


def _fields(name: str, run: CheckRun, at: datetime) -> dict[str, Any]:
    return {
        "name": name,
        "status": "completed",
        "conclusion": run.conclusion,
        "completed_at": f"{at:%Y-%m-%dT%H:%M:%SZ}",
        "output": {"title": run.title, "summary": _cut(run.summary)},
    }


def _annotation(annotation: Annotation) -> dict[str, Any]:
    return {
        "path": annotation.path,
        "start_line": annotation.line,
        "end_line": annotation.line,
        "annotation_level": annotation.level,
        "title": annotation.title[:MAX_TITLE],
        "message": _cut(annotation.message),
    }


def _cut(text: str) -> str:
    return text.encode()[:MAX_TEXT_BYTES].decode(errors="ignore")


def _check_runs(github: GitHubRepository, commit: str, **filters: Any) -> list[_CheckRun]:
    return list(github.each(_CheckRun, f"commits/{commit}/check-runs", "check_runs", **filters))
