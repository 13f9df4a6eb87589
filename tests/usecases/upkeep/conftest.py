"""A repository whose exporter recipe was mined, proposed and merged."""

from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.patterns_to_propose import SKILL, SKILL_TEXT
from tests.support.repos import exporters_repo
from wellworn.model.case import Case, FileChange
from wellworn.model.settings import Settings
from wellworn.store import patterns
from wellworn.usecases.default_branch.entries import refresh_entries
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.sessions.ingest import store_cases


class Project:
    """Its clock is the time of its last commit."""

    def __init__(self, repo, workspace):
        self.repo, self.workspace, self.sessions = repo, replace(workspace, clock=lambda: repo.time), 0
        self.id = detect(self.workspace).patterns[0].id

    @property
    def pattern(self):
        return patterns.get(self.workspace.store, self.id)

    def configure(self, **upkeep):
        self.workspace = replace(self.workspace, settings=Settings(upkeep=upkeep))

    def merge(self, proposal):
        self.commit(proposal.title, {proposal.path: proposal.content})

    def commit(self, title, files):
        """And looks at it, as every entry point does before it calls a use case."""
        self.repo.commit(title, files)
        refresh_entries(self.workspace)

    def wait(self, days):
        self.repo.time += timedelta(days=days)

    def add_exporters(self, names, without=None, more=None):
        for number, name in enumerate(names):
            files = self.repo.exporter_files(name)
            files.pop(without, None)
            files |= {more: self.repo.read(more) + f"{name}\n"} if more else {}
            self.repo.commit(f"Add {name} exporter", files, author=f"dev-{number % 3}")

    def work(self, count, *, success, follows=True, task="Add pdf exporter", **fields):
        """Stores this many sessions, and returns their cases."""
        files = [FileChange(action="add", path="app/exporters/pdf.py")]
        files += [FileChange(action="modify", path=path) for path in ("app/registry.py", "docs/formats.md") if follows]
        made = []
        for number in range(self.sessions, self.sessions + count):
            self.repo.time += timedelta(minutes=1)
            own = {"id": f"c{number}", "session": f"s{number}", "time": self.repo.time, "files": files, **fields}
            made.append(Case(task=task, success=success, reward=float(success), **own))
        self.sessions += count
        store_cases(self.workspace, made)
        return made


@pytest.fixture
def detected(tmp_path, workspace_at):
    repo = exporters_repo(tmp_path / "app", files={SKILL: SKILL_TEXT})
    return Project(repo, workspace_at(repo.path))


@pytest.fixture
def merged(detected):
    detected.merge(propose(detected.workspace, detected.id, dry_run=True))
    return detected
