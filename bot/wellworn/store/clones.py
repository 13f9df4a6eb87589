"""The clones that use each repository's data, and the remotes that the data has left."""

from pydantic import Field

from wellworn.model.base import Model
from wellworn.store import marks
from wellworn.store.damage import read_cache
from wellworn.store.database import Database, Store
from wellworn.store.repositories import Repository

MARK = "clones"
MOST_CLONES = 50
"""CI may clone into a new folder for every run."""


class Clone(Model):
    folder: str
    born: int | None = None
    """When git made it, in nanoseconds."""
    anchor: str | None = None
    """A commit that it held."""
    origin: str | None = None
    """A hash of its remote's address."""


class Users(Model):
    clones: tuple[Clone, ...] = ()
    former_keys: dict[str, str | None] = Field(default_factory=dict)
    """Each with the first commit of the history that it named, if that is known."""


def get(database: Database, repository: Repository) -> Users:
    if users := read_cache(marks.get(Store(database, repository.id), MARK), Users.model_validate_json):
        return users
    # The first release noted one clone, in the repository's own row.
    return Users(clones=(Clone(folder=repository.path, anchor=repository.anchor),) if repository.path else ())


def put(database: Database, repository: Repository, users: Users) -> None:
    latest = users.but(clones=users.clones[-MOST_CLONES:])
    marks.put(Store(database, repository.id), MARK, latest.model_dump_json(exclude_defaults=True))
