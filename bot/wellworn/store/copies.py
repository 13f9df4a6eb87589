"""Takes text that came from another repository out of the tables that otherwise only grow."""

from collections.abc import Callable, Collection

from sqlalchemy import delete, select, update

from wellworn.store import receipts
from wellworn.store.cases import batches
from wellworn.store.database import Store


def remove_receipts(store: Store, pattern_ids: Collection[str]) -> None:
    table = receipts.table
    with store.write() as connection:
        for batch in batches(pattern_ids):
            connection.execute(delete(table).where(table.c.repository == store.repository, table.c.pattern.in_(batch)))


def replace_reasons(store: Store, is_copied: Callable[[str, str], bool], why: str) -> None:
    """`is_copied` is given each receipt's pattern and reason. Who did what, and when, stays."""
    table = receipts.table
    query = select(table.c.id, table.c.pattern, table.c.why).where(table.c.repository == store.repository)
    with store.write() as connection:
        for row in connection.execute(query).all():
            if is_copied(row.pattern, row.why):
                connection.execute(update(table).where(table.c.id == row.id).values(why=why))
