"""The cases, sessions and actors that were forgotten, kept as hashes so that they are not read in again."""

from collections.abc import Iterable, Iterator
from typing import Literal

from sqlalchemy import Column, String, Table, delete

from wellworn.model.case import Case
from wellworn.model.hashes import digest
from wellworn.store import cases, marks
from wellworn.store.database import Store
from wellworn.store.schema import metadata, repository_column

Kind = Literal["case", "session", "actor"]

table = Table("forgotten", metadata, repository_column(), Column("digest", String, primary_key=True))


def add(store: Store, kind: Kind, names: Iterable[str]) -> None:
    store.upsert(table, [{"digest": key} for key in sorted({_key(kind, name) for name in names})], overwrite=False)


def lift(store: Store, kind: Kind, name: str) -> bool:
    """Whether it had been forgotten."""
    with store.write() as connection:
        row = delete(table).where(table.c.repository == store.repository, table.c.digest == _key(kind, name))
        if lifted := bool(connection.execute(row).rowcount):
            marks.touch(store, cases.CHANGED)
    return lifted


def has(store: Store, kind: Kind, name: str) -> bool:
    return bool(store.database.rows(store.select(table, "digest").where(table.c.digest == _key(kind, name))))


def without(store: Store, found: Iterable[Case]) -> list[Case]:
    """Leaves out what was forgotten. Cases pass through here from every source, history too."""
    keys = {row.digest for row in store.database.rows(store.select(table, "digest"))}
    return [case for case in found if not keys or keys.isdisjoint(_keys_of(case))]


def _keys_of(case: Case) -> Iterator[str]:
    yield _key("case", case.id)
    yield from (_key("session", name) for name in (case.session, case.parent_session) if name)
    if case.actor:
        yield _key("actor", case.actor)


def _key(kind: Kind, name: str) -> str:
    return digest("forgotten", kind, name.casefold() if kind == "actor" else name, length=20)
