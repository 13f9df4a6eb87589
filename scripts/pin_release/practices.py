"""A second project's life: its conventions and lessons are reviewed, and then checks and hooks hold people to them."""

import json
from contextlib import closing
from pathlib import Path

from scripts.pin_release import routines
from scripts.pin_release.project import STORE, Project, dump, record
from scripts.pin_release.wordings import ENTRIES
from tests.released.product import INSTALLATION, Database, queue_jobs, read_entry
from tests.released.release import as_rows, identity
from tests.support.app import InProcess
from tests.support.entire import Entire

# Each pattern, by words that only its entry has.
REJECTED = {"locales": "locales/", "folder": "cd web", "fixtures": "make fixtures", "wish": "mock"}
MERGED = {"client": "make client", "options": "docs/options.md", "flag": "--lib", "remedy": "make migrate"}
MERGED |= {"habit": "just lint", "saved": "python3"}
OWN_SETTINGS = {
    ".claude/settings.json": '{"model": "small", "hooks": {"Stop": []}}\n',
    ".codex/hooks.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}\n',
    ".gemini/settings.json": '{"theme": "dark"}\n',
}


def record_practices(folder):
    entries = as_rows([{"text": text, "read": read_entry(text)} for text in ENTRIES])
    return record(Practices, folder) | {"entries.json": entries}


class Practices(Project):
    def __init__(self, folder, github):
        super().__init__(folder, github, routines.history(folder / "app"))

    def live(self):
        self.facts["rev"] = self.repo.git("rev-parse", "HEAD")
        self.reject()
        self.accept()
        self.check()

    def learn(self, cases, names):
        (self.folder / "cases.json").write_text(as_rows(cases))
        self.wellworn.text("ingest", self.folder / "cases.json")
        self.wellworn.text("detect")
        found = [pattern for pattern in self.wellworn.json("list") if pattern["steps"]]
        for name, words in names.items():
            ids = [pattern["id"] for pattern in found if words in pattern["markdown"]]
            assert len(ids) == 1, f"{words!r} must be in one of {[pattern['markdown'] for pattern in found]}"
            self.ids[name] = ids[0]

    def propose(self, name, *options, count):
        proposal = self.wellworn.json("propose", self.ids[name], *options)
        assert len(proposal["subjects"]) == count, proposal["subjects"]
        return proposal

    def reject(self):
        self.learn(routines.cases()[: len(routines.UNWANTED)], REJECTED)
        self.hosted.close(self.propose("locales", "--alone", count=1)["number"])
        self.hosted.close(self.propose("folder", count=3)["number"])
        self.sync()

    def accept(self):
        routines.save_checkpoints(Entire(self.hosted.path, self.folder))
        self.repo.git("fetch", "-q", self.hosted.path, "refs/heads/entire/*:refs/remotes/origin/entire/*")
        self.learn(routines.cases(), MERGED)
        self.merge(self.propose("options", count=2))  # It is proposed only on request, and brings the other.
        self.merge(self.propose("flag", count=4))
        self.wellworn.text("restore", self.ids["fixtures"])
        self.wellworn.text("detect")
        known = {pattern["id"]: identity(pattern) for pattern in self.wellworn.json("list")}
        self.facts["patterns"] = {name: known[pattern] for name, pattern in self.ids.items()}

    def check(self):
        """Three changes forget the client, and two waive that. The App stops with a job of each kind still to do."""
        github, hosted, client, pulls = self.github, self.hosted, self.ids["client"], {}
        messages = {"forgetful": "", "trailer": f"\n\nWellworn-Skip: {client} Only a comment", "label": "", "late": ""}
        for name, trailer in messages.items():
            hosted.push(name, {routines.SCHEMA: f"{name}\n"}, f"Change the schema{trailer}")
            pulls[name] = hosted.open_pull(name, "Change the schema")
        with closing(Database()) as database:
            app = InProcess(github, database, self.folder / "clones")
            app.deliver(github.install(hosted), github.label(hosted, pulls["label"], f"wellworn-skip:{client}"))
            app.deliver(*(github.pull_event(hosted, pulls[name], "opened") for name in ("forgetful", "trailer")))
        runs = {name: run for name, pull in pulls.items() for run in github.pull_checks(hosted, pull)}
        waiting = [github.rerun(hosted, runs["forgetful"]), github.pull_event(hosted, pulls["late"], "opened")]
        queue_jobs(*waiting, github.event(hosted, "push"), github.install(hosted))
        self.facts |= {"changes": {name: pull.number for name, pull in pulls.items()}, "check runs": runs}

    def hooks(self):
        """Each file of settings before and after `hook install`, and what that noted in the git folder."""
        home = Path.home()
        for name, text in OWN_SETTINGS.items():
            (home / name).parent.mkdir(exist_ok=True)
            (home / name).write_text(text)
        self.wellworn.text("hook", "install")
        settings = {name: {"own": own, "installed": (home / name).read_text()} for name, own in OWN_SETTINGS.items()}
        notes = (self.repo.path / ".git/wellworn-hooks").glob("*.json")
        notes = {str(note.relative_to(self.repo.path)): json.loads(note.read_text()) for note in notes}
        text = as_rows({"settings": settings, "notes": notes}, depth=3)
        for name, place in {**INSTALLATION, "folder": self.folder, "home": home}.items():
            text = text.replace(str(place), f"@{name.upper()}@")
        return text

    def files(self):
        ids = self.ids
        plans = [["propose", ids["fixtures"]], ["retire", ids["client"]], ["rollback", ids["flag"]]]
        queue = dump(self.folder / f"{STORE}-queue")
        return self.written(["list"], plans) | {"hooks.json": self.hooks(), "queue.sql": queue}
