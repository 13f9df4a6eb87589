"""A new kind of trigger or of claim is one module and one line, and no stage leaves it out."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.mining.toys import label, suffix, weekday
from wellworn.entries.parse import steps_of
from wellworn.mining.claims import KINDS
from wellworn.mining.match import match
from wellworn.mining.triggers import TRIGGERS, fires
from wellworn.model.case import Case, Source
from wellworn.model.claim import Cause
from wellworn.model.hashes import digest
from wellworn.model.trigger import Trigger
from wellworn.store import repositories
from wellworn.store.database import Store
from wellworn.usecases.default_branch.entries import refresh_entries
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.patterns.explain import list_patterns
from wellworn.usecases.proposals.ignore import ignore
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.report import report
from wellworn.usecases.sessions.ingest import store_cases
from wellworn.usecases.transfer.export import export
from wellworn.usecases.upkeep.audit import audit

FRIDAY = datetime(2025, 1, 3, 9, tzinfo=UTC)
TASKS = ["Fix the login", "Speed up uploads", "Translate the footer", "Rename billing", "Paginate logs", "Drop IE"]


@pytest.fixture(autouse=True)
def registered():
    KINDS.append(label.KIND)
    TRIGGERS.append(weekday.KIND)
    yield
    KINDS.remove(label.KIND)
    TRIGGERS.remove(weekday.KIND)


def work(week, *tags, day=0, **fields):
    name, time = f"{week}-{day}", FRIDAY + timedelta(weeks=week, days=day)
    return Case(id=name, session=name, task=TASKS[week % 6], success=True, reward=1, time=time, tags=tags, **fields)


@pytest.fixture
def pattern(workspace):
    told = (Source(name="notes.md", text="Always label it urgent."),)
    store_cases(workspace, [work(week, "no-deploy", "urgent", f"own-{week}", sources=told) for week in range(6)])
    [found] = detect(workspace).patterns
    return found


@pytest.fixture
def merged(repo, workspace, pattern):
    """An empty store, which has only the merged entry's text."""
    proposal, database = propose(workspace, pattern.id, dry_run=True), workspace.store.database
    repo.commit(proposal.title, {proposal.path: proposal.content})
    fresh = replace(workspace, store=Store(database, repositories.ensure(database, "ci", "acme/app").id))
    refresh_entries(fresh)
    return fresh


def test_they_are_proved_and_written(pattern):
    assert pattern.trigger == Trigger(kind="weekday", text="Friday")
    assert [(step.kind, step.text, step.witnesses) for step in pattern.steps] == [("label", "no-deploy", 6)]
    causes = {held.text: held.cause for held in pattern.held}
    assert (causes["urgent"], causes["own-0"]) == (Cause.ONE_ORIGIN, Cause.TOO_FEW)
    assert "### Work on a Friday\n\nWhen: it is Friday.\n\n1. Label it `no-deploy`.\n" in pattern.markdown


def test_they_are_parsed_back_and_matched(merged, pattern):
    [entry] = list_patterns(merged)
    assert (entry.steps, entry.trigger) == ((), pattern.trigger)
    assert [step.digest for step in steps_of(entry)] == [step.digest for step in pattern.steps]
    assert [match(steps_of(entry), work(7, tag)).followed for tag in ("no-deploy", "other")] == [True, False]
    assert [fires(entry.trigger, work(7, day=day), by_default=True) for day in (0, 1)] == [True, False]


def test_the_audit_holds_the_entry_against_the_work_that_its_trigger_fires_on(merged):
    store_cases(merged, [work(week, day=3) for week in range(7, 12)])
    assert audit(merged).findings == ()
    store_cases(merged, [work(week) for week in range(7, 12)])
    assert [finding.message for finding in audit(merged).findings] == [
        "5 of the last 5 cases of its kind succeeded without `no-deploy`"
    ]


def test_the_pull_request_the_export_and_the_report_show_them(workspace, pattern, tmp_path):
    assert "| Label it `no-deploy` | 6 of 6 |" in propose(workspace, pattern.id, dry_run=True).body
    assert "Label it `no-deploy`" in export(workspace).text("markdown")
    assert "<code>no-deploy</code>" in report(workspace, tmp_path / "report.html").path.read_text()


def test_the_same_steps_under_another_trigger_are_another_pattern(workspace, pattern):
    assert propose(workspace, pattern.id, dry_run=True).subjects[0].fingerprint == pattern.fingerprint
    ignore(workspace, pattern.id)
    store_cases(workspace, [work(week, "no-deploy", day=3) for week in range(6)])
    found = detect(workspace)
    assert [[one.title for one in own] for own in (found.patterns, found.set_aside)] == [
        ["Work on a Monday"],
        ["Work on a Friday"],
    ]


def test_commits_that_share_no_file_can_prove_a_new_kind_of_claim(repo, workspace, monkeypatch):
    monkeypatch.setattr("wellworn.mining.triggers.TRIGGERS", TRIGGERS[:-1])
    for number in range(10):
        for title in (f"Add translation {number} [skip-ci]", f"Remove deprecated flag {number} [breaking]"):
            repo.commit(title, {f"{digest(title)}.{digest(title, length=5)}": title}, author=f"dev-{number}")
    KINDS.append(suffix.KIND)
    try:
        found = detect(workspace).patterns
    finally:
        KINDS.remove(suffix.KIND)
    assert sorted(step.text for one in found for step in one.steps) == ["[breaking]", "[skip-ci]"]
