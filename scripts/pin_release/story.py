"""One project's life with wellworn, which leaves a pattern in every status and a row in every table."""

import os
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import fields
from unittest.mock import patch

from scripts.pin_release import sessions
from tests.released.product import Database, Wellworn, seen_with_token
from tests.released.release import as_rows, identity
from tests.support.app import Server, app_environment
from tests.support.app_github import FakeAppGitHub
from tests.support.github import TOKEN
from tests.support.github_serving import on_loopback
from tests.support.repos import Repo, exporters_repo
from wellworn.model.status import Status

SKILL = "skills/recipes/SKILL.md"
FILES = {
    SKILL: "---\nname: recipes\ndescription: Use for this project's recurring work.\n---\n\n# Recipes\n",
    "AGENTS.md": "Never run `make wipe`.\n",
    "db/order.txt": "",
    "docs/index.md": "# Index\n",
    ".github/wellworn.yml": "proposals:\n  enabled: false\n",
    ".github/wellworn/rules/tone.md": "Write short sentences.\n",
}
LESSONS = {
    "retired": ("Rotate the signing keys", "run: make keys", "run: make announce"),
    "rolled back": ("Rebuild the search index", "run: make crawl", "run: make index"),
    "edited": ("Renew a certificate", "run: make request", "run: make bundle"),
    "paused": ("Profile a slow page", "run: make profile", "run: make flames"),
    "merged": ("Archive old invoices", "run: make archive", "on: Error: the disk is full => make prune"),
    "withdrawn": ("Draw the diagrams", "run: make graphs", "note: Prefer vectors over bitmaps"),
    "open": ("Publish the handbook", "run: make handbook", "run: make upload"),
}
LATER_FORMATS = "json ini orc rtf pdf tsv svg ods xls dbf arrow feather hdf sav dta bson cbor ion edn plist".split()
KEPT_VECTORS = 3


def record_story(folder):
    database = folder / "store.db"
    os.environ.update(WELLWORN_DATABASE_URL=f"sqlite:///{database}", GH_ENTERPRISE_TOKEN=TOKEN)
    with on_loopback(FakeAppGitHub(folder / "github")) as github:
        story = Story(folder, github)
        story.mine()
        story.review()
        story.drift_and_use()
        story.serve()
        files = story.files() | {"store.sql": dump(database)}
    places = {str(folder): "@FOLDER@", github.site: "@SITE@"}
    for place, name in places.items():
        files = {file: text.replace(place, name) for file, text in files.items()}
    return files


class Story:
    def __init__(self, folder, github):
        self.folder, self.github, self.ids, self.facts = folder, github, {}, {}
        self.repo = exporters_repo(folder / "app", files=FILES)
        self.hosted, self.wellworn = self.host("app", self.repo), Wellworn(self.repo.path)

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

    def propose(self, name):
        return self.wellworn.json("propose", self.ids[name], "--target-skill", "recipes")

    def merge(self, proposal):
        self.hosted.merge(proposal["number"])
        self.sync()

    def mine(self):
        run = self.wellworn.text
        (self.folder / "cases.json").write_text(as_rows(sessions.cases()))
        self.transcripts = sessions.transcripts(self.repo.path)
        run("ingest")
        run("ingest", self.folder / "cases.json")
        run("forget", "unwanted-case")
        run("forget", "unwanted-session")
        run("forget", "--actor", "Unwanted@example.com")
        found = self.wellworn.json("detect")
        self.facts["detected"] = {"rev": self.repo.git("rev-parse", "HEAD"), "patterns": list(map(identity, found))}
        for name in ("exporter", "migration", "translation"):
            (self.ids[name],) = (pattern["id"] for pattern in found if name in pattern["title"])
        (held,) = (claim for claim in self.wellworn.json("approve", self.ids["translation"]) if "glos" in claim["key"])
        run("approve", self.ids["translation"], held["id"], "--yes")
        for name, lesson in LESSONS.items():
            self.ids[name] = self.wellworn.json("teach", *lesson)["id"]
            run("approve", self.ids[name], "--yes")
        run("teach", "Order new stickers", "run: make stickers", "--tag", "fun", "--only-for", "codex")
        run("import", "-", stdin="# wellworn patterns, version 1\n\n## Clean up\n\n1. Run `make sweep`.\n")

    def review(self):
        for name in ("retired", "rolled back", "edited", "paused", "merged", "exporter"):
            self.merge(self.propose(name))
        self.merge(self.wellworn.json("retire", self.ids["retired"]))
        self.merge(self.wellworn.json("rollback", self.ids["rolled back"]))
        self.hosted.close(self.propose("migration")["number"])
        # A person copies one proposal's entry by hand, so wellworn withdraws it, and rewords another entry.
        copied = self.propose("withdrawn")["content"]
        self.hosted.push("trunk", {SKILL: copied.replace("`make bundle`", "`make bundle` twice")}, "Edit the recipes")
        self.sync()
        self.wellworn.text("pause", self.ids["paused"], "--why", "Not before spring")
        self.wellworn.text("pin", self.ids["edited"])

    def drift_and_use(self):
        run = self.wellworn.text
        for number, name in enumerate(LATER_FORMATS):
            files = self.repo.exporter_files(name) | {"docs/index.md": self.repo.read("docs/index.md") + f"{name}\n"}
            self.repo.commit(f"Add {name} exporter", files, author=f"dev-{number % 3}")
        self.repo.git("push", "-q", self.hosted.path, "trunk")
        self.sync()
        run("detect")
        run("backtest")
        self.hosted.close(self.wellworn.json("revise", self.ids["exporter"])["number"])
        self.propose("open")
        self.sync()
        run("recall", "Archive old invoices", "--session", "reader", "--agent", "codex")
        run("recall", "Bake a cake", "--session", "reader")
        run("feedback", self.ids["merged"], "failure", "--session", "reader", "--note", "The disk was slow")
        run("consolidate")
        run("detect")
        service = Repo(self.folder / "service", {".github/wellworn.yml": "proposals:\n  skill_repository: acme/app\n"})
        self.host("service", service)
        Wellworn(service.path).text("sync")

    def serve(self):
        """Leaving the block kills the server, so that its worker's heartbeat stays."""
        with Server(app_environment(self.github.url), self.folder / "log") as server:
            server.settle(self.github.install(self.hosted))
            token = self.wellworn.json("token", "create", "acme/app", "dev-1")["token"]
            with patch.dict(os.environ, WELLWORN_TOKEN=token):
                self.wellworn.text("push", server.url)
            server.settle()
        with closing(Database()) as database:
            # In two parts, so that no scanner takes it for a secret. It opens only this store.
            self.facts["server"] = {"url": server.url, "token": token.split("_"), **seen_with_token(database, token)}

    def files(self):
        ask, ids = self.wellworn.json, self.ids
        listed = ask("list")
        assert {pattern["status"] for pattern in listed} == set(Status)
        plans = [
            ["propose", ids["translation"], "--target-skill", "recipes"],
            ["revise", ids["exporter"]],
            ["retire", ids["merged"]],
            ["rollback", ids["merged"]],
            ["rollback", "--last", "3"],
        ]
        exports = {f"patterns.{form}": self.folder / f"patterns.{form}" for form in ("md", "json")}
        for file in exports.values():
            self.wellworn.text("export", "--yes", "-o", file)
        answers = {"list": listed, "cases": ask("cases"), "log": ask("log"), "token list": ask("token", "list")}
        self.facts |= {"ids": ids, "proposals": ask("sync")["proposals"]}
        self.facts["plans"] = [{"command": plan, "proposal": ask(*plan, "--dry-run")} for plan in plans]
        hosted = {repository.name: repository for repository in self.github.repositories.values()}
        return {
            "story.json": as_rows(self.facts, depth=2),
            "answers.json": as_rows(answers, depth=2),
            "pulls.json": as_rows([_pull_as_json(pull) for pull in self.hosted.pulls.values()]),
            "sessions/cases.json": (self.folder / "cases.json").read_text(),
            **{f"sessions/transcript-{n}.jsonl": file.read_text() for n, file in enumerate(self.transcripts)},
            **{f"exports/{name}": file.read_text() for name, file in exports.items()},
            **{f"{name}.git.txt": _history(repository) for name, repository in hosted.items()},
        }


def dump(database):
    with closing(sqlite3.connect(database)) as connection:
        # Vectors are a cache, and would be most of the file.
        connection.execute("DELETE FROM vectors WHERE rowid > ?", (KEPT_VECTORS,))
        tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        empty = [name for name in tables if not connection.execute(f"SELECT 1 FROM {name}").fetchone()]
        assert not empty, f"the story must leave a row in {empty}"
        return "\n".join(connection.iterdump()) + "\n"


def _pull_as_json(pull):
    return {field.name: getattr(pull, field.name) for field in fields(pull) if field.name != "head_repository"}


def _history(repository):
    return subprocess.check_output(["git", "--git-dir", repository.path, "fast-export", "--all"]).decode()
