"""Small notes of how far work has got, so that it is not done twice."""

import uuid
from collections.abc import Collection

from sqlalchemy import Column, String, Table, Text, or_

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
    query = store.select(table, "value").where(table.c.name == name)
    return next((row.value for row in store.database.rows(query)), None)


def put(store: Store, name: str, value: str) -> None:
    store.upsert(table, [{"name": name, "value": value}])


def names(store: Store, *starts: str) -> list[str]:
    """Of the marks whose name starts in one of these ways."""
    wanted = or_(*(table.c.name.startswith(start, autoescape=True) for start in starts))
    return [row.name for row in store.database.rows(store.select(table, "name").where(wanted))]


def remove(store: Store, unwanted: Collection[str]) -> None:
    store.delete(table, table.c.name.in_(unwanted))


def touch(store: Store, name: str) -> None:
    """Gives the mark a new value, which tells caches that what it stands for has changed."""
    put(store, name, uuid.uuid4().hex)
