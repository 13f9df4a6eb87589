"""What each cluster proved in the last run, so that one new case costs only the proofs that it changes."""

from collections.abc import Collection, Mapping

from sqlalchemy import Column, String, Table, Text

from wellworn.store.database import Store
from wellworn.store.schema import metadata, repository_column

table = Table(
    "proofs",
    metadata,
    repository_column(),
    Column("key", String, primary_key=True),
    Column("document", Text, nullable=False),
)


def load(store: Store) -> dict[str, str]:
    return dict(store.database.rows(store.select(table, "key", "document")))


def update(store: Store, added: Mapping[str, str], outdated: Collection[str]) -> None:
    with store.write():
        store.delete_among(table.c.key, outdated)
        store.upsert(table, [{"key": key, "document": document} for key, document in added.items()])


def clear(store: Store) -> None:
    store.delete(table)
