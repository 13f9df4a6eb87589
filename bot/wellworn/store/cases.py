"""Stored cases. Callers redact them first."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from sqlalchemy import Column, String, Table, Text, func, select

from wellworn.model.base import digest
from wellworn.model.case import Case
from wellworn.store import marks
from wellworn.store.database import Store
from wellworn.store.schema import UtcTime, metadata, repository_column

CHANGED = "cases"
"""The mark that changes whenever a case does."""
BATCH = 500
Item = TypeVar("Item")

table = Table(
    "cases",
    metadata,
    repository_column(),
    Column("id", String, primary_key=True),
    Column("origin", String, nullable=False),
    Column("session", String),
    Column("actor", String),
    Column("time", UtcTime),
    Column("digest", String, nullable=False),
    Column("document", Text, nullable=False),
)


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Lists short enough for one SQL `IN`."""
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch


def save(store: Store, cases: Iterable[Case]) -> int:
    """Stores all or none, replacing those with the same id. Returns how many were new or different."""
    changed = 0
    with store.write() as connection:
        for batch in batches(cases):
            rows = {case.id: _row(store, case) for case in batch}
            stored = select(table.c.id, table.c.digest).where(table.c.repository == store.repository)
            digests = {row.id: row.digest for row in connection.execute(stored.where(table.c.id.in_(rows)))}
            different = [row for case_id, row in rows.items() if digests.get(case_id) != row["digest"]]
            store.database.upsert(table, different)
            changed += len(different)
        if changed:
            marks.touch(store, CHANGED)
    return changed


def load(store: Store, *, history: bool | None = None) -> list[Case]:
    """Oldest first. `history` keeps only the cases read from git, or only the others."""
    query = select(table.c.document).where(table.c.repository == store.repository)
    if history is not None:
        query = query.where((table.c.origin == "history") if history else (table.c.origin != "history"))
    return store.database.documents(Case, query.order_by(table.c.time.nulls_first(), table.c.id))


def find(store: Store, ids: Iterable[str]) -> dict[str, Case]:
    query = select(table.c.document).where(table.c.repository == store.repository)
    found = (store.database.documents(Case, query.where(table.c.id.in_(batch))) for batch in batches(ids))
    return {case.id: case for batch in found for case in batch}


def digests(store: Store) -> dict[str, str]:
    """A hash of each case's content, by its id."""
    query = select(table.c.id, table.c.digest).where(table.c.repository == store.repository)
    return {row[0]: row[1] for row in store.database.rows(query)}


def count(store: Store) -> dict[str, int]:
    """How many cases there are of each origin."""
    query = select(table.c.origin, func.count()).where(table.c.repository == store.repository).group_by(table.c.origin)
    return {row[0]: row[1] for row in store.database.rows(query)}


def remove(store: Store, ids: Collection[str]) -> None:
    with store.write():
        for batch in batches(ids):
            store.delete(table, table.c.id.in_(batch))
        if ids:
            marks.touch(store, CHANGED)


def replace_history(store: Store, history: Collection[Case]) -> None:
    """Makes these the cases read from git. An ingested case with the same id stays."""
    with store.write() as connection:
        ids = select(table.c.id).where(table.c.repository == store.repository)
        remove(store, set(connection.scalars(ids.where(table.c.origin == "history"))) - {case.id for case in history})
        others = ids.where(table.c.origin != "history")
        taken = {
            case_id
            for batch in batches(case.id for case in history)
            for case_id in connection.scalars(others.where(table.c.id.in_(batch)))
        }
        save(store, (case for case in history if case.id not in taken))


def _row(store: Store, case: Case) -> dict[str, object]:
    document = case.model_dump_json(exclude_defaults=True)
    columns = {"id": case.id, "origin": case.origin, "session": case.session, "actor": case.actor, "time": case.time}
    return {"repository": store.repository, **columns, "digest": digest(document, length=16), "document": document}
