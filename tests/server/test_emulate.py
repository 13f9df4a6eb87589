"""A second opinion on the writes and on signed webhooks, from a fake GitHub that we did not write."""

import base64
import json
import shutil
import subprocess
from contextlib import suppress

import httpx
import pytest

from tests.support.app import wait_for
from tests.support.app_github import APP_ID, BOT, SLUG, WEBHOOK_SECRET, private_key
from tests.support.needs import need
from tests.support.postgres import free_port
from wellworn.forge.app import App
from wellworn.forge.app_checks import ensure_check_run
from wellworn.forge.forge import api_forge
from wellworn.forge.repository import GitHubRepository
from wellworn.model.base import now
from wellworn.model.status import Status
from wellworn.server.manifest import EVENTS, PERMISSIONS
from wellworn.store import patterns
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.pacing import propose_due
from wellworn.usecases.proposals.sync import sync

INSTALLATION = 100
REPOSITORY = "/repos/dev-1/project"


@pytest.fixture
def emulate(server, tmp_path, monkeypatch):
    """A client that acts as the repository's owner."""
    program, port = need(shutil.which("emulate"), "the npm package emulate 0.12.2"), free_port()
    # GitHub lists a pull request's events as an issue's. emulate answers 404.
    monkeypatch.setattr(GitHubRepository, "events", lambda github, number: [])
    app = {
        "app_id": APP_ID,
        "slug": SLUG,
        "name": SLUG,
        "private_key": private_key(),
        "permissions": PERMISSIONS,
        "events": EVENTS,
        "webhook_url": f"{server.url}/webhook",
        "webhook_secret": WEBHOOK_SECRET,
        "installations": [{"installation_id": INSTALLATION, "account": "dev-1", "repository_selection": "all"}],
    }
    github = {"users": [{"login": "dev-1"}], "repos": [{"owner": "dev-1", "name": "project"}], "apps": [app]}
    seed = tmp_path / "seed.json"
    seed.write_text(json.dumps({"tokens": {"owner": {"login": "dev-1", "scopes": ["repo"]}}, "github": github}))
    argv = [program, "start", "--service", "github", "--host", "127.0.0.1", "--port", str(port), "--seed", seed]
    with (
        subprocess.Popen(argv, cwd=tmp_path) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", headers={"Authorization": "Bearer owner"}) as owner,
    ):

        def is_up():
            assert process.poll() is None, "emulate did not start"
            with suppress(httpx.TransportError):
                return owner.get(REPOSITORY).is_success

        try:
            wait_for(is_up, "emulate")
            yield owner
        finally:
            process.kill()


def test_a_proposal_is_written_and_its_closing_arrives_signed(emulate, server, queue, sources, workspace_at):
    app, workspace = App(str(emulate.base_url), str(APP_ID), private_key(), 60), workspace_at(sources[1])
    assert [installation.id for installation in app.installations()] == [INSTALLATION]
    (pattern,) = detect(workspace).patterns
    forge = api_forge(app.access(INSTALLATION).api, "dev-1/project", workspace.settings.proposals)

    (proposal,) = propose_due(workspace, forge).opened
    assert propose_due(workspace, forge).opened == []
    (pull,) = emulate.get(f"{REPOSITORY}/pulls", params={"state": "all"}).json()
    assert (pull["draft"], pull["user"]["login"]) == (True, BOT)
    assert sorted(label["name"] for label in pull["labels"]) == ["automated", "learned-pattern"]
    assert "<!-- generated-by: memory-pattern-detector v1 -->" in pull["body"]
    files = forge.github.tree(pull["head"]["sha"])
    assert set(files) == {"README.md", proposal.path, *proposal.links}
    assert [files[link].mode for link in proposal.links] == ["120000"]
    written = emulate.get(f"{REPOSITORY}/contents/{proposal.path}", params={"ref": proposal.branch}).json()
    assert base64.b64decode(written["content"]).decode() == proposal.content

    tip = forge.github.tip("main")
    for title in ("First", "Second"):
        ensure_check_run(forge.github, app.identity.id, tip, title, "A summary", now())
    runs = emulate.get(f"{REPOSITORY}/commits/{tip}/check-runs").json()["check_runs"]
    assert [(run["conclusion"], run["output"]["title"]) for run in runs] == [("neutral", "Second")]

    emulate.patch(f"{REPOSITORY}/pulls/{pull['number']}", json={"state": "closed"}).raise_for_status()
    wait_for(lambda: 'wellworn_webhooks_total{event="pull_request",status="202"}' in server.metrics(), "the webhook")
    assert not [name for name in server.metrics() if 'status="4' in name]
    assert queue.backlog().delayed == 1
    sync(workspace, forge)
    assert patterns.get(workspace.store, pattern.id).status is Status.IGNORED
    assert forge.github.tip(proposal.branch) is None
