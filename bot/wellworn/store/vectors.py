"""Texts' vectors, kept so that no text is embedded twice. A key is a hash of the model and the text."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Column, LargeBinary, String, Table

from wellworn.store.database import Store, batches
from wellworn.store.schema import metadata, repository_column

table = Table(
    "vectors",
    metadata,
    repository_column(),
    Column("key", String, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)


def find(store: Store, keys: Iterable[str]) -> dict[str, bytes]:
    query = store.select(table, "key", "vector")
    return dict(row for batch in batches(keys) for row in store.database.rows(query.where(table.c.key.in_(batch))))


def save(store: Store, vectors: Mapping[str, bytes]) -> None:
    # In one order, so that two writers on PostgreSQL cannot each wait for the other's rows.
    store.upsert(table, [{"key": key, "vector": vectors[key]} for key in sorted(vectors)], overwrite=False)


def clear(store: Store) -> None:
    """A vector tells roughly what its text said, so forgetting cases forgets these too."""
    store.delete(table)
