import json

import pytest
from sqlalchemy import text

from tests.support.command import Wellworn
from tests.support.repos import Repo, exporters_repo
from wellworn.model.base import now
from wellworn.model.case import Case
from wellworn.store import approvals, cases, marks, patterns, proposals, receipts, upkeep_notes, workers
from wellworn.store.database import StoreError
from wellworn.usecases.damage import damaged_rows, repair
from wellworn.usecases.default_branch import copies
from wellworn.usecases.default_branch.entries import refresh_entries
from wellworn.usecases.patterns.backtest import last_backtest
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.patterns.precedents import load_precedents
from wellworn.usecases.proposals.propose import propose


def run(workspace, statement):
    with workspace.store.write() as connection:
        connection.execute(text(statement))


@pytest.fixture
def mined(tmp_path, workspace_at):
    workspace = workspace_at(exporters_repo(tmp_path / "app").path)
    detect(workspace)
    return workspace


@pytest.mark.parametrize("document", ['{"id": "cut sh', "[]"])
@pytest.mark.parametrize(
    ("table", "row", "load"),
    [
        ("cases", "(1, 'c1', 'file', NULL, NULL, NULL, 'digest', '{}')", cases.load),
        ("patterns", "(1, 'c1', 'merged', '{}')", patterns.load),
        ("approvals", "(1, 'c1', 'claim', '{}')", approvals.load),
        ("proposals", "(1, 'c1', 7, '{}')", proposals.load),
        ("workers", "('c1', '2999-01-01 00:00:00', '{}')", lambda store: workers.living(store.database, now())),
        ("marks", "(1, 'upkeep of c1', '{}')", lambda store: upkeep_notes.get(store, "c1")),
    ],
)
def test_a_damaged_document_is_named_and_can_be_taken_out(database_url, workspace, table, row, load, document):
    run(workspace, f"INSERT INTO {table} VALUES {row.format(document)}")
    with pytest.raises(StoreError, match=rf"{table} .*c1.*`wellworn doctor --repair`"):
        load(workspace.store)
    saved = repair(workspace.store.database)
    assert document in json.loads(saved.read_text())["row"].values()
    load(workspace.store)
    assert damaged_rows(workspace.store.database) == []


@pytest.mark.parametrize(
    "change", ["\"when\" = 'noon'", '"when" = 7', "after = 'lost'", "why = CAST(x'ff' AS TEXT)", "why = x'ff'"]
)
def test_a_damaged_column_is_named_too(workspace, change):
    receipts.add(workspace.store, "3f9a1c2e", "pinned", who="dev-0", why="wanted")
    run(workspace, f"UPDATE receipts SET {change}")
    with pytest.raises(StoreError, match=r"receipts \(id=1\)"):
        receipts.load(workspace.store)
    repair(workspace.store.database)
    assert receipts.load(workspace.store) == []


@pytest.mark.parametrize(
    "name",
    [
        *("precedents", "last backtest", "last detection", "pushed 3f9a", "pruned deliveries", "rules"),
        *("entries in .", "skills of acme/skills", "pull requests of 7", "merges read", "settings", "clones"),
        *(copies.GRANT, copies.ORIGINS),
    ],
)
@pytest.mark.parametrize("value", ['{"cut', "7"])
def test_each_kind_of_damaged_mark_is_found(workspace, name, value):
    marks.put(workspace.store, name, value)
    assert [row.key["name"] for row in damaged_rows(workspace.store.database)] == [name]


@pytest.mark.parametrize(
    ("name", "load"), [("precedents", lambda one: load_precedents(one, [])), ("last backtest", last_backtest)]
)
def test_a_damaged_mark_is_named_by_the_work_that_needs_it(workspace, name, load):
    marks.put(workspace.store, name, "{")
    with pytest.raises(StoreError, match=name):
        load(workspace)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("marks SET value = '{' WHERE name = 'entries in .'", "entries in ."),
        ("vectors SET vector = x'00'", "vectors"),
        ("patterns SET document = '{}'", "patterns"),
    ],
)
def test_the_command_names_the_row_and_doctor_finds_and_mends_it(tmp_path, mined, change, named):
    wellworn, (before,) = Wellworn(mined.git.path), patterns.load(mined.store)
    run(mined, f"UPDATE {change}")
    failed = wellworn.run("detect", "--max-changes", 100)
    assert (failed.returncode, named in failed.stderr, "Traceback" in failed.stderr) == (1, True, False)

    def store_finding(*options):
        return next(
            one for one in json.loads(wellworn.run("doctor", "--json", *options).stdout) if one["check"] == "store"
        )

    assert (store_finding()["state"], named in store_finding()["detail"]) == ("fault", True)
    assert store_finding("--repair")["state"] == "warning"
    assert store_finding()["state"] == "ok"
    assert [pattern["id"] for pattern in wellworn.json("detect")] == [before.id]


def test_a_merged_pattern_is_read_again_from_its_entry_after_a_repair(mined):
    (pattern,) = patterns.load(mined.store)
    plan = propose(mined, pattern.id, dry_run=True)
    Repo(mined.git.path).commit(plan.title, {plan.path: plan.content})
    refresh_entries(mined)
    detect(mined)
    assert damaged_rows(mined.store.database) == []
    run(mined, "UPDATE patterns SET document = ''")
    repair(mined.store.database)
    refresh_entries(mined)
    assert [(one.id, one.status) for one in detect(mined).patterns] == [(pattern.id, "merged")]


def test_what_only_saves_time_is_built_again_unasked(workspace):
    alike = {"task": "Fix the build", "success": True, "reward": 1, "commands": [{"run": "make all", "exit": 0}]}
    cases.save(workspace.store, [Case(id=f"c{n}", session=f"s{n}", **alike) for n in range(6)])
    before = detect(workspace)
    run(workspace, "UPDATE proofs SET document = '{'")
    run(workspace, "UPDATE marks SET value = '{' WHERE name IN ('last detection', 'clones')")
    assert {row.table.name for row in damaged_rows(workspace.store.database)} == {"proofs", "marks"}
    assert detect(workspace) == before
    assert [row.key["name"] for row in damaged_rows(workspace.store.database)] == ["clones"]
