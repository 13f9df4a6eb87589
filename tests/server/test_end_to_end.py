"""A real server process, with its worker, against the fake GitHub."""

import os
import shutil
import signal
from contextlib import closing

from tests.support.app import Server, app_environment, exporter_files, merge_exporter, wait_for
from tests.support.app_github import WEBHOOK_SECRET, private_key
from tests.support.command import Wellworn
from tests.support.repos import FORMATS
from tests.support.transcripts import RECORDERS
from wellworn.model.base import now
from wellworn.store import workers
from wellworn.store.database import Database
from wellworn.usecases.app.tokens import create_token
from wellworn.usecases.opening import open_workspace
from wellworn.usecases.sessions.ingest import ingest

MARKER = "<!-- generated-by: memory-pattern-detector v1 -->"
LATER_FORMATS = ["avro", "html", "latex", "json", "ini", "orc", "rtf", "pdf", "ods", "xlsx", "sql", "bson"]


def merge_drifted(github, repository, number, name):
    """The recipe gains a changelog line, and loses its docs."""
    files = exporter_files(repository, name)
    del files["docs/formats.md"]
    files["CHANGELOG.md"] = (repository.read("CHANGELOG.md") or "") + f"- Export to {name}\n"
    return github.merge_work(repository, f"Add {name} exporter", files, f"dev-{number % 3}")


def copy_to_a_fork(github, repository, proposal, sources):
    """A stranger's pull request with the proposal's title, body, branch name and labels."""
    fork = github.add_repository("stranger/new", sources[0], fork=True)
    fork.push(proposal.branch, {"NOTES.md": "Mine\n"}, by="stranger")
    copy = repository.open_pull(proposal.branch, proposal.title, proposal.body, "stranger", None, True, fork)
    copy.labels = list(proposal.labels)
    return copy


def test_five_merges_give_one_draft_and_closing_it_is_for_good(github, new, sources, own_home, tmp_path):
    environment, log = app_environment(github.url), tmp_path / "log"
    with Server(environment, log) as server:
        server.settle(github.install(new))
        assert server.status("/readyz") == 200
        assert github.own_check(new)["output"]["title"] == "Nothing to propose now"

        server.settle(*(merge_exporter(github, new, number) for number in range(4)))
        assert github.proposals(new) == []

        fifth = merge_exporter(github, new, 4)
        server.settle(fifth, fifth)
        (proposal,) = github.proposals(new)
        assert proposal.draft
        assert sorted(proposal.labels) == ["automated", "learned-pattern"]
        assert MARKER in proposal.body
        assert "docs/formats.md" in proposal.body

        copy = copy_to_a_fork(github, new, proposal, sources)
        new.close(copy.number, "stranger")
        server.settle(github.event(new, "pull_request", "closed"))
        assert proposal.state == "open"
        assert proposal.branch in new.branches()
        assert github.own_check(new)["output"]["title"] == "Open proposals: 1"

        new.close(proposal.number)
        new.reopen(copy.number, "stranger")
        server.settle(github.event(new, "pull_request", "closed"), github.event(new, "pull_request", "reopened"))
        assert proposal.branch not in new.branches()

        for number, name in enumerate(LATER_FORMATS):
            server.deliver(merge_drifted(github, new, number, name))
        server.settle()
        assert github.proposals(new) == [proposal]
        assert "Learned from 17 changes" in github.own_check(new)["output"]["summary"]
        assert server.stop() == 0

    shutil.rmtree(own_home / "store")
    github.check_runs.clear()
    with Server(environment, log) as server:
        wait_for(lambda: github.own_check(new), "the reconcile to find the installation with no webhook")
        server.settle()
        assert "Learned from 17 changes" in github.own_check(new)["output"]["summary"]
        assert github.proposals(new) == [proposal]
        assert (proposal.state, copy.state) == ("closed", "open")
        assert not any(branch.startswith("bot/") for branch in new.branches())
        assert server.stop() == 0

    assert {entry["level"] for entry in server.logged()} == {"info"}
    for secret in (WEBHOOK_SECRET, private_key().splitlines()[1], *github.tokens):
        assert secret not in log.read_text()


def test_three_agents_transcripts_pushed_by_two_people_become_a_draft(
    github, new, sources, database, tmp_path, monkeypatch
):
    def push_sessions(person, names):
        laptop = f"sqlite:///{tmp_path}/{person}.db"
        agents = zip(RECORDERS, names, strict=True)
        files = [agent(sources[0], f"session-{name}").add_exporter(name).file for agent, name in agents]
        with closing(Database(laptop)) as own, monkeypatch.context() as patch:
            ingest(open_workspace(sources[0], own), files)
            patch.setenv("WELLWORN_DATABASE_URL", laptop)
            patch.setenv("WELLWORN_TOKEN", create_token(database, new.name, person).token)
            assert Wellworn(sources[0]).json("push", server.url)["actor"] == person
        server.settle()

    new.push("trunk", {"app/exporters/__init__.py": ""})
    with Server(app_environment(github.url), tmp_path / "log") as server:
        server.settle(github.install(new))
        push_sessions("dev-1", FORMATS[:3])
        assert github.proposals(new) == []

        # A worker that dies is replaced, with no restart of the server.
        (first,) = (entry for entry in server.logged() if entry["event"] == "worker started")
        os.kill(first["pid"], signal.SIGKILL)
        push_sessions("dev-2", FORMATS[3:6])
        assert first["worker"] not in [beat.worker for beat in workers.living(database, now())]
        assert server.stop() == 0

    (proposal,) = github.proposals(new)
    assert proposal.draft
    assert MARKER in proposal.body
    entry = new.git("diff", "trunk", proposal.branch)
    assert all(step in entry for step in ("app/exporters/<name>.py", "app/registry.py", "make docs", "pytest"))
