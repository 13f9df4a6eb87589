"""The workers' heartbeats, which also carry their counts to whichever server is asked for metrics."""

import uuid
from datetime import datetime

from sqlalchemy import Column, String, Table, Text, delete, select

from wellworn.model.base import Model
from wellworn.store.database import Database
from wellworn.store.schema import UtcTime, metadata

table = Table(
    "workers",
    metadata,
    Column("id", String, primary_key=True),
    Column("expires", UtcTime, nullable=False),
    Column("document", Text, nullable=False),
)


class Heartbeat(Model):
    worker: str
    expires: datetime
    """The worker counts as dead from then on, unless it beats again."""
    jobs: dict[str, int]
    """How many jobs had each outcome."""
    busy_seconds: float


def new_id() -> str:
    return uuid.uuid4().hex[:12]


def beat(database: Database, heartbeat: Heartbeat) -> None:
    row = {"id": heartbeat.worker, "expires": heartbeat.expires, "document": heartbeat.model_dump_json()}
    database.upsert(table, [row])


def living(database: Database, at: datetime) -> list[Heartbeat]:
    return database.documents(Heartbeat, select(table.c.document).where(table.c.expires > at).order_by(table.c.id))


def remove(database: Database, worker: str) -> None:
    database.execute(delete(table).where(table.c.id == worker))


def prune(database: Database, before: datetime) -> None:
    database.execute(delete(table).where(table.c.expires < before))
