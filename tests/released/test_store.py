"""A store that a release wrote opens whole, and all that it remembers still counts."""

import sqlite3
from contextlib import closing

import respx
import sqlalchemy as sa

from tests.released.product import Database, Wellworn, seen_with_token
from tests.released.release import within
from tests.support.app import InProcess


def test_the_store_answers_as_it_did_and_takes_new_rows(database_url, upgraded):
    for command, then in upgraded.json("answers.json").items():
        assert within(upgraded.wellworn.json(*command.split()), then) == then
    then = dict(upgraded.story["server"])
    del then["url"]
    with closing(Database()) as database:
        assert within(seen_with_token(database, "_".join(then.pop("token"))), then) == then
    assert upgraded.wellworn.json("resume", upgraded.ids["paused"])["status"] == "merged"


def test_opening_the_store_loses_no_row(database_url, upgraded):
    caches = {"vectors", "proofs", "sqlite_sequence"}
    with closing(sqlite3.connect(":memory:")) as released, closing(Database()) as database, database.read() as opened:
        released.executescript(upgraded.text("store.sql"))
        tables = {name for (name,) in released.execute("SELECT name FROM sqlite_master WHERE type = 'table'")} - caches
        counts = {table: f"SELECT count(*) FROM {table}" for table in tables}
        fewer = [t for t, sql in counts.items() if opened.scalar(sa.text(sql)) < released.execute(sql).fetchone()[0]]
    assert fewer == []


def test_nothing_is_read_in_or_pushed_twice_and_what_was_forgotten_stays_out(upgraded):
    before = upgraded.wellworn.json("cases")
    with respx.mock():
        assert upgraded.wellworn.json("push", upgraded.story["server"]["url"], "--dry-run")["cases"] == []
    upgraded.ingest()
    assert [case["id"] for case in upgraded.wellworn.json("cases")] == [case["id"] for case in before]


def test_mining_again_changes_no_status_and_keeps_an_approval(upgraded):
    before = upgraded.statuses()
    upgraded.git("commit", "-q", "--allow-empty", "-m", "Go on")
    upgraded.wellworn.text("detect")
    assert within(upgraded.statuses(), before) == before
    steps = upgraded.wellworn.json("show", upgraded.ids["translation"])["steps"]
    assert [step["text"] for step in steps if step["approved_by"]] == ["make glossary"]


def test_feedback_and_what_upkeep_made_of_it_are_not_counted_again(upgraded):
    wellworn, merged = upgraded.wellworn, upgraded.ids["merged"]
    before = wellworn.json("show", merged)["confidence"]
    wellworn.text("feedback", merged, "failure", "--session", "reader")
    assert wellworn.json("show", merged)["confidence"] == before
    assert [change for change in wellworn.json("consolidate")["changes"] if change["event"] == "proved again"] == []


def test_an_unchanged_entry_is_still_the_revision_that_was_delivered(upgraded):
    with closing(Database()) as database, database.read() as connection:
        delivered = connection.scalar(sa.text("SELECT max(revision) FROM deliveries"))
    assert upgraded.wellworn.json("procedure", upgraded.ids["merged"])["revision"] == delivered


def test_the_commands_that_read_kept_results_can_read_them(upgraded, tmp_path):
    wellworn = upgraded.wellworn
    assert [pattern["id"] for pattern in wellworn.json("recall", "Add a png exporter")] == [upgraded.ids["exporter"]]
    assert "Archive old invoices" in wellworn.text("stats")
    wellworn.text("report", "-o", tmp_path / "report.html")
    assert "Refresh the translations" in (tmp_path / "report.html").read_text()


def test_a_skill_repositorys_entries_come_back_only_with_its_consent(upgraded, tmp_path):
    upgraded.restore("service")
    service = Wellworn(tmp_path / "service")
    had_consent = "shared_with" in upgraded.hosted.read(".github/wellworn.yml")
    assert bool(service.json("recall", "Archive old invoices")) == had_consent
    assert ("Archive old invoices" in service.text("list")) == had_consent

    upgraded.hosted.push("trunk", {".github/wellworn.yml": "proposals:\n  shared_with: [acme/service]\n"})
    service.text("sync")
    assert [pattern["id"] for pattern in service.json("recall", "Archive old invoices")] == [upgraded.ids["merged"]]


def test_the_app_goes_on_where_it_stopped(upgraded, tmp_path):
    github, hosted = upgraded.github, upgraded.hosted
    github.install(hosted)
    before = {number: pull.state for number, pull in hosted.pulls.items()}
    with closing(Database()) as database:
        InProcess(github, database, tmp_path / "clones").deliver(github.event(hosted, "push"))
    assert github.own_check(hosted)["conclusion"] in ("success", "neutral")
    assert {number: pull.state for number, pull in hosted.pulls.items()} == before
