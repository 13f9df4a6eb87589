"""How the last job on each subject went. Jobs on one subject take turns, so a row has one writer."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Boolean, Column, Integer, String, Table, delete, func, select

from wellworn.model.base import LONG_AGO, Model
from wellworn.store.database import Database, batches
from wellworn.store.schema import UtcTime, metadata

table = Table(
    "runs",
    metadata,
    Column("subject", String, primary_key=True),
    Column("covered", UtcTime, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("retrying", Boolean, nullable=False),
    Column("unfinished", Integer, nullable=False),
)


class Run(Model):
    subject: str
    covered: datetime = LONG_AGO
    """When the last job that ended, and was not skipped, began. What was asked before then is done, or has a retry."""
    failures: int = 0
    """How many jobs in a row failed."""
    retrying: bool = False
    unfinished: int = 0
    """How many jobs in a row began and never ended."""


def get(database: Database, subject: str) -> Run:
    return find(database, [subject])[subject]


def find(database: Database, subjects: Iterable[str]) -> dict[str, Run]:
    found = {subject: Run(subject=subject) for subject in subjects}
    for batch in batches(list(found)):
        found |= {run.subject: run for run in database.models(Run, select(table).where(table.c.subject.in_(batch)))}
    return found


def put(database: Database, run: Run) -> None:
    database.upsert(table, [run.model_dump()])


def count_failing(database: Database) -> int:
    with database.read() as connection:
        return connection.scalar(select(func.count()).where(table.c.failures > 0)) or 0


def prune(database: Database, before: datetime) -> None:
    database.execute(delete(table).where(table.c.covered < before, table.c.unfinished == 0))
