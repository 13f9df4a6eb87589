"""Tokens with which people and their agents reach one repository on a server. Only their hashes are kept."""

from datetime import datetime

from sqlalchemy import Column, Integer, String, Table, case, delete, insert, select, update

from wellworn.model.base import Model
from wellworn.store import repositories
from wellworn.store.database import Database, Store
from wellworn.store.schema import UtcTime, metadata, repository_column

table = Table(
    "tokens",
    metadata,
    Column("id", String, primary_key=True),
    repository_column(primary_key=False),
    Column("hash", String, nullable=False, unique=True),
    Column("actor", String, nullable=False),
    Column("created", UtcTime, nullable=False),
    Column("used", UtcTime),
    Column("uses", Integer, nullable=False),
)
_NAMED = select(table, repositories.table.c.name).join(repositories.table)


class Grant(Model):
    """What a token allows."""

    id: str
    repository: int
    name: str
    """The repository's `OWNER/NAME`."""
    actor: str
    created: datetime
    used: datetime | None
    """The minute in which it was last used."""


def add(store: Store, token_id: str, hashed: str, actor: str, created: datetime) -> None:
    row = {"id": token_id, "repository": store.repository, "hash": hashed, "actor": actor, "created": created}
    with store.write() as connection:
        connection.execute(insert(table).values(**row, uses=0))


def find(database: Database, hashed: str) -> Grant | None:
    return database.first(Grant, _NAMED.where(table.c.hash == hashed))


def every(database: Database) -> list[Grant]:
    return database.models(Grant, _NAMED.order_by(table.c.created, table.c.id))


def count_use(database: Database, token_id: str, minute: datetime) -> int:
    """How often the token has now been used in this minute, on all servers together."""
    uses = case((table.c.used == minute, table.c.uses + 1), else_=1)
    counted = update(table).where(table.c.id == token_id).values(used=minute, uses=uses).returning(table.c.uses)
    with database.write() as connection:
        return connection.scalar(counted) or 0


def remove(database: Database, token_id: str) -> None:
    database.execute(delete(table).where(table.c.id == token_id))


def remove_all(store: Store) -> None:
    store.delete(table)
