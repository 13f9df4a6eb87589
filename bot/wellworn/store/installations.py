"""Where the App is installed, as GitHub last said."""

from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, String, Table, delete, func, select, update

from wellworn.model.base import Model
from wellworn.store import repositories
from wellworn.store.database import Database
from wellworn.store.schema import UtcTime, metadata, repository_column

table = Table(
    "installations",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("app", String, nullable=False),
    Column("suspended", Boolean, nullable=False),
    Column("resumes", UtcTime),
)

members = Table(
    "installed_repositories",
    metadata,
    repository_column(),
    Column("id", BigInteger, nullable=False, unique=True),
    Column("installation", BigInteger, ForeignKey("installations.id"), nullable=False, index=True),
    Column("state", String, nullable=False),
    Column("changed", UtcTime, nullable=False),
    Column("open_proposals", Integer, nullable=False, default=0),
    Column("capped", Boolean, nullable=False, default=False),
    Column("skill_repository", BigInteger, index=True),
)
NOT_INSTALLED = 0
"""Stands for a skill repository that is not in the installation. No repository has this id."""
_NAMED = select(members, repositories.table.c.name).join(repositories.table).order_by(members.c.id)


class Installation(Model):
    id: int
    app: str
    """The App's id. Another App's installations are not ours to delete."""
    suspended: bool
    resumes: datetime | None = None
    """When GitHub's rate limit lets it make requests again."""


class Installed(Model):
    """A repository of an installation."""

    repository: int
    """Its id in the store."""
    id: int
    """Its id on GitHub."""
    name: str
    installation: int
    state: str
    """A hash of how GitHub lists it, which a push changes."""
    changed: datetime
    """When that hash was first seen."""
    open_proposals: int
    capped: bool
    """Whether a proposal waits for room under the installation's cap."""
    skill_repository: int | None
    """GitHub's id of the other repository that takes its proposals, or `NOT_INSTALLED`."""


def every(database: Database) -> list[Installation]:
    return database.models(Installation, select(table))


def find(database: Database, installation: int) -> Installation | None:
    return database.first(Installation, select(table).where(table.c.id == installation))


def put(database: Database, installation: Installation) -> None:
    database.upsert(table, [installation.model_dump(exclude={"resumes"})])


def pause(database: Database, installation: int, until: datetime) -> None:
    database.execute(update(table).where(table.c.id == installation).values(resumes=until))


def remove(database: Database, installation: int) -> None:
    """Deletes the installation, its repositories, and all that is known of them."""
    with database.write() as connection:
        for member in repositories_of(database, installation):
            repositories.remove(database, member.repository)
        connection.execute(delete(table).where(table.c.id == installation))


def repositories_of(database: Database, installation: int) -> list[Installed]:
    return database.models(Installed, _NAMED.where(members.c.installation == installation))


def find_repository(database: Database, github_id: int) -> Installed | None:
    return database.first(Installed, _NAMED.where(members.c.id == github_id))


def with_store_id(database: Database, repository: int) -> Installed | None:
    return database.first(Installed, _NAMED.where(members.c.repository == repository))


def named(database: Database, name: str) -> Installed | None:
    return database.first(Installed, _NAMED.where(func.lower(repositories.table.c.name) == name.lower()))


def proposing_to(database: Database, github_id: int) -> list[Installed]:
    return database.models(Installed, _NAMED.where(members.c.skill_repository == github_id))


def put_repository(database: Database, github_id: int, name: str, **values: Any) -> None:
    with database.write():
        repository = repositories.ensure(database, f"github:{github_id}", name)
        repositories.change(database, repository.id, name=name)
        database.upsert(members, [{"repository": repository.id, "id": github_id, **values}])


def change_repository(database: Database, github_id: int, **values: Any) -> None:
    database.execute(update(members).where(members.c.id == github_id).values(values))


def mark_changed(database: Database, installation: int) -> None:
    """Its repositories will all seem changed when they are next listed."""
    database.execute(update(members).where(members.c.installation == installation).values(state=""))


def reserve_proposals(database: Database, member: Installed, wanted: int, cap: int) -> int:
    """Counts as many more as open as the cap allows, and returns how many. Workers that ask at once take turns."""
    with database.write() as connection:
        connection.execute(select(table.c.id).where(table.c.id == member.installation).with_for_update())
        total = select(func.sum(members.c.open_proposals)).where(members.c.installation == member.installation)
        room = max(0, min(wanted, cap - (connection.scalar(total) or 0)))
        change_repository(database, member.id, open_proposals=members.c.open_proposals + room)
    return room
