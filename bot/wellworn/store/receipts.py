"""Who did what to a pattern, when and why."""

from collections.abc import Callable, Collection
from datetime import datetime

from sqlalchemy import Column, Integer, String, Table, Text, insert, update

from wellworn.model.base import now
from wellworn.model.status import Receipt, Status
from wellworn.store.database import Store
from wellworn.store.schema import UtcTime, metadata, repository_column

table = Table(
    "receipts",
    metadata,
    Column("id", Integer, primary_key=True),
    repository_column(primary_key=False),
    Column("pattern", String, nullable=False),
    Column("event", String, nullable=False),
    Column("before", String),
    Column("after", String),
    Column("who", String, nullable=False),
    Column("when", UtcTime, nullable=False),
    Column("why", Text, nullable=False),
)


def add(
    store: Store,
    pattern: str,
    event: str,
    *,
    who: str,
    why: str,
    before: Status | None = None,
    after: Status | None = None,
) -> None:
    from wellworn.safety.redact import redact

    why = redact(why)  # Often a person's own words.
    receipt = Receipt(pattern=pattern, event=event, before=before, after=after, who=who, when=now(), why=why)
    with store.write() as connection:
        connection.execute(insert(table), {"repository": store.repository, **receipt.model_dump()})


def load(store: Store, pattern: str | None = None, since: datetime | None = None) -> list[Receipt]:
    """Oldest first."""
    query = store.select(table).order_by(table.c.id)
    if pattern:
        query = query.where(table.c.pattern == pattern)
    if since:
        query = query.where(table.c.when >= since)
    return store.database.models(Receipt, query)


def remove(store: Store, pattern_ids: Collection[str]) -> None:
    store.delete_among(table.c.pattern, pattern_ids)


def replace_reasons(store: Store, is_copied: Callable[[str, str], bool], why: str) -> None:
    """`is_copied` is given each receipt's pattern and reason. Who did what, and when, stays."""
    query = store.select(table, "id", "pattern", "why")
    with store.write() as connection:
        for row in connection.execute(query).all():
            if is_copied(row.pattern, row.why):
                connection.execute(update(table).where(table.c.id == row.id).values(why=why))
