"""A clone, its repository on a fake GitHub, and a proved pattern."""

from dataclasses import replace

import pytest

from tests.support.hosted_project import APP_TOKEN, github, project
from tests.support.patterns_to_propose import exporter_pattern, store_pattern
from wellworn.forge.api import Api
from wellworn.forge.forge import api_forge
from wellworn.model.settings import Settings
from wellworn.store import patterns, repositories
from wellworn.store.database import Store
from wellworn.usecases.app.visit import Notes
from wellworn.usecases.proposals.pacing import propose_due
from wellworn.usecases.proposals.propose import propose, propose_change
from wellworn.usecases.proposals.sync import sync

__all__ = ["github", "project"]


class Team:
    """Works as the App does, through the API, or as the command line does, in a worktree."""

    def __init__(self, github, repo, workspace_at, writer):
        self.github, self.repo, self.writer = github, repo, writer
        self.hosted = github.add_repository("acme/app", repo.path)
        repo.git("remote", "add", "origin", f"{self.hosted.url}.git")
        # git goes over "SSH", which runs the server's side here.
        repo.git("config", "url.git@github.test:.insteadOf", f"{github.site}/")
        repo.git("config", "core.sshCommand", f'serve() {{ ${{2%% *}} "{self.hosted.path}"; }}; serve')
        repo.git("config", "ssh.variant", "simple")
        repo.git("fetch", "-q", "origin")
        self.workspace = replace(workspace_at(repo.path), clock=lambda: github.time)
        self.pattern = self.add(exporter_pattern())

    @property
    def forge(self):
        api = Api(APP_TOKEN, self.github.url)
        return api_forge(api, "acme/app", self.workspace.settings.proposals) if self.writer == "api" else None

    def hear_warnings(self):
        notes = Notes()
        self.workspace = replace(self.workspace, progress=notes)
        return notes.warnings

    def configure(self, **proposals):
        self.workspace = replace(self.workspace, settings=Settings(proposals=proposals))

    def add(self, pattern):
        return store_pattern(self.workspace, pattern)

    def new_store(self):
        """Another machine, or this one after its database was deleted. Returns the workspace that was."""
        database, before = self.workspace.store.database, self.workspace
        repository = repositories.ensure(database, f"other:{before.store.repository}", "acme/app")
        self.workspace = replace(before, store=Store(database, repository.id))
        return before

    def propose(self, pattern=None, **options):
        return propose(self.workspace, (pattern or self.pattern).id, forge=self.forge, **options)

    def change(self, kind, *changed):
        return propose_change(self.workspace, kind, changed, why="Its paths have moved.", forge=self.forge)

    def due(self, **options):
        return propose_due(self.workspace, self.forge, **options)

    def sync(self):
        return sync(self.workspace, self.forge)

    def stored(self, pattern=None):
        return patterns.get(self.workspace.store, (pattern or self.pattern).id)

    def status(self, pattern=None):
        return self.stored(pattern).status.value

    def bot_branches(self):
        return {name: sha for name, sha in self.hosted.branches().items() if name != "trunk"}


@pytest.fixture
def team_of(github, workspace_at):
    return lambda repo, writer="api": Team(github, repo, workspace_at, writer)


@pytest.fixture
def team(team_of, project):
    return team_of(project)


@pytest.fixture(params=["worktree", "api"])
def writer(request):
    return request.param


@pytest.fixture
def either(team_of, project, writer):
    return team_of(project, writer)
