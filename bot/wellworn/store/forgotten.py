"""The cases, sessions and actors that were forgotten, kept as hashes so that they are not read in again.

A checkpoint's copy of the same work can have another id or author. So a row may also hold two hashes: what else is kept
out, then the name whose return lifts it.
"""

from collections.abc import Collection, Iterable, Iterator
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
    _add(store, {_key(kind, name) for name in names})


def add_cases(store: Store, chosen: Collection[Case]) -> None:
    add(store, "case", (case.id for case in chosen))
    tasks = (case for case in chosen if case.origin == "session" and case.time)
    _add(store, {f"{_task_key(case, unverified=not case.unverified)} {_key('case', case.id)}" for case in tasks})


def add_actors_of(store: Store, chosen: Collection[Case]) -> None:
    for actor in {case.actor for case in chosen if case.actor}:
        sessions = {case.session for case in chosen if case.actor == actor and case.origin == "session"}
        key = _key("actor", actor)
        _add(store, {key, *(f"{_key('session', name)} {key}" for name in sessions if name)})


def _add(store: Store, rows: set[str]) -> None:
    store.upsert(table, [{"digest": row} for row in sorted(rows)], overwrite=False)


def lift(store: Store, kind: Kind, name: str) -> bool:
    """Whether it had been forgotten."""
    with store.write() as connection:
        rows = delete(table).where(table.c.repository == store.repository, table.c.digest.endswith(_key(kind, name)))
        if lifted := bool(connection.execute(rows).rowcount):
            marks.touch(store, cases.CHANGED)
    return lifted


def has(store: Store, kind: Kind, name: str) -> bool:
    return bool(store.database.rows(store.select(table, "digest").where(table.c.digest == _key(kind, name))))


def without(store: Store, found: Iterable[Case]) -> list[Case]:
    """Leaves out what was forgotten. Cases pass through here from every source, history too."""
    keys = {row.digest.partition(" ")[0] for row in store.database.rows(store.select(table, "digest"))}
    return [case for case in found if not keys or keys.isdisjoint(_keys_of(case))]


def _keys_of(case: Case) -> Iterator[str]:
    yield _key("case", case.id)
    yield from (_key("session", name) for name in (case.session, case.parent_session) if name)
    if case.actor:
        yield _key("actor", case.actor)
    if case.origin == "session":
        yield _task_key(case, unverified=case.unverified)


def _task_key(case: Case, *, unverified: bool) -> str:
    return _key("case", f"{case.session} at {case.time} {'in a checkpoint' if unverified else 'in its own file'}")


def _key(kind: Kind, name: str) -> str:
    return digest("forgotten", kind, name.casefold() if kind == "actor" else name, length=20)
