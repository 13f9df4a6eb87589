"""Finds the rows that cannot be read, and says which they are."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import from_json
from sqlalchemy import Boolean, Column, Connection, Float, Integer, LargeBinary, Table, delete, select, type_coerce
from sqlalchemy.types import NullType

from wellworn.encoding import well_formed
from wellworn.store import marks
from wellworn.store.database import Database, Store, StoreError
from wellworn.store.schema import UtcTime, whole_schema

Value = TypeVar("Value")
Reader = Callable[[Any], object]
"""Raises ValueError for what it cannot read."""
REPAIR = "`wellworn doctor --repair` moves damaged rows out of the store, into a file."
MOST_NAMED = 5


@dataclass(frozen=True)
class Damage:
    table: Table
    row: Mapping[str, Any]
    why: str

    @property
    def key(self) -> dict[str, Any]:
        return {column.name: self.row[column.name] for column in self.table.primary_key}

    def __str__(self) -> str:
        key = ", ".join(f"{name}={value!r}" for name, value in self.key.items())
        return f"{self.table.name} ({key}): {self.why}"


def error_for(database: Database, found: list[Damage]) -> StoreError:
    rows = "a damaged row" if len(found) == 1 else "damaged rows"
    return StoreError(f"The store at {database.place} has {rows}: {'; '.join(listed(found))}. {REPAIR}")


def listed(found: list[Damage]) -> list[str]:
    more = len(found) - MOST_NAMED
    return [*map(str, found[:MOST_NAMED]), *([f"and {more:,} more"] if more > 0 else [])]


def read_mark(store: Store, name: str, read: Callable[[str], Value]) -> Value | None:
    """The document in a mark, if it has one."""
    value = marks.get(store, name)
    try:
        return read(value) if value else None
    except ValueError as error:
        damage = Damage(marks.table, {"repository": store.repository, "name": name}, _reason(error))
        raise error_for(store.database, [damage]) from None


def read_cache(kept: str | None, read: Callable[[str], Value]) -> Value | None:
    """What only saves time is built again if it is damaged."""
    try:
        return read(kept) if kept else None
    except ValueError:
        return None


def find(database: Database, mark_readers: Mapping[str, Reader] | None = None) -> list[Damage]:
    """Reads every row of every repository. `mark_readers` is by the start of a mark's name."""
    readers = {**_table_readers(), "marks": lambda row: _read_mark_row(row, mark_readers or {})}
    found = []
    with _taking_any_text(database) as connection:
        for table in whole_schema().sorted_tables:
            as_stored = select(*(type_coerce(column, NullType()).label(column.name) for column in table.c))
            for row in map(dict, connection.execute(as_stored.execution_options(yield_per=500)).mappings()):
                if why := _fault_of(table, row, readers.get(table.name)):
                    found.append(Damage(table, row, why))
    return found


def remove(database: Database, damage: Damage) -> None:
    """Never a row that others belong to, which would take them along."""
    referred_to = {key.column.table for table in whole_schema().tables.values() for key in table.foreign_keys}
    if damage.table in referred_to:
        raise StoreError(f"Other rows belong to {damage}. Correct it with SQL, or restore the store from a backup.")
    with database.write() as connection:
        connection.execute(delete(damage.table).filter_by(**damage.key))


def _fault_of(table: Table, row: Mapping[str, Any], read: Reader | None) -> str | None:
    for column in table.c:
        if row[column.name] is not None and not _fits(column, row[column.name]):
            return f"its `{column.name}` cannot be read"
    try:
        if read:
            read(row)
    except ValueError as error:
        return _reason(error)
    return None


def _fits(column: Column[Any], value: object) -> bool:
    """SQLite lets any column hold any value."""
    if isinstance(column.type, UtcTime):
        return isinstance(value, datetime) or bool(isinstance(value, str) and read_cache(value, datetime.fromisoformat))
    if isinstance(column.type, Integer | Float | Boolean):
        return isinstance(value, int | float)
    if isinstance(column.type, LargeBinary):
        return isinstance(value, bytes)
    return isinstance(value, str) and (value.isascii() or well_formed(value) == value)


def _table_readers() -> dict[str, Reader]:
    from wellworn.model.case import Case
    from wellworn.model.claim import Step
    from wellworn.model.pattern import Pattern
    from wellworn.model.proposal import Proposal
    from wellworn.model.status import Receipt
    from wellworn.store.workers import Heartbeat

    return {
        "approvals": lambda row: Step.model_validate_json(row["document"]),
        "cases": lambda row: Case.model_validate_json(row["document"]),
        "patterns": lambda row: Pattern.model_validate_json(row["document"]),
        "proofs": lambda row: row["document"] and from_json(row["document"]),
        "proposals": lambda row: Proposal.model_validate_json(row["document"]),
        "receipts": Receipt.model_validate,
        "vectors": _read_vector,
        "workers": lambda row: Heartbeat.model_validate_json(row["document"]),
    }


def _read_vector(row: Mapping[str, Any]) -> None:
    import numpy as np

    if len(row["vector"]) % 2 or not 0.99 < np.linalg.norm(np.frombuffer(row["vector"], "<f2").astype(float)) < 1.01:
        raise ValueError("not of unit length")


def _read_mark_row(row: Mapping[str, Any], readers: Mapping[str, Reader]) -> None:
    from pydantic_core import from_json

    known = next((read for start, read in readers.items() if row["name"].startswith(start)), None)
    if row["value"] and (read := known or (from_json if row["value"][0] in "{[" else None)):
        read(row["value"])


def _reason(error: ValueError) -> str:
    """Without the value, which may be long or private."""
    if not isinstance(error, ValidationError):
        return "it cannot be read"
    first = error.errors()[0]
    return f"`{'.'.join(map(str, first['loc']))}`: {first['msg'].lower()}" if first["loc"] else first["msg"]


@contextmanager
def _taking_any_text(database: Database) -> Iterator[Connection]:
    """SQLite's driver stops at text that is not UTF-8, without saying which row holds it."""
    with database.engine.connect() as connection:
        if database.is_sqlite and (driver := connection.connection.driver_connection):
            driver.text_factory = lambda raw: raw.decode(errors="surrogateescape")
            connection.detach()
        yield connection
