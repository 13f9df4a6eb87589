"""The proposals on GitHub, as they were last seen. `sync` can rebuild them all."""

from sqlalchemy import Column, Integer, String, Table, Text

from wellworn.model.base import LONG_AGO
from wellworn.model.proposal import Proposal
from wellworn.store import marks
from wellworn.store.database import Store
from wellworn.store.schema import metadata, repository_column

table = Table(
    "proposals",
    metadata,
    repository_column(),
    Column("place", String, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("document", Text, nullable=False),
)


def load(store: Store, pattern_id: str | None = None, *, place: str | None = None) -> list[Proposal]:
    """Oldest first. `place` is the id of the repository that they were opened in, since numbers repeat elsewhere."""
    query = store.select(table, "document")
    if place is not None:
        query = query.where(table.c.place == place)
    proposals = store.database.documents(Proposal, query)
    wanted = (proposal for proposal in proposals if pattern_id is None or pattern_id in proposal.patterns)
    return sorted(wanted, key=lambda proposal: (proposal.opened_at or LONG_AGO, proposal.number or 0))


def save(store: Store, proposal: Proposal, place: str = "") -> None:
    document = proposal.model_dump_json(exclude={"content", "diff", "links", "body", "patterns"})
    store.upsert(table, [{"place": place, "number": proposal.number, "document": document}])


def clear(store: Store) -> None:
    """Only which rejections were undone is kept, since GitHub cannot tell that again."""
    with store.write():
        for proposal in load(store):
            for pattern_id in filter(proposal.has_restored, proposal.patterns):
                marks.put(store, _restored_mark(proposal, pattern_id), "yes")
        store.delete(table)


def as_restored(store: Store, proposal: Proposal) -> Proposal:
    """With the rejections that were undone before the proposals were cleared."""
    ids = [i for i in proposal.patterns if proposal.rejects(i) and marks.get(store, _restored_mark(proposal, i))]
    return proposal.restoring(ids) if ids else proposal


def _restored_mark(proposal: Proposal, pattern_id: str) -> str:
    return f"restored {pattern_id} {proposal.number} {proposal.closed_at}"


def mark_restored(store: Store, pattern_id: str) -> None:
    query = store.select(table, "place", "document")
    with store.write() as connection:
        for place, document in connection.execute(query).all():
            proposal = Proposal.model_validate_json(document)
            if proposal.kind == "append" and proposal.rejects(pattern_id):
                save(store, proposal.restoring([pattern_id]), place)
