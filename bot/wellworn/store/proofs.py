"""What each cluster proved in the last run, so that one new case costs one proof."""

from collections.abc import Collection, Mapping

from sqlalchemy import Column, String, Table, Text, select

from wellworn.store.cases import batches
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
    query = select(table.c.key, table.c.document).where(table.c.repository == store.repository)
    return {row.key: row.document for row in store.database.rows(query)}


def update(store: Store, added: Mapping[str, str], outdated: Collection[str]) -> None:
    with store.write():
        for batch in batches(outdated):
            store.delete(table, table.c.key.in_(batch))
        store.database.upsert(table, [{"repository": store.repository, "key": k, "document": added[k]} for k in added])


def clear(store: Store) -> None:
    store.delete(table)
