"""A token reads a skill repository's entries only while that repository agrees."""

import re

import pytest
from sqlalchemy import delete, select

from tests.support.patterns_to_propose import SKILL, SKILL_TEXT, proved
from wellworn.model.job import RECONCILE
from wellworn.model.settings import SETTINGS_PATH
from wellworn.model.status import Status
from wellworn.skills.entry import append_entry
from wellworn.store import installations, marks, patterns, vectors
from wellworn.store.database import Store
from wellworn.store.schema import whole_schema
from wellworn.usecases.agents.catalogue import catalogue_of
from wellworn.usecases.app.tokens import authenticate, create_token, workspace_for

SECRET = proved("Rotate the zebra keys", ["zebra/keys.txt", "zebra/rota.md"], "the zebra keys expire")
USES = {SETTINGS_PATH: "proposals:\n  skill_repository: acme/skills\n"}


def shares(*names, more=""):
    return {SETTINGS_PATH: f"proposals:\n  shared_with: [{', '.join(names)}]\n{more}"}


@pytest.fixture
def skills(github, sources):
    hosted = github.add_repository("acme/skills", sources[0])
    hosted.push("trunk", {"skills/zebra/SKILL.md": append_entry(SKILL_TEXT, SECRET.markdown)})
    return hosted


@pytest.fixture
def site(github, sources):
    hosted = github.add_repository("acme/site", sources[0], visibility="public")
    hosted.push("trunk", USES)
    return hosted


def store_of(app, repository):
    return Store(app.database, installations.find_repository(app.database, repository.id).repository)


def given(app, repository):
    """The titles that recall can give to a token for this repository."""
    grant = authenticate(app.database, create_token(app.database, repository.name, "dev-1").token)
    catalogue = catalogue_of(workspace_for(app.database, grant))
    assert not catalogue.rows or catalogue.ranker
    return {row.pattern.title for row in catalogue.rows}


def everything_stored(app, repository):
    store = store_of(app, repository)
    tables = [table for table in whole_schema().tables.values() if "repository" in table.c]
    with store.read() as connection:
        return str([connection.execute(select(t).where(t.c.repository == store.repository)).all() for t in tables])


def vector_keys(app):
    with app.database.read() as connection:
        return set(connection.scalars(select(vectors.table.c.key)))


def summary(github, repository):
    return github.own_check(repository)["output"]["summary"]


def test_without_consent_nothing_is_read_and_the_check_run_gives_the_line_to_add(github, skills, site, app):
    app.deliver(github.install(skills, site))
    assert given(app, site) == set()
    assert "zebra" not in everything_stored(app, site)
    assert f"{SETTINGS_PATH} on the default branch of acme/skills" in summary(github, site)
    assert "\nproposals:\n  shared_with: [acme/site]\n" in summary(github, site)

    skills.push("trunk", shares("ACME/Site"))
    app.deliver(github.event(skills, "push"))
    assert given(app, site) == {SECRET.title}


def test_consent_counts_only_on_the_skill_repositorys_default_branch(github, skills, site, app):
    skills.push("wip", shares("acme/site"))
    site.push("trunk", {SETTINGS_PATH: USES[SETTINGS_PATH] + "  shared_with: [acme/site, acme/skills]\n"})
    app.deliver(github.install(skills, site))
    assert given(app, site) == set()


def change_settings(github, repository, text):
    repository.push("trunk", {SETTINGS_PATH: text})
    return [github.event(repository, "push")]


def transfer(github, repository):
    github.rename(repository, repository.name.replace("acme", "other"))
    return [github.remove(repository), github.install(repository, installation=2)]


def archive(github, repository):
    repository.archived = True
    return [github.event(repository, "repository", "archived")]


LOSSES = {
    "the App is removed from it": lambda github, skills, site: [github.remove(skills)],
    "the name is taken off": lambda github, skills, site: change_settings(github, skills, None),
    "its settings break": lambda github, skills, site: change_settings(github, skills, "zebra: 1\n"),
    "it is transferred": lambda github, skills, site: transfer(github, skills),
    "the source is transferred": lambda github, skills, site: transfer(github, site),
    "the setting is removed": lambda github, skills, site: change_settings(github, site, None),
    "the source's settings break": lambda github, skills, site: change_settings(github, site, "a: 1\n"),
    "the source is archived": lambda github, skills, site: archive(github, site),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_every_copy_goes_when_access_does(github, skills, site, app, loss):
    skills.push("trunk", shares("acme/site"))
    app.deliver(github.install(skills, site))
    own = vector_keys(app)
    assert given(app, site) == {SECRET.title}
    embedded = vector_keys(app) - own

    app.deliver(*LOSSES[loss](github, skills, site))

    assert "zebra" not in everything_stored(app, site) + str(github.check_runs[site.id])
    assert (bool(embedded), embedded & vector_keys(app)) == (True, set())
    assert given(app, site) == set()


@pytest.mark.parametrize("first", ["a request", "the reconcile"])
def test_copies_stored_before_consent_was_asked_for_are_never_served(database_url, github, skills, site, app, first):
    skills.push("trunk", shares("acme/site"))
    app.deliver(github.install(skills, site))
    with app.database.write() as connection:
        connection.execute(delete(marks.table).where(marks.table.c.name == "skill repository"))
    if first == "a request":
        assert given(app, site) == set()
    else:
        change_settings(github, skills, None)
        app.do(RECONCILE)
    assert "zebra" not in everything_stored(app, site)


def test_losing_access_rejects_nothing_and_all_comes_back_with_it(github, skills, project, app):
    project.push("trunk", USES)
    skills.push("trunk", shares("acme/project"))
    app.deliver(github.install(skills, project))
    skills.merge(github.proposals(skills)[0].number)
    app.deliver(github.event(skills, "push"))
    store = store_of(app, project)
    patterns.move(store, SECRET.id, Status.PAUSED, who="dev-1", why="It misleads")
    before = {(pattern.id, pattern.status, pattern.markdown) for pattern in patterns.load(store)}

    app.deliver(github.remove(skills))
    assert {status for _, status in patterns.roster(store)} == {"candidate", "paused"}
    assert "zebra" not in everything_stored(app, project)

    app.deliver(github.install(skills))
    assert {(pattern.id, pattern.status, pattern.markdown) for pattern in patterns.load(store)} == before
    assert len(github.proposals(skills)) == 1


@pytest.mark.parametrize(("visibility", "entries"), [("private", 1), ("public", 2)])
def test_an_entry_from_a_more_private_source_stays_out_of_a_public_one(
    github, skills, site, project, app, visibility, entries
):
    project.visibility = visibility
    project.push("trunk", USES)
    skills.push("trunk", shares("acme/project", "acme/site"))
    app.deliver(github.install(skills, project, site))
    skills.merge(github.proposals(skills)[0].number)
    app.deliver(github.event(skills, "push"))
    assert (len(given(app, project)), len(given(app, site))) == (2, entries)

    project.visibility = "private"
    app.deliver(github.event(project, "repository", "privatized"))
    assert given(app, site) == {SECRET.title}
    assert not re.search("app/exporters|add.(an.)?exporter", everything_stored(app, site), re.IGNORECASE)
    assert [status for _, status in patterns.roster(store_of(app, site))] == ["merged"]


def test_the_skill_repositorys_enabled_and_pins_hold(github, skills, project, app):
    project.push("trunk", USES)
    fitting = {SKILL: "---\nname: exporters\ndescription: Add an exporter\n---\n"}
    skills.push("trunk", fitting | shares("acme/project", more="  enabled: false\n"))
    app.deliver(github.install(skills, project))
    assert github.proposals(skills) == []
    assert "`proposals.enabled` is off in acme/skills" in summary(github, project)

    skills.push("trunk", shares("acme/project", more="  pinned: [exporters, zebra]\n"))
    app.deliver(github.event(skills, "push"))
    (proposal,) = github.proposals(skills)
    assert skills.read(SKILL, proposal.branch) == fitting[SKILL]


def test_a_check_run_never_quotes_the_skill_repository(github, skills, site, app):
    site.push("trunk", {SETTINGS_PATH: USES[SETTINGS_PATH] + "upkeep:\n  propose_changes: true\n"})
    skills.push("trunk", shares("acme/site"))
    app.deliver(github.install(skills, site))
    store = store_of(app, site)
    patterns.change(store, SECRET.id, steps=SECRET.steps)
    app.deliver(github.event(site, "push"))
    assert "zebra" in github.proposals(skills)[0].title
    assert f"{skills.url}/pull/1" in summary(github, site)
    assert "zebra" not in summary(github, site)
