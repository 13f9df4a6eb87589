"""Held claims that a person has released."""

from collections import defaultdict

from sqlalchemy import Column, String, Table, Text

from wellworn.model.claim import Step
from wellworn.store.database import Store
from wellworn.store.schema import metadata, repository_column

table = Table(
    "approvals",
    metadata,
    repository_column(),
    Column("pattern", String, primary_key=True),
    Column("claim", String, primary_key=True),
    Column("document", Text, nullable=False),
)


def add(store: Store, pattern_id: str, step: Step) -> None:
    """Keeps the step as the person saw it, so that later cases cannot change what was approved."""
    document = step.model_dump_json(exclude_defaults=True)
    store.upsert(table, [{"pattern": pattern_id, "claim": step.digest, "document": document}])


def remove(store: Store, pattern_id: str, claim: str) -> None:
    store.delete(table, table.c.pattern == pattern_id, table.c.claim == claim)


def load(store: Store) -> dict[str, list[Step]]:
    query = store.select(table).order_by(table.c.claim)
    steps = defaultdict(list)
    with store.read() as connection:
        for row in connection.execute(query):
            steps[row.pattern].append(Step.model_validate_json(row.document))
    return dict(steps)
