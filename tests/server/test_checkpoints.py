"""The App learns from the sessions that a team pushes with Entire."""

import shutil
from contextlib import closing

import pytest

from tests.support.entire import BRANCH, Entire
from wellworn.model.settings import SETTINGS_PATH
from wellworn.sources.checkpoints.listing import checkpoint_tips
from wellworn.sources.git import Git
from wellworn.store import cases, installations
from wellworn.store.database import Database, Store
from wellworn.usecases.app.tokens import create_token
from wellworn.usecases.opening import open_workspace
from wellworn.usecases.sessions.ingest import ingest
from wellworn.usecases.sessions.push import Team, push


@pytest.fixture
def entire(new, tmp_path):
    return Entire(new.path, tmp_path)


def sessions(app, repository):
    store = Store(app.database, installations.find_repository(app.database, repository.id).repository)
    return cases.load(store, history=False)


def pushed(github, repository, ref=BRANCH):
    event, payload = github.event(repository, "push")
    return event, payload | {"ref": ref}


def fetched(app, repository):
    return checkpoint_tips(Git(app.context.clones.folder / f"{repository.id}.git"))


def test_a_push_of_checkpoints_becomes_a_proposal_and_is_not_fetched_again(github, new, app, entire):
    app.deliver(github.install(new))
    for day, name in enumerate(["csv", "xml", "yaml", "toml", "avro", "html"]):
        entire.save(entire.session(name, day=day * 3).add_exporter(name), by=f"dev-{day % 3}", own_ref=day > 3)
    app.deliver(pushed(github, new, "refs/heads/other"))
    assert sessions(app, new) == []

    app.deliver(pushed(github, new))
    read = sessions(app, new)
    assert [(case.actor, case.unverified) for case in read] == [(f"dev-{day % 3}", True) for day in range(6)]
    assert "make docs" in github.proposals(new)[0].body

    shutil.rmtree(app.context.clones.folder)
    app.deliver(pushed(github, new))
    assert (fetched(app, new), sessions(app, new)) == ([], read)

    entire.save(entire.session("ini", day=40).add_exporter("ini"))
    app.deliver(pushed(github, new))
    assert len(sessions(app, new)) == 7


def test_checkpoints_alone_become_a_proposal_of_lessons(github, new, app, entire):
    entire.save_a_lesson()
    app.deliver(github.install(new))
    (pull,) = github.proposals(new)
    assert (pull.draft, "python3" in pull.title) == (True, True)
    assert "command not found: python" in new.git("show", "--format=", pull.sha)


def test_an_unreadable_transcript_is_in_the_check_run_and_is_not_read_again(github, new, app, entire):
    entire.save(b"Not a transcript", session_id="s1")
    app.deliver(github.install(new))
    assert "Not read: 1 transcript" in str(github.own_check(new)["output"])
    entire.save(entire.session("s2").add_exporter("csv"))
    app.deliver(pushed(github, new))
    assert ("Not read" in str(github.own_check(new)["output"]), len(sessions(app, new))) == (False, 1)


def test_checkpoints_that_were_deleted_leave_the_clone(github, new, app, entire):
    entire.save(entire.session("s1").add_exporter("csv"))
    app.deliver(github.install(new))
    entire.git("update-ref", "-d", BRANCH)
    app.deliver(pushed(github, new))
    assert (fetched(app, new), "could not" in str(github.own_check(new)["output"])) == ([], False)


def test_with_the_setting_off_nothing_is_fetched(github, new, app, entire):
    new.push("trunk", {SETTINGS_PATH: "mining:\n  checkpoints: false\n"})
    entire.save(entire.session("s1").add_exporter("csv"))
    app.deliver(github.install(new))
    assert (fetched(app, new), sessions(app, new)) == ([], [])


def test_a_session_that_its_owner_sends_replaces_the_checkpoints_copy(
    github, new, app, server, database, entire, sources, tmp_path
):
    session = entire.session("s1").add_exporter("csv")
    checkpoint = entire.save(session)
    app.deliver(github.install(new))
    with closing(Database(f"sqlite:///{tmp_path}/own.db")) as own_store:
        workspace = open_workspace(sources[0], own_store)
        ingest(workspace, [session.file])
        push(workspace, Team.at(server.url, create_token(database, "acme/new", "ann").token))
    assert [(c.actor, c.unverified, c.checkpoints) for c in sessions(app, new)] == [("ann", False, (checkpoint,))]
