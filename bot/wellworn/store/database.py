"""Opening the database, and transactions on it."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel
from sqlalchemy import (
    URL,
    Column,
    ColumnElement,
    Connection,
    Engine,
    Executable,
    Select,
    Table,
    create_engine,
    delete,
    event,
    inspect,
    make_url,
    select,
    text,
)
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError

from wellworn.encoding import well_formed
from wellworn.errors import InputError, WellwornError
from wellworn.store.schema import REVISION

URL_VARIABLE = "WELLWORN_DATABASE_URL"
BUSY_SECONDS = 60
ERASE_SECONDS = 5.0
"""How long a deletion waits for readers. Other writers wait meanwhile."""
MIGRATION_LOCK = 0x77656C6C
BATCH = 500
Item = TypeVar("Item")
Parsed = TypeVar("Parsed", bound=BaseModel)


class StoreError(WellwornError):
    """The database cannot be reached, read or written."""


def data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("wellworn", appauthor=False)


def database_url(given: str | None = None) -> URL:
    given = given or os.environ.get(URL_VARIABLE)
    if not given:
        return URL.create("sqlite", database=str(data_folder() / "wellworn.db"))
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        raise InputError(f"{URL_VARIABLE} is not a URL such as sqlite:///FILE or postgresql://HOST/NAME.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError(f"{URL_VARIABLE} must name a SQLite file or a PostgreSQL database.")
    return url.set(database=str(Path(url.database or "").expanduser().absolute()))


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Lists short enough for one SQL `IN`."""
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch


class Database:
    """An open, migrated database. Transactions nest within a thread: the outermost one commits."""

    def __init__(self, url: str | None = None) -> None:
        self.url = database_url(url)
        self.is_sqlite = self.url.drivername == "sqlite"
        try:
            self.engine = _sqlite_engine(self.url) if self.is_sqlite else create_engine(self.url, pool_pre_ping=True)
        except (ArgumentError, ValueError) as error:
            raise InputError(f"{URL_VARIABLE} has an option that cannot be used: {error}") from None
        event.listen(self.engine, "before_cursor_execute", _with_storable_text, retval=True)
        event.listen(self.engine, "after_cursor_execute", self._note_deletion)
        self._open = threading.local()
        self._erasure_is_due = False
        self._migrate()

    @property
    def place(self) -> str:
        """The URL as it may be shown: without a password, which can also be among its options."""
        return str(self.url.set(drivername=self.url.get_backend_name(), query={}))

    @contextmanager
    def read(self) -> Iterator[Connection]:
        if connection := getattr(self._open, "connection", None):
            yield connection
            return
        with self._explained(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        if connection := getattr(self._open, "connection", None):
            yield connection
            return
        with self._explained(), self.engine.begin() as connection:
            if self.is_sqlite:
                # Taking the write lock first makes a second writer wait, where a later upgrade would fail.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            self._open.connection, self._open.erases = connection, False
            try:
                yield connection
            finally:
                self._open.connection = None
        if self._open.erases or self._erasure_is_due:
            self._empty_log(0 if self._erasure_is_due else ERASE_SECONDS)

    def rows(self, query: Executable) -> Sequence[Any]:
        with self.read() as connection:
            return connection.execute(query).all()

    def models(self, model: type[Parsed], query: Executable) -> list[Parsed]:
        """One from the columns of each row."""
        with self.read() as connection:
            return [model.model_validate(dict(row)) for row in connection.execute(query).mappings()]

    def first(self, model: type[Parsed], query: Executable) -> Parsed | None:
        return next(iter(self.models(model, query)), None)

    def documents(self, model: type[Parsed], query: Executable) -> list[Parsed]:
        """One from the JSON in each row's only column."""
        with self.read() as connection:
            return [model.model_validate_json(document) for document in connection.scalars(query)]

    def execute(self, statement: Executable) -> None:
        with self.write() as connection:
            connection.execute(statement)

    def erase(self) -> None:
        """Clears overwritten text from SQLite's files once the transaction ends. Deleted rows need no such call."""
        with self.write():
            self._open.erases = True

    def upsert(self, table: Table, rows: Sequence[Mapping[str, Any]], *, overwrite: bool = True) -> None:
        """Inserts rows. One whose primary key is taken replaces the stored one, or is dropped."""
        from sqlalchemy.dialects import postgresql, sqlite

        if not rows:
            return
        keys = [column.name for column in table.primary_key]
        insert = sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)
        changes = {name: insert.excluded[name] for name in rows[0] if name not in keys}
        with self.write() as connection:
            if overwrite and changes:
                connection.execute(insert.on_conflict_do_update(index_elements=keys, set_=changes), rows)
            else:
                connection.execute(insert.on_conflict_do_nothing(index_elements=keys), rows)

    def file_fault(self) -> str | None:
        """The first thing that SQLite finds wrong with its file."""
        with self.read() as connection:
            said = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() if self.is_sqlite else "ok"
        return None if said == "ok" else " ".join(str(said).split())

    def close(self) -> None:
        self.engine.dispose()
        self._empty_log(0)  # A process that a reader kept from it may have ended since.

    def _note_deletion(self, _connection: object, cursor: Any, statement: str, *_rest: object) -> None:
        if statement.startswith("DELETE") and cursor.rowcount:
            self._open.erases = True

    def _empty_log(self, seconds: float) -> None:
        """`secure_delete` blanks a row only in its page's newest copy. Older ones are in the log and the main file."""
        if not self.is_sqlite:
            return
        self._erasure_is_due = True
        address = f"{Path(self.url.database or '').as_uri()}?mode=rw"
        # What was written is committed, so a failure here must not fail the work. The next write tries again.
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, timeout=seconds, uri=True)) as connection:
            self._erasure_is_due = bool(connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DatabaseError as error:
            if "Could not decode" in str(error.orig):
                self._refuse_damage()
            raise StoreError(f"Cannot use the store at {self.place}: {str(error.orig).strip()}") from error
        except (ValueError, TypeError):
            self._refuse_damage()
            raise

    def _refuse_damage(self) -> None:
        """Rows are parsed inside `read` and `write`, so this one place can name the row that a parser stopped at."""
        from wellworn.store import damage

        with suppress(DatabaseError):
            if found := damage.find(self):
                raise damage.error_for(self, found) from None

    def _migrate(self) -> None:
        with self.read() as connection:
            if _revision(connection) == REVISION:
                return
        from alembic import command, config, util

        settings = config.Config()
        settings.set_main_option("script_location", "wellworn.store:migrations")
        with self.write() as connection:
            if not self.is_sqlite:
                connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError:
                raise StoreError(f"The store at {self.place} is from a newer wellworn. Upgrade this one.") from None


@dataclass(frozen=True)
class Store:
    """The part of a database that belongs to one repository."""

    database: Database
    repository: int

    def read(self) -> AbstractContextManager[Connection]:
        return self.database.read()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Writers to one repository take turns, so what is read inside the block stays true until it ends."""
        with self.database.write() as connection:
            if not self.database.is_sqlite:
                connection.execute(text("SELECT pg_advisory_xact_lock(1, :id)"), {"id": self.repository})
            yield connection

    def select(self, table: Table, *names: str) -> Select[*tuple[Any, ...]]:
        """These columns, or all, of this repository's rows."""
        return select(*(table.c[names] if names else table.c)).where(table.c.repository == self.repository)

    def upsert(self, table: Table, rows: Iterable[Mapping[str, Any]], *, overwrite: bool = True) -> None:
        self.database.upsert(table, [{"repository": self.repository, **row} for row in rows], overwrite=overwrite)

    def delete_among(self, column: Column[str], values: Iterable[str]) -> None:
        """The rows that have one of these values, however many there are."""
        with self.write():
            for batch in batches(values):
                self.delete(column.table, column.in_(batch))

    def delete(self, table: Table, *conditions: ColumnElement[bool]) -> None:
        """Only ever this repository's rows."""
        with self.write() as connection:
            connection.execute(delete(table).where(table.c.repository == self.repository, *conditions))


def _with_storable_text(
    _connection: object, _cursor: object, statement: str, parameters: Any, _context: object, _many: bool
) -> tuple[str, Any]:
    return statement, _storable(parameters)


def _storable(value: Any) -> Any:
    """PostgreSQL refuses NUL in text, and both databases refuse half a surrogate pair."""
    if isinstance(value, str):
        return well_formed(value).replace("\0", "\ufffd") if "\0" in value or not value.isascii() else value
    if isinstance(value, dict):
        return {name: _storable(item) for name, item in value.items()}
    return type(value)(map(_storable, value)) if isinstance(value, list | tuple) else value


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("wellworn_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM wellworn_version").scalar()


def _sqlite_engine(url: URL) -> Engine:
    path = Path(url.database or "")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise StoreError(f"Cannot create the store at {path}: {error.strerror}. Set {URL_VARIABLE}.") from None
    engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS, "isolation_level": None})
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # Switching a new file to WAL does not wait for another process that is doing the same.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")
