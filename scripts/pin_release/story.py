"""One project's life with wellworn, which leaves a pattern in every status and a row in every table."""

import os
from contextlib import closing
from unittest.mock import patch

from scripts.pin_release import sessions
from scripts.pin_release.project import Project, empty_tables, record
from tests.released.product import Database, Wellworn, seen_with_token
from tests.released.release import as_rows, identity
from tests.support.app import Server, app_environment
from tests.support.repos import Repo, exporters_repo
from wellworn.model.status import Status

SKILL, SETTINGS = "skills/recipes/SKILL.md", ".github/wellworn.yml"
FILES = {
    SKILL: "---\nname: recipes\ndescription: Use for this project's recurring work.\n---\n\n# Recipes\n",
    "AGENTS.md": "Never run `make wipe`.\n",
    "db/order.txt": "",
    "docs/index.md": "# Index\n",
    SETTINGS: "proposals:\n  enabled: false\n",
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


def record_story(folder):
    files = record(Story, folder)
    assert not (empty := empty_tables(folder)), f"the story must leave a row in {empty}"
    return files


class Story(Project):
    def __init__(self, folder, github):
        super().__init__(folder, github, exporters_repo(folder / "app", files=FILES))

    def live(self):
        self.mine()
        self.review()
        self.drift_and_use()
        self.serve()

    def propose(self, name):
        return self.wellworn.json("propose", self.ids[name], "--target-skill", "recipes")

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
        service = Repo(self.folder / "service", {SETTINGS: "proposals:\n  skill_repository: acme/app\n"})
        self.host("service", service)
        self.hosted.push("trunk", {SETTINGS: FILES[SETTINGS] + "  shared_with: [acme/service]\n"}, "Share the skills")
        self.sync()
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
        ids = self.ids
        assert {pattern["status"] for pattern in self.wellworn.json("list")} == set(Status)
        entry = self.wellworn.json("show", ids["exporter"])["markdown"]
        assert "\nChecked when: " in entry and "\nModel it on " in entry
        plans = [
            ["propose", ids["translation"], "--target-skill", "recipes"],
            ["revise", ids["exporter"]],
            ["retire", ids["merged"]],
            ["rollback", ids["merged"]],
            ["rollback", "--last", "3"],
        ]
        transcripts = {f"sessions/transcript-{n}.jsonl": file.read_text() for n, file in enumerate(self.transcripts)}
        return self.written(["list", "cases", "log", "token list"], plans) | transcripts
