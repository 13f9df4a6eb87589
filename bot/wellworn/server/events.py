"""Which jobs a webhook asks for. Deliveries repeat and come out of order, so an event is only a hint."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field, ValidationError

from wellworn.checking.waivers import waivers_in
from wellworn.errors import InputError
from wellworn.forge.app_checks import PULL_CHECK_NAME
from wellworn.model.base import Model
from wellworn.model.job import Job
from wellworn.sources.checkpoints.layout import is_checkpoint_ref

INSTALLATION_EVENTS = frozenset({"installation", "installation_repositories", "installation_target", "repository"})
EVENTS = frozenset({"push", "pull_request", "check_run", "check_suite", *INSTALLATION_EVENTS})
GitHubId = Annotated[int, Field(strict=True, ge=0, lt=2**63)]


class _Installation(Model):
    id: GitHubId


class _Repository(Model):
    id: GitHubId
    default_branch: str | None = None


class _Label(Model):
    name: str


class _Checks(Model):
    """A run, or a suite of runs."""

    name: str | None = None
    head_sha: Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")] | None = None


class _Payload(Model):
    action: str | None = None
    ref: str | None = None
    installation: _Installation | None = None
    repository: _Repository | None = None
    number: GitHubId | None = None
    changes: dict[str, Any] | None = None
    label: _Label | None = None
    check_run: _Checks | None = None
    check_suite: _Checks | None = None


def jobs_for(event: str, body: bytes) -> list[Job]:
    """None for an event that is of no use to us."""
    try:
        if event not in EVENTS:
            Model.model_validate_json(body)
            return []
        payload = _Payload.model_validate_json(body)
    except ValidationError as invalid:
        error = invalid.errors(include_input=False)[0]
        place = ".".join(map(str, error["loc"])) or "the body"
        raise InputError(f"This is no webhook payload: {place}: {error['msg']}.") from None
    installation, repository = payload.installation, payload.repository
    if installation and event in INSTALLATION_EVENTS:
        return [Job(kind="installation", id=installation.id)]
    if not installation or not repository:
        return []
    visit = Job(kind="repository", id=repository.id, installation=installation.id)
    if event == "push":
        is_default = repository.default_branch is None or payload.ref == f"refs/heads/{repository.default_branch}"
        return [visit] if is_default or is_checkpoint_ref(payload.ref or "") else []
    return list(_for_pull(payload, visit) if event == "pull_request" else _for_rerun(payload, visit))


def _for_pull(payload: _Payload, visit: Job) -> Iterator[Job]:
    if payload.action in ("closed", "reopened"):
        yield visit
    if payload.number and _may_change_findings(payload):
        yield visit.but(kind="pull", pull=payload.number)


def _may_change_findings(payload: _Payload) -> bool:
    if payload.action == "edited":
        return not {"title", "base"}.isdisjoint(payload.changes or ())
    if payload.action in ("labeled", "unlabeled"):
        # A label that was deleted from the repository is not named.
        return payload.label is None or bool(waivers_in((), [payload.label.name]))
    return payload.action in ("opened", "reopened", "synchronize")


def _for_rerun(payload: _Payload, visit: Job) -> Iterator[Job]:
    """A suite has no name, and may hold either kind of run."""
    if payload.action != "rerequested":
        return
    checks = payload.check_run or payload.check_suite or _Checks()
    if checks.name != PULL_CHECK_NAME:
        yield visit
    if checks.name in (PULL_CHECK_NAME, None) and checks.head_sha:
        yield visit.but(kind="rerun", commit=checks.head_sha)
