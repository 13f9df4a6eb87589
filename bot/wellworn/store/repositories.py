"""The repositories that a database knows."""

from dataclasses import dataclass

from sqlalchemy import Column, Integer, String, Table, delete, insert, literal, select, update
from sqlalchemy.exc import IntegrityError

from wellworn.store.database import Database
from wellworn.store.schema import metadata, whole_schema

ACCESS_TABLES = ("tokens", "installed_repositories")

table = Table(
    "repositories",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", String, nullable=False, unique=True),
    Column("name", String, nullable=False),
    Column("path", String),
    Column("anchor", String),
    sqlite_autoincrement=True,
)


@dataclass(frozen=True)
class Repository:
    id: int
    key: str
    """`remote:HOST/OWNER/NAME` or `path:FOLDER` for a clone, `gone:ID` once another has its folder, and
    `github:ID` for the App."""
    name: str
    """`OWNER/NAME` where that is known."""
    path: str | None
    anchor: str | None
    """A commit of it, by which it is known again when its remote changes."""


def every(database: Database) -> list[Repository]:
    return [Repository(*row) for row in database.rows(select(table).order_by(table.c.id))]


def find(database: Database, key: str) -> Repository | None:
    return next((Repository(*row) for row in database.rows(select(table).where(table.c.key == key))), None)


def ensure(database: Database, key: str, name: str, path: str | None = None, anchor: str | None = None) -> Repository:
    if known := find(database, key):
        return known
    try:
        with database.write() as connection, connection.begin_nested():
            connection.execute(insert(table).values(key=key, name=name, path=path, anchor=anchor))
    except IntegrityError:
        pass  # Another process added it first.
    return ensure(database, key, name, path, anchor)


def change(database: Database, repository: int, **values: str | None) -> None:
    database.execute(update(table).where(table.c.id == repository).values(values))


def copy_data(database: Database, source: int, target: int) -> None:
    """Gives a new repository all that is known of another, but none of the rights to it."""
    with database.write() as connection:
        for owned in whole_schema().sorted_tables:
            if "repository" in owned.c and owned.name not in ACCESS_TABLES:
                copied = [c for c in owned.c if c.name != "repository" and c is not owned.autoincrement_column]
                rows = select(literal(target), *copied).where(owned.c.repository == source).order_by(*owned.primary_key)
                connection.execute(insert(owned).from_select(["repository", *copied], rows))


def remove(database: Database, repository: int) -> None:
    """Deletes the repository, and with it every row that belongs to it."""
    database.execute(delete(table).where(table.c.id == repository))
