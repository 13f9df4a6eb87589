import pytest

from wellworn.errors import InputError
from wellworn.store import marks, receipts
from wellworn.store.database import Database, StoreError


def test_nul_and_half_a_surrogate_pair_are_stored_alike_on_each_database(database_url, workspace):
    receipts.add(workspace.store, "3f9a\0", "ignored", who="dev\0", why="caf\udce9 é")
    (receipt,) = receipts.load(workspace.store, "3f9a\0")
    assert (receipt.who, receipt.why) == ("dev\ufffd", "caf\ufffd é")


def test_so_are_they_among_many_rows(database_url, workspace):
    rows = [{"repository": workspace.store.repository, "name": name, "value": f"{name}\0"} for name in "ab"]
    workspace.store.database.upsert(marks.table, rows)
    with workspace.store.read() as connection:
        assert {row.value for row in connection.execute(marks.table.select())} >= {"a\ufffd", "b\ufffd"}


def test_a_secret_in_a_reason_is_not_stored(workspace):
    secret = "ghp_" + "aB3dE5gH7jK9" * 3
    receipts.add(workspace.store, "3f9a1c2e", "ignored", who="dev-1", why=f"It leaks {secret}")
    (receipt,) = receipts.load(workspace.store)
    assert receipt.why.startswith("It leaks ")
    assert secret not in receipt.why


def test_a_bad_option_in_the_url_is_named_and_a_password_is_not(tmp_path):
    with pytest.raises(StoreError, match='option "bogus"') as refusal:
        Database("postgresql://dev:hunter2@127.0.0.1:9/x?password=hunter2&bogus=1")
    assert "hunter2" not in str(refusal.value)
    with pytest.raises(InputError, match="'soon'"):
        Database(f"sqlite:///{tmp_path}/x.db?timeout=soon")
