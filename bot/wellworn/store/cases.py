"""Stored cases. Callers redact them first."""

from collections.abc import Collection, Iterable

from sqlalchemy import Column, String, Table, Text, func

from wellworn.model.case import Case
from wellworn.model.hashes import digest
from wellworn.store import marks
from wellworn.store.database import Store, batches
from wellworn.store.schema import UtcTime, metadata, repository_column

CHANGED = "cases"
"""The mark that changes whenever a case does."""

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


def save(store: Store, cases: Iterable[Case]) -> int:
    """Stores all or none, replacing those with the same id. Returns how many were new or different."""
    changed = 0
    with store.write():
        for batch in batches(cases):
            rows = {case.id: _row(case) for case in batch}
            digests = dict(store.database.rows(store.select(table, "id", "digest").where(table.c.id.in_(rows))))
            different = [row for case_id, row in rows.items() if digests.get(case_id) != row["digest"]]
            store.upsert(table, different)
            changed += len(different)
        if changed:
            marks.touch(store, CHANGED)
    return changed


def load(store: Store, *, history: bool | None = None) -> list[Case]:
    """Oldest first. `history` keeps only the cases read from git, or only the others."""
    query = store.select(table, "document")
    if history is not None:
        query = query.where((table.c.origin == "history") if history else (table.c.origin != "history"))
    return store.database.documents(Case, query.order_by(table.c.time.nulls_first(), table.c.id))


def find(store: Store, ids: Iterable[str]) -> dict[str, Case]:
    query = store.select(table, "document")
    found = (store.database.documents(Case, query.where(table.c.id.in_(batch))) for batch in batches(ids))
    return {case.id: case for batch in found for case in batch}


def of_sessions(store: Store, sessions: Iterable[str]) -> list[Case]:
    query = store.select(table, "document").where(table.c.origin == "session")
    found = (store.database.documents(Case, query.where(table.c.session.in_(batch))) for batch in batches(sessions))
    return [case for batch in found for case in batch]


def digests(store: Store) -> dict[str, str]:
    """A hash of each case's content, by its id."""
    return dict(store.database.rows(store.select(table, "id", "digest")))


def count(store: Store) -> dict[str, int]:
    """How many cases there are of each origin."""
    return dict(store.database.rows(store.select(table, "origin").add_columns(func.count()).group_by(table.c.origin)))


def remove(store: Store, ids: Collection[str]) -> None:
    with store.write():
        store.delete_among(table.c.id, ids)
        if ids:
            marks.touch(store, CHANGED)


def replace_history(store: Store, history: Collection[Case]) -> None:
    """Makes these the cases read from git. An ingested case with the same id stays."""
    with store.write() as connection:
        ids = store.select(table, "id")
        remove(store, set(connection.scalars(ids.where(table.c.origin == "history"))) - {case.id for case in history})
        others = ids.where(table.c.origin != "history")
        taken = {
            case_id
            for batch in batches(case.id for case in history)
            for case_id in connection.scalars(others.where(table.c.id.in_(batch)))
        }
        save(store, (case for case in history if case.id not in taken))


def _row(case: Case) -> dict[str, object]:
    document = case.model_dump_json(exclude_defaults=True)
    columns = {"id": case.id, "origin": case.origin, "session": case.session, "actor": case.actor, "time": case.time}
    return {**columns, "digest": digest(document, length=16), "document": document}
