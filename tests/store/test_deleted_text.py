import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from wellworn.model.case import Case
from wellworn.store import cases, database, marks, repositories
from wellworn.store.database import Database

SECRET = "the zebra launch"


@pytest.fixture
def store(workspace):
    cases.save(workspace.store, [Case(id="a", task=f"Plan {SECRET}", success=True, reward=1)])
    return workspace.store


@pytest.fixture
def other(store):
    """Another program's connection. While it is open, SQLite keeps its log."""
    with closing(sqlite3.connect(store.database.url.database, isolation_level=None)) as connection:
        connection.execute("SELECT * FROM cases").fetchall()
        yield connection


def on_disk(store):
    # In another process, because closing a file here would release the locks that SQLite holds on it.
    return subprocess.run(["grep", "-rqa", SECRET, Path(store.database.url.database).parent]).returncode == 0


def test_a_deleted_case_is_in_none_of_the_stores_files(store, other):
    assert on_disk(store)
    cases.remove(store, ["a"])
    assert not on_disk(store)


def test_a_repository_that_is_removed_inside_a_transaction_is_erased_when_that_commits(store, other):
    with store.database.write():
        repositories.remove(store.database, store.repository)
    assert not on_disk(store)


@pytest.mark.parametrize("later", [lambda store: marks.put(store, "next", "write"), lambda store: Database().close()])
def test_a_reader_only_puts_the_erasure_off(store, other, monkeypatch, later):
    monkeypatch.setattr(database, "ERASE_SECONDS", 0.05)
    other.execute("BEGIN")
    other.execute("SELECT * FROM cases").fetchall()
    cases.remove(store, ["a"])
    other.execute("COMMIT")
    later(store)
    assert not on_disk(store)


def test_overwritten_text_is_erased_on_request(store, other):
    with store.write():
        cases.save(store, [Case(id="a", task="Plan nothing", success=True, reward=1)])
        store.database.erase()
    assert not on_disk(store)
