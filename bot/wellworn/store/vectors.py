"""Texts' vectors, kept so that no text is embedded twice. A key is a hash of the model and the text."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Column, LargeBinary, String, Table, bindparam, select

from wellworn.store.cases import batches
from wellworn.store.database import Store
from wellworn.store.schema import metadata, repository_column

table = Table(
    "vectors",
    metadata,
    repository_column(),
    Column("key", String, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)


def find(store: Store, keys: Iterable[str]) -> dict[str, bytes]:
    query = select(table.c.key, table.c.vector).where(
        table.c.repository == store.repository, table.c.key.in_(bindparam("keys", expanding=True))
    )
    with store.read() as connection:
        return {
            key: vector for batch in batches(keys) for key, vector in connection.execute(query, {"keys": batch}).all()
        }


def save(store: Store, vectors: Mapping[str, bytes]) -> None:
    # In one order, so that two writers on PostgreSQL cannot each wait for the other's rows.
    rows = [{"repository": store.repository, "key": key, "vector": vectors[key]} for key in sorted(vectors)]
    store.database.upsert(table, rows, overwrite=False)


def clear(store: Store) -> None:
    """A vector tells roughly what its text said, so forgetting cases forgets these too."""
    store.delete(table)
