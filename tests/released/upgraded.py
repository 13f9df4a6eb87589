"""A project as a release left it, on GitHub and in a store, for today's code to take over."""

import json
import sqlite3
import subprocess
from contextlib import closing
from datetime import datetime
from pathlib import Path

import sqlalchemy as sa

from tests.released.product import INSTALLATION, Wellworn, create_schema
from tests.support.github_state import FakePull


class Upgraded:
    def __init__(self, release, github, folder):
        self.release, self.github, self.folder = release, github, folder
        self.story = self.json("story.json")
        self.ids = self.story["ids"]
        self.hosted, self.wellworn = self.restore("app"), Wellworn(folder / "app")
        for pull in self.json("pulls.json"):
            times = {name: datetime.fromisoformat(at) for name, at in pull.items() if name.endswith("_at") and at}
            self.hosted.pulls[pull["number"]] = FakePull(**pull | times, head_repository=self.hosted)
            self.hosted.labels.update(pull["labels"])
            github.time = max(github.time, times["updated_at"])

    def text(self, name):
        return self.release.text(name, folder=self.folder, site=self.github.site, home=Path.home(), **INSTALLATION)

    def json(self, name):
        return json.loads(self.text(name))

    def git(self, *args):
        _git("-C", self.folder / "app", *args)

    def restore(self, name):
        """Hosts the repository, with every commit's id as it was, and clones it."""
        source, clone = self.folder / f"{name}.git", self.folder / name
        _git("init", "-q", "--bare", "--template=", "-b", "trunk", source)
        _git("-C", source, "fast-import", "--quiet", input=self.release.text(f"acme/{name}.git.txt").encode())
        hosted = self.github.add_repository(f"acme/{name}", source)
        hosted.git("fetch", "-q", source, "refs/pull/*:refs/pull/*")
        _git("clone", "-q", "--template=", "-c", "user.name=dev-0", "-c", "user.email=dev-0@example.com", source, clone)
        _git("-C", clone, "remote", "set-url", "origin", f"{hosted.url}.git")
        return hosted

    def put_store(self, url):
        url = sa.make_url(url)
        file = url.database if url.drivername == "sqlite" else self.folder / "released.db"
        self.put_database("store.sql", file)
        if url.drivername != "sqlite":
            _copy(sa.create_engine(f"sqlite:///{file}"), sa.create_engine(url.set(drivername="postgresql+psycopg")))

    def put_database(self, name, file):
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript(self.text(name))

    def ingest(self):
        """Reads again the files that the release read."""
        (sessions := self.folder / "sessions").mkdir()
        for file in (self.release.folder / "sessions").iterdir():
            (sessions / file.name).write_text(self.text(f"sessions/{file.name}"))
        self.wellworn.text("ingest", sessions)

    def statuses(self):
        return {pattern["id"]: pattern["status"] for pattern in self.wellworn.json("list")}

    def pull(self, name):
        """The first pull request about one of the story's patterns."""
        about = (one for one in self.story["proposals"] if one["subjects"][0]["id"] == self.ids[name])
        return self.hosted.pulls[next(about)["number"]]


def _git(*args, input=None):
    subprocess.run(["git", *map(str, args)], input=input, check=True)


def _copy(sqlite, postgres):
    """The release's rows, in the tables that its migrations make on PostgreSQL."""
    with sqlite.connect() as source, postgres.begin() as target:
        create_schema(target, source.scalar(sa.text("SELECT version_num FROM wellworn_version")))
        (schema := sa.MetaData()).reflect(target)
        for table in (table for table in schema.sorted_tables if table.name != "wellworn_version"):
            if rows := source.execute(table.select()).mappings().all():
                target.execute(table.insert(), rows)
            if (serial := table.autoincrement_column) is not None:
                sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
                target.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    sqlite.dispose()
    postgres.dispose()
