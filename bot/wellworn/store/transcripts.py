"""What is remembered of transcripts between runs: which files were read, and which session had each prompt first."""

from collections.abc import Mapping

from sqlalchemy import Column, String, Table

from wellworn.store.database import Store
from wellworn.store.schema import metadata, repository_column

files = Table(
    "transcript_files",
    metadata,
    repository_column(),
    Column("path_digest", String, primary_key=True),
    Column("state", String, nullable=False),
)
prompts = Table(
    "prompts",
    metadata,
    repository_column(),
    Column("digest", String, primary_key=True),
    Column("session", String, nullable=False),
)


def states(store: Store) -> dict[str, str]:
    return dict(store.database.rows(store.select(files, "path_digest", "state")))


def state(store: Store, key: str) -> str:
    query = store.select(files, "state").where(files.c.path_digest == key)
    return next((row.state for row in store.database.rows(query)), "")


def save_states(store: Store, read: Mapping[str, str]) -> None:
    store.upsert(files, [{"path_digest": path, "state": state} for path, state in read.items()])


def clear_states(store: Store) -> None:
    store.delete(files)


def owners(store: Store) -> dict[str, str]:
    return dict(store.database.rows(store.select(prompts, "digest", "session")))


def save_owners(store: Store, first_seen: Mapping[str, str]) -> None:
    store.upsert(prompts, [{"digest": key, "session": name} for key, name in first_seen.items()], overwrite=False)
