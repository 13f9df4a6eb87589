"""Stored patterns. A status changes only through `move`, which checks the table of moves and leaves a receipt."""

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Column, String, Table, Text

from wellworn.errors import InputError
from wellworn.model.pattern import Pattern
from wellworn.model.status import MOVES, Status
from wellworn.store import marks, receipts
from wellworn.store.database import Store
from wellworn.store.schema import metadata, repository_column

CHANGED = "patterns"
"""The mark that changes whenever a pattern does."""
SHORTEST_PREFIX = 4

table = Table(
    "patterns",
    metadata,
    repository_column(),
    Column("id", String, primary_key=True),
    Column("status", String, nullable=False),
    Column("document", Text, nullable=False),
)


def load(store: Store, statuses: Collection[Status] = ()) -> list[Pattern]:
    """Best first. With no statuses, all of them."""
    query = store.select(table, "document")
    if statuses:
        query = query.where(table.c.status.in_([status.value for status in statuses]))
    return sorted(store.database.documents(Pattern, query), key=lambda pattern: (-pattern.rank, pattern.id))


def roster(store: Store) -> list[tuple[str, str]]:
    """Each pattern's id and status, without the cost of reading it."""
    query = store.select(table, "id", "status").order_by(table.c.id)
    return [(row.id, row.status) for row in store.database.rows(query)]


def find(store: Store, pattern_id: str) -> Pattern | None:
    query = store.select(table, "document").where(table.c.id == pattern_id)
    return next(iter(store.database.documents(Pattern, query)), None)


def get(store: Store, pattern_id: str) -> Pattern:
    """The pattern that a person means: its id in either letter case, or the start of it."""
    wanted, ids = pattern_id.strip().lower(), []
    if len(wanted) >= SHORTEST_PREFIX and wanted.isprintable():
        query = store.select(table, "id")
        ids = [row.id for row in store.database.rows(query.where(table.c.id.startswith(wanted, autoescape=True)))]
    if (meant := id_meant(pattern_id, ids)) and (pattern := find(store, meant)):
        return pattern
    raise InputError(f"There is no pattern '{pattern_id}' in this repository. `wellworn list` shows the ids.")


def id_meant(typed: str, ids: Iterable[str]) -> str | None:
    """The one that starts with what a person typed."""
    wanted = typed.strip().lower()
    found = sorted({one for one in ids if wanted and one.startswith(wanted)})
    if len(found) > 1 and wanted not in found:
        raise InputError(f"'{typed}' is the start of several patterns' ids: {', '.join(found)}.")
    return found[0] if found else None


def add(store: Store, pattern: Pattern, *, who: str, why: str) -> Pattern:
    """Stores a new pattern. If its id is taken, the stored one is returned unchanged."""
    with store.write():
        if stored := find(store, pattern.id):
            return stored
        receipts.add(store, pattern.id, "moved", after=pattern.status, who=who, why=why)
        return _put(store, pattern)


def change(store: Store, pattern_id: str, **fields: Any) -> Pattern:
    """Changes any fields but the status, and leaves the rest as another process may just have set them."""
    with store.write():
        stored = get(store, pattern_id)
        changed = stored.but(**fields).but(id=stored.id, status=stored.status)
        return stored if changed == stored else _put(store, changed)


def move(store: Store, pattern_id: str, status: Status, *, who: str, why: str) -> Pattern:
    with store.write():
        stored = get(store, pattern_id)
        if stored.status is status:
            return stored
        if status not in MOVES[stored.status]:
            raise InputError(f"Pattern {stored.id} is {stored.status}, so it cannot become {status}.")
        receipts.add(store, stored.id, "moved", before=stored.status, after=status, who=who, why=why)
        return _put(store, stored.but(status=status))


def remove(store: Store, ids: Iterable[str]) -> None:
    with store.write():
        for pattern_id in ids:
            store.delete(table, table.c.id == pattern_id)
            marks.touch(store, CHANGED)


def _put(store: Store, pattern: Pattern) -> Pattern:
    document = pattern.model_dump_json(exclude_defaults=True)
    store.upsert(table, [{"id": pattern.id, "status": pattern.status.value, "document": document}])
    marks.touch(store, CHANGED)
    return pattern
