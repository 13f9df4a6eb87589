"""Each merged convention is kept up alone, by its paths."""

from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.conventions import convention, needed
from tests.support.patterns_to_propose import store_pattern
from tests.support.repos import Repo
from wellworn.entries.render import written
from wellworn.model.status import Status
from wellworn.skills.entry import find_entries
from wellworn.skills.listings import CONVENTIONS
from wellworn.store import cases, patterns
from wellworn.usecases.default_branch.entries import refresh_entries
from wellworn.usecases.measures.gates import quarantine_conflicts
from wellworn.usecases.patterns.history import history_cases
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.upkeep.audit import audit
from wellworn.usecases.upkeep.consolidate import consolidate
from wellworn.usecases.upkeep.pause import pause
from wellworn.usecases.upkeep.revise import revise, rollback

PROTO = convention("proto/**/*.proto", needed("gen/**", generated=True, made_with="make proto"))
DRIVERS = convention("db/sqlite/<name>.go", "db/mysql/<name>.go", needed("NEWS.md", usually=True))
LOCALES = convention("locales/en.json", needed("locales/*.json", every=True))
FRAGMENTS = convention("src/**", needed("changelog.d/<name>.md", "add"))
FILES = "proto/v1/a.proto gen/a.go db/sqlite/a.go db/mysql/a.go db/mysql/b.go NEWS.md locales/en.json locales/de.json"
GUIDE = "# Rules\n\n- Never edit generated files in `gen/`.\n- After changing a `.proto`, run `make proto`.\n"


class Kept:
    def __init__(self, path, workspace_at):
        self.repo = Repo(path, {**dict.fromkeys([*FILES.split(), "src/a.py"], "\n"), "AGENTS.md": GUIDE})
        self.workspace = replace(workspace_at(path), clock=lambda: self.repo.time)
        for pattern in (PROTO, DRIVERS, LOCALES, FRAGMENTS):
            store_pattern(self.workspace, pattern)
        self.quarantined = quarantine_conflicts(self.workspace)
        self.proposal = self.merge(propose(self.workspace, PROTO.id, dry_run=True))

    def merge(self, proposal):
        self.repo.commit(proposal.title, {proposal.path: proposal.content})
        refresh_entries(self.workspace)
        return proposal

    def change(self, *paths, times=1):
        for _ in range(times):
            self.repo.commit("Work", dict.fromkeys(paths, f"{self.repo.time}\n"))

    def store_history(self):
        cases.replace_history(self.workspace.store, history_cases(self.workspace, self.workspace.git.resolve("HEAD")))

    def findings(self):
        return [(one.kind, one.pattern, one.message) for one in audit(self.workspace).findings]

    def stored(self, pattern):
        return patterns.get(self.workspace.store, pattern.id)


@pytest.fixture
def kept(tmp_path, workspace_at, monkeypatch):
    for module in ("usecases.embed", "usecases.measures.chances"):
        monkeypatch.setattr(f"wellworn.{module}.embed", lambda *_: pytest.fail("A convention needs no model."))
    return Kept(tmp_path / "app", workspace_at)


def test_what_a_guide_states_is_proposed_and_passes_the_audit_as_does_an_absent_folder_of_fragments(kept):
    assert (kept.quarantined, len(kept.proposal.patterns), kept.findings()) == ([], 4, [])
    assert kept.proposal.body.count("says this in prose") == 1
    assert "`AGENTS.md`, line 4, says this in prose" in kept.proposal.body


def test_a_plain_ban_quarantines_and_an_entry_that_checks_the_same_is_a_duplicate(kept):
    kept.repo.commit("Freeze the docs", {"AGENTS.md": f"{GUIDE}- Never edit files in `docs/`.\n"})
    banned = store_pattern(kept.workspace, convention("cli.py", "docs/cli.md"))
    repeat = store_pattern(kept.workspace, convention("proto/v1/*.proto", "gen/**"))
    namesake = store_pattern(kept.workspace, convention("api.yml", "gen/**", title=PROTO.title))
    assert [pattern.id for pattern in quarantine_conflicts(kept.workspace)] == [banned.id]
    proposal = propose(kept.workspace, namesake.id, dry_run=True)
    assert (repeat.id not in proposal.content, proposal.patterns) == (True, (namesake.id,))


def test_a_trigger_or_a_need_that_has_gone_is_flagged_for_its_own_entry(kept):
    kept.repo.commit("Drop things", {"proto/v1/a.proto": None, "NEWS.md": None})
    assert set(kept.findings()) == {
        ("gone", PROTO.id, "`proto/` no longer exists"),
        ("gone", DRIVERS.id, "`NEWS.md` no longer exists"),
    }


def test_a_step_is_contradicted_by_changes_that_touch_the_wrong_twin_or_part_of_a_set(kept):
    kept.change("db/sqlite/a.go", "db/mysql/b.go", "locales/en.json", "proto/v1/a.proto", "gen/v1/new.go", times=5)
    assert {(pattern, message.rpartition(" ")[2]) for _, pattern, message in kept.findings()} == {
        (DRIVERS.id, "`db/mysql/<name>.go`"),
        (LOCALES.id, "`locales/*.json`"),
    }


def test_a_new_member_of_a_set_is_not_asked_of_older_changes(kept):
    kept.change("locales/en.json", "locales/de.json", times=5)
    kept.change("locales/fr.json")
    assert kept.findings() == []


def test_a_usual_step_is_flagged_only_when_it_has_clearly_lapsed(kept):
    kept.change("db/sqlite/a.go", "db/mysql/a.go", times=7)
    assert kept.findings() == []
    kept.change("db/sqlite/a.go", "db/mysql/a.go", times=2)
    assert [finding[:2] for finding in kept.findings()] == [("contradicted", DRIVERS.id)]


def test_a_usual_step_is_held_strictly_for_the_type_of_change_that_always_needs_it(kept):
    logged = store_pattern(kept.workspace, convention("cli.py", needed("NEWS.md", usually=True, always_for=("fix",))))
    kept.merge(propose(kept.workspace, logged.id, dry_run=True))
    for number in range(4):
        kept.repo.commit("fix: a crash", {"cli.py": f"{number}\n"})
    assert [finding[:2] for finding in kept.findings()] == [("contradicted", logged.id)]


def test_only_the_one_that_changes_did_without_decays_and_a_pause_is_for_one(kept):
    kept.repo.time += timedelta(days=40)
    kept.change("proto/v1/a.proto", "db/sqlite/a.go", "db/mysql/a.go", times=2)
    kept.store_history()
    assert [(change.pattern, change.event) for change in consolidate(kept.workspace).changes] == [(PROTO.id, "decayed")]
    pause(kept.workspace, PROTO.id)
    assert (kept.stored(PROTO).status, kept.stored(DRIVERS).status) == (Status.PAUSED, Status.MERGED)


def test_a_command_that_the_tree_has_lost_is_flagged_and_revised_on_a_branch_of_its_own(kept):
    def with_command(command):
        revised = written(PROTO.but(steps=(PROTO.steps[0].but(made_with=command),)), PROTO.id)
        patterns.change(kept.workspace.store, PROTO.id, revised=revised)
        return revise(kept.workspace, PROTO.id, dry_run=True)

    other, proposal = with_command(None), with_command("just gen")
    assert kept.findings() == [("gone", PROTO.id, "the tree no longer gives `make proto` for its files")]
    assert proposal.branch != other.branch
    kept.merge(proposal)
    assert (kept.findings(), kept.stored(PROTO).steps[0].made_with) == ([], "just gen")


def test_one_whose_files_have_moved_is_revised_and_the_description_follows(kept):
    kept.repo.git("mv", "locales", "i18n")
    kept.repo.commit("Rename the folder", {})
    moved = convention("i18n/en.json", needed("i18n/*.json", every=True)).but(last_seen=kept.repo.time)
    store_pattern(kept.workspace, moved)
    paths = CONVENTIONS.described(kept.merge(revise(kept.workspace, LOCALES.id, dry_run=True)).content)
    assert ("i18n/en.json" in paths, "locales/en.json" in paths, kept.findings()) == (True, False, [])


@pytest.mark.parametrize("fate", ["gone", "lapsed"])
def test_a_revision_drops_the_one_step_that_no_longer_holds(kept, fate):
    if fate == "gone":
        kept.repo.commit("Drop the news", {"NEWS.md": None})
    else:
        kept.change("db/sqlite/a.go", "db/mysql/a.go", times=8)
        kept.store_history()
    text = kept.merge(revise(kept.workspace, DRIVERS.id, dry_run=True)).content
    assert ("NEWS.md" in text, "db/mysql/<name>.go" in text, kept.findings()) == (False, True, [])


def test_rolling_back_the_last_entry_leaves_the_rest_of_its_proposal(kept):
    *rest, last = kept.proposal.patterns
    proposal = rollback(kept.workspace, 1, dry_run=True)
    assert (proposal.patterns, [entry.id for entry in find_entries(proposal.content)]) == ((last,), rest)
