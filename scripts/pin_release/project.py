"""What each story has: a clone, its repository on GitHub and a store. And the files in which they are kept."""

import os
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import fields

from tests.released.product import Wellworn
from tests.released.release import as_rows
from tests.support.app_github import FakeAppGitHub
from tests.support.github import TOKEN
from tests.support.github_serving import on_loopback

STORE = "store.db"
KEPT_VECTORS = 3


def record(story, folder):
    os.environ.update(WELLWORN_DATABASE_URL=f"sqlite:///{folder / STORE}", GH_ENTERPRISE_TOKEN=TOKEN)
    with on_loopback(FakeAppGitHub(folder / "github")) as github:
        project = story(folder, github)
        project.live()
        files = project.files()
    places = {str(folder): "@FOLDER@", github.site: "@SITE@"}
    for place, name in places.items():
        files = {file: text.replace(place, name) for file, text in files.items()}
    return files


class Project:
    def __init__(self, folder, github, repo):
        self.folder, self.github, self.repo, self.ids, self.facts = folder, github, repo, {}, {}
        self.hosted, self.wellworn = self.host("app", repo), Wellworn(repo.path)

    def host(self, name, repo):
        hosted = self.github.add_repository(f"acme/{name}", repo.path)
        repo.git("remote", "add", "origin", f"{hosted.url}.git")
        self.pull(repo, hosted)
        return hosted

    def pull(self, repo, hosted):
        repo.git("fetch", "-q", hosted.path, "trunk:refs/remotes/origin/trunk")
        repo.git("merge", "-q", "--ff-only", "origin/trunk")

    def sync(self):
        self.pull(self.repo, self.hosted)
        self.wellworn.text("sync")

    def merge(self, proposal):
        self.hosted.merge(proposal["number"])
        self.sync()

    def written(self, questions, plans):
        """The files that `Upgraded` reads, with the answers to these commands and the dry runs of these plans."""
        ask = self.wellworn.json
        exports = {f"patterns.{form}": self.folder / f"patterns.{form}" for form in ("md", "json")}
        for file in exports.values():
            self.wellworn.text("export", "--yes", "-o", file)
        answers = {question: ask(*question.split()) for question in questions}
        self.facts |= {"ids": self.ids, "proposals": ask("sync")["proposals"]}
        self.facts["plans"] = [{"command": plan, "proposal": ask(*plan, "--dry-run")} for plan in plans]
        hosted = {repository.name: repository for repository in self.github.repositories.values()}
        with closing(sqlite3.connect(self.folder / STORE)) as connection, connection:
            # Vectors are a cache, and would be most of the file.
            connection.execute("DELETE FROM vectors WHERE rowid > ?", (KEPT_VECTORS,))
        return {
            "story.json": as_rows(self.facts, depth=2),
            "answers.json": as_rows(answers, depth=2),
            "pulls.json": as_rows([_pull_as_json(pull) for pull in self.hosted.pulls.values()]),
            "sessions/cases.json": (self.folder / "cases.json").read_text(),
            "store.sql": dump(self.folder / STORE),
            **{f"exports/{name}": file.read_text() for name, file in exports.items()},
            **{f"{name}.git.txt": _history(repository) for name, repository in hosted.items()},
        }


def dump(database):
    with closing(sqlite3.connect(database)) as connection:
        return "\n".join(connection.iterdump()) + "\n"


def empty_tables(folder):
    with closing(sqlite3.connect(folder / STORE)) as connection:
        tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return [name for name in tables if not connection.execute(f"SELECT 1 FROM {name}").fetchone()]


def _pull_as_json(pull):
    return {field.name: getattr(pull, field.name) for field in fields(pull) if field.name != "head_repository"}


def _history(repository):
    return subprocess.check_output(["git", "--git-dir", repository.path, "fast-export", "--all"]).decode()
