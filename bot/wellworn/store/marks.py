"""Small notes of how far work has got, so that it is not done twice."""

import uuid
from collections.abc import Collection

from sqlalchemy import Column, String, Table, Text, or_, select

from wellworn.store.database import Store
from wellworn.store.schema import metadata, repository_column

table = Table(
    "marks",
    metadata,
    repository_column(),
    Column("name", String, primary_key=True),
    Column("value", Text, nullable=False),
)


def get(store: Store, name: str) -> str | None:
    query = select(table.c.value).where(table.c.repository == store.repository, table.c.name == name)
    return next((row.value for row in store.database.rows(query)), None)


def put(store: Store, name: str, value: str) -> None:
    store.database.upsert(table, [{"repository": store.repository, "name": name, "value": value}])


def names(store: Store, *starts: str) -> list[str]:
    """Of the marks whose name starts in one of these ways."""
    wanted = or_(*(table.c.name.startswith(start, autoescape=True) for start in starts))
    with store.read() as connection:
        return list(connection.scalars(select(table.c.name).where(table.c.repository == store.repository, wanted)))


def remove(store: Store, unwanted: Collection[str]) -> None:
    store.delete(table, table.c.name.in_(unwanted))


def touch(store: Store, name: str) -> None:
    """Gives the mark a new value, which tells caches that what it stands for has changed."""
    put(store, name, uuid.uuid4().hex)
