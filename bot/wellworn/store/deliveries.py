"""Every pattern given to an agent, every request that got none, and the outcomes that came back."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Float,
    Index,
    Integer,
    String,
    Table,
    Text,
    func,
    insert,
    select,
    update,
)

from wellworn.model.delivery import Delivery, Outcome
from wellworn.recall.query import UNNAMED
from wellworn.store import usage
from wellworn.store.database import Store, batches
from wellworn.store.schema import UtcTime, metadata, repository_column

PRUNED = ""
"""The request of a row that says no more than that a session was shown a pattern."""

table = Table(
    "deliveries",
    metadata,
    Column("id", Integer, primary_key=True),
    repository_column(primary_key=False),
    Column("request", String, nullable=False),
    Column("pattern", String),
    Column("revision", String),
    Column("session", String),
    Column("agent", String),
    Column("actor", String),
    Column("task", Text, nullable=False),
    Column("tokens", Integer, nullable=False),
    Column("time", UtcTime, nullable=False),
    Index(None, "repository", "pattern", "time"),
)

outcomes = Table(
    "outcomes",
    metadata,
    repository_column(),
    Column("pattern", String, primary_key=True),
    Column("session", String, primary_key=True),
    Column("actor", String, primary_key=True),
    Column("revision", String, nullable=False),
    Column("success", Boolean, nullable=False),
    Column("confidence", Float, nullable=False),
    Column("step", Float),
    Column("note", Text, nullable=False),
    Column("time", UtcTime, nullable=False),
)


def add(store: Store, deliveries: Sequence[Delivery]) -> None:
    if deliveries:
        with store.database.write() as connection:
            connection.execute(insert(table), [{"repository": store.repository, **dict(one)} for one in deliveries])


def load(store: Store, pattern: str | None = None, since: datetime | None = None) -> list[Delivery]:
    """Oldest first. Misses are among them unless a pattern is named."""
    query = select(table).where(_whole(store)).order_by(table.c.time, table.c.id)
    if pattern:
        query = query.where(table.c.pattern == pattern)
    if since:
        query = query.where(table.c.time >= since)
    return store.database.models(Delivery, query)


def shown(store: Store) -> dict[str, set[str]]:
    """The ids of the patterns that each session was given, or gave feedback on."""
    found: dict[str, set[str]] = {}
    for source in (table, outcomes):
        query = store.select(source, "session", "pattern")
        known = query.where(source.c.session.is_not(None), source.c.pattern.is_not(None))
        for session, pattern in store.database.rows(known.distinct()):
            found.setdefault(session, set()).add(pattern)
    return found


def given_to(store: Store, actor: str, since: datetime) -> set[str]:
    """The ids of the patterns that one actor was given, in any session."""
    query = select(table.c.pattern).where(_whole(store), table.c.actor == actor, table.c.time >= since)
    return {row.pattern for row in store.database.rows(query) if row.pattern}


def requests(store: Store) -> tuple[int, int]:
    """How many requests got a pattern, and how many there were."""
    query = select(func.count(table.c.request.distinct())).where(_whole(store))
    with store.read() as connection:
        answered, asked = connection.scalar(query.where(table.c.pattern.is_not(None))), connection.scalar(query)
    pruned = usage.total(store)
    return (answered or 0) + pruned.answered, (asked or 0) + pruned.requests


def prune(store: Store, before: datetime) -> int:
    """Deletes older deliveries, and returns how many. Their counts stay, and so does who was shown what.

    The last request for each pattern stays too, without its task, because it tells which text agents last got.
    """
    old = _whole(store) & (table.c.time < before)
    with store.write() as connection:
        found = store.database.models(Delivery, select(table).where(old).order_by(table.c.time, table.c.id))
        last = set({one.pattern: one.request for one in found if one.pattern}.values())
        gone = [one for one in found if one.request not in last]
        for batch in batches({one.request for one in gone}):
            store.delete(table, old, table.c.request.in_(batch))
        if connection.execute(update(table).where(old, table.c.task != "").values(task="")).rowcount:
            store.database.erase()
        usage.add(store, gone)
        _keep_shown(store, gone)
    return len(gone)


def save_outcomes(store: Store, saved: Sequence[Outcome]) -> None:
    store.upsert(outcomes, map(dict, saved))


def load_outcomes(store: Store, pattern: str | None = None, since: datetime | None = None) -> list[Outcome]:
    """Oldest first."""
    query = store.select(outcomes)
    if pattern:
        query = query.where(outcomes.c.pattern == pattern)
    if since:
        query = query.where(outcomes.c.time >= since)
    return store.database.models(Outcome, query.order_by(outcomes.c.time, outcomes.c.session))


def outcomes_of(store: Store, patterns: Collection[str]) -> dict[str, list[Outcome]]:
    """Each pattern's outcomes, oldest first."""
    found: dict[str, list[Outcome]] = {pattern: [] for pattern in patterns}
    query = store.select(outcomes).order_by(outcomes.c.time)
    for batch in batches(found):
        for outcome in store.database.models(Outcome, query.where(outcomes.c.pattern.in_(batch))):
            found[outcome.pattern].append(outcome)
    return found


def remove(store: Store, *, sessions: Collection[str] = (), actors: Collection[str] = ()) -> None:
    """Deletes the deliveries and outcomes of these sessions and actors."""
    with store.write():
        for source in (table, outcomes):
            store.delete_among(source.c.session, sessions)
            store.delete_among(source.c.actor, actors)


def _whole(store: Store) -> ColumnElement[bool]:
    return (table.c.repository == store.repository) & (table.c.request != PRUNED)


def _keep_shown(store: Store, gone: Sequence[Delivery]) -> None:
    """A transcript can be read in at any later time, and its session must be no witness then either."""
    query = store.select(table, "session", "pattern")
    noted = {tuple(row) for row in store.database.rows(query.where(table.c.request == PRUNED))}
    named = (one for one in gone if one.pattern and one.session and not one.session.startswith(UNNAMED))
    new = {(one.session, one.pattern): one for one in named if (one.session, one.pattern) not in noted}
    add(store, [one.but(request=PRUNED, task="", tokens=0, agent=None, revision=None) for one in new.values()])
