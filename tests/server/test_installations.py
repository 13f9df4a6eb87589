"""Where the App is installed, and what it deletes when it no longer is."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

import pytest
from sqlalchemy import func, select

from tests.support.app import InProcess
from tests.support.github_state import Refusal
from wellworn.forge.errors import GitHubError
from wellworn.model.base import now
from wellworn.model.job import RECONCILE, Job, Postponed
from wellworn.server.runner import Runner
from wellworn.store import installations, runs
from wellworn.store.schema import whole_schema
from wellworn.usecases.app.jobs import do_job
from wellworn.usecases.app.tokens import authenticate, create_token


def names(database, installation=1):
    return [member.name for member in installations.repositories_of(database, installation)]


def visits(github, repository):
    """Each asks git twice: for the default branch, and whether there are checkpoints."""
    return github.requests.count(("GET", f"/{repository.name}.git/info/refs")) / 2


def test_uninstalling_deletes_all_of_its_data_and_none_of_anothers(database_url, github, project, new, app, database):
    app.deliver(github.install(project), github.install(new, installation=2))
    gone, token = installations.find_repository(database, project.id), create_token(database, project.name, "dev-1")
    assert github.proposals(project)

    app.deliver(github.uninstall())

    with database.read() as connection:
        for table in whole_schema().tables.values():
            if "repository" in table.c:
                assert not connection.scalar(select(func.count()).where(table.c.repository == gone.repository)), table
    assert [installation.id for installation in installations.every(database)] == [2]
    assert names(database, 2) == [new.name]
    assert authenticate(database, token.token) is None
    assert [clone.name for clone in app.context.clones.folder.glob("*.git")] == [f"{new.id}.git"]


def test_a_late_event_about_a_removal_deletes_nothing_that_is_installed(github, new, app, database):
    app.deliver(github.install(new), ("installation", {"action": "deleted", "installation": {"id": 1}}))
    assert names(database) == [new.name]


def test_a_server_that_answers_404_to_everything_gets_nothing_deleted(github, new, app, database):
    app.deliver(github.install(new))
    github.fail("GET", "", 404, times=10)
    with pytest.raises(GitHubError, match="WELLWORN_GITHUB_URL"):
        app.do(Job(kind="installation", id=1))
    assert names(database) == [new.name]


def test_repositories_are_added_renamed_and_removed(github, new, sources, app, database):
    github.page_size = 1
    other = github.add_repository("acme/other", sources[0], visibility="public")
    app.deliver(github.install(new), github.install(other))
    before = installations.find_repository(database, new.id)
    github.rename(new, "acme/renamed")
    app.deliver(github.event(new, "repository", "renamed"))
    assert names(database) == ["acme/renamed", "acme/other"]
    assert installations.find_repository(database, new.id).repository == before.repository
    app.deliver(github.remove(other))
    assert names(database) == ["acme/renamed"]


def test_a_departed_repository_that_github_will_not_speak_of_holds_up_no_other(github, new, sources, app, database):
    removed, added = (github.add_repository(f"acme/{name}", sources[0]) for name in ("removed", "added"))
    app.deliver(github.install(new, removed))
    github.remove(new), github.remove(removed), github.install(added)
    github.fail("GET", "/repos/acme/new/installation", Refusal(451, "Repository access blocked"))
    followers = []
    with pytest.raises(GitHubError, match="blocked"):
        followers.extend(do_job(app.context, Job(kind="installation", id=1)))
    assert ([job.id for job in followers], names(database)) == ([added.id], ["acme/new", "acme/added"])


@pytest.mark.parametrize("first", [0, 1])
def test_a_transfer_keeps_what_was_learned_and_ends_the_old_owners_tokens(github, new, app, database, first):
    app.deliver(github.install(new))
    before, token = installations.find_repository(database, new.id), create_token(database, new.name, "dev-1")
    github.rename(new, "other/new")
    events = [github.remove(new), github.install(new, installation=2)]
    app.deliver(events[first])
    app.deliver(events[1 - first])
    after = installations.find_repository(database, new.id)
    assert (after.repository, after.name, after.installation) == (before.repository, "other/new", 2)
    assert authenticate(database, token.token) is None


def test_a_suspended_installation_is_left_alone_and_caught_up_with_afterwards(github, new, app, database):
    app.deliver(github.install(new))
    token = create_token(database, new.name, "dev-1")
    app.deliver(github.suspend(), github.event(new, "push"))
    assert (visits(github, new), authenticate(database, token.token)) == (1, None)
    app.deliver(github.suspend(suspended=False))
    assert visits(github, new) == 2
    assert authenticate(database, token.token).actor == "dev-1"


def test_a_push_that_comes_while_its_repository_is_being_stored_leaves_it_due(github, new, app, database, queue):
    github.install(new)
    push, stamped = Job(kind="repository", id=new.id, installation=1), now()
    Runner(database, queue, partial(do_job, app.context), retry=3600).perform(push, now())
    # The row that the push could not see yet bears a time from before the push's job.
    list(do_job(app.context, Job(kind="installation", id=1)))
    installations.change_repository(database, new.id, changed=stamped)
    assert list(do_job(app.context, Job(kind="installation", id=1))) == [push]


def test_an_event_for_an_unknown_repository_stands_in_for_the_lost_installation_event(github, new, app):
    github.install(new)
    app.deliver(github.event(new, "push"))
    assert github.own_check(new)


def test_the_reconcile_makes_up_for_lost_webhooks_and_leaves_quiet_repositories_for_a_day(
    github, project, new, app, database
):
    github.install(project, new)
    app.do(RECONCILE)
    app.do(RECONCILE)
    (proposal,) = github.proposals(project)
    project.close(proposal.number)
    app.do(RECONCILE)
    assert proposal.branch not in project.branches()
    assert visits(github, new) == 1

    new.push("trunk", {"NOTES.md": "Notes\n"})
    app.do(RECONCILE)
    assert visits(github, new) == 2
    runs.put(database, runs.Run(subject=f"repository:{new.id}", covered=now() - timedelta(hours=25)))
    installations.change_repository(database, new.id, changed=now() - timedelta(hours=26))
    app.do(RECONCILE)
    assert visits(github, new) == 3

    github.uninstall()
    app.do(RECONCILE)
    assert installations.every(database) == []


def test_a_rate_limit_holds_back_its_whole_installation_and_no_other(github, new, sources, app):
    sibling, unrelated = (github.add_repository(name, sources[0]) for name in ("acme/sibling", "other/unrelated"))
    app.deliver(github.install(new, sibling))
    github.rate_limit("GET", "/repos/acme/new$", 600)
    with pytest.raises(Postponed) as postponed:
        app.deliver(github.event(new, "push"))
    assert timedelta(seconds=500) < postponed.value.until - now() <= timedelta(seconds=600)
    asked = len(github.requests)
    with pytest.raises(Postponed):
        app.deliver(github.event(sibling, "push"))
    assert len(github.requests) == asked
    app.deliver(github.install(unrelated, installation=2))
    assert github.own_check(unrelated)


def test_the_cap_holds_across_an_installation_also_from_an_empty_database(github, sources, database, tmp_path):
    first, second = (github.add_repository(f"acme/{name}", sources[1]) for name in ("first", "second"))
    InProcess(github, database, tmp_path / "clones", cap=1).deliver(github.install(second))
    installations.remove(database, 1)
    app = InProcess(github, database, tmp_path / "clones", cap=1)
    app.deliver(github.install(first))
    assert github.proposals(first) == []
    assert "reached its cap (1)" in github.own_check(first)["output"]["summary"]

    second.merge(github.proposals(second)[0].number)
    app.deliver(github.event(second, "pull_request", "closed"))
    app.do(RECONCILE)
    assert len(github.proposals(first)) == 1


def test_workers_that_reserve_at_once_share_the_cap(database_url, database):
    installations.put(database, installations.Installation(id=2**40, app="77", suspended=False))
    for number in range(8):
        values = {"installation": 2**40, "state": "", "changed": now()}
        installations.put_repository(database, 2**40 + number, f"acme/{number}", **values)
    members = installations.repositories_of(database, 2**40)
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda member: installations.reserve_proposals(database, member, 2, 5), members)) == 5
