"""The patterns that recall borrows: the user's global shelf, and the same owner's other repositories."""

from typing import NamedTuple

from wellworn.entries.triggers import trigger_of
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.skills.entry import find_entries
from wellworn.sources.shelf import read_shelf
from wellworn.store import patterns, repositories
from wellworn.store.database import Store
from wellworn.usecases.default_branch.copies import holds_copies
from wellworn.usecases.workspace import Workspace


class Sourced(NamedTuple):
    pattern: Pattern
    source: str | None
    """None for this repository."""


def borrowed(workspace: Workspace, *, team: bool) -> list[Sourced]:
    # A workspace without a clone is a token's, and a token reads one repository.
    if workspace.clone is None:
        return []
    return [*(_of_the_team(workspace) if team else ()), *_on_the_shelf()]


def _on_the_shelf() -> list[Sourced]:
    found = (
        Pattern(
            id=entry.id,
            title=entry.title,
            when=entry.when,
            trigger=trigger_of(entry),
            markdown=entry.markdown,
            status=Status.MERGED,
            origin="entry",
            scope="global",
        )
        for text in read_shelf().values()
        for entry in find_entries(text)
    )
    return [Sourced(pattern, "shelf") for pattern in found]


def _of_the_team(workspace: Workspace) -> list[Sourced]:
    database = workspace.store.database
    # Only clones' keys name a host and an owner. The App's repositories are never lent.
    known = {one.id: one for one in repositories.every(database) if one.key.startswith("remote:")}
    if (ours := known.pop(workspace.store.repository, None)) is None:
        return []
    return [
        Sourced(pattern.but(scope="team"), other.name)
        for other in known.values()
        if other.key.rpartition("/")[0] == ours.key.rpartition("/")[0]
        # What a skill repository shared with one repository is not that one's to lend.
        and not holds_copies(Store(database, other.id))
        for pattern in patterns.load(Store(database, other.id), [Status.MERGED])
        if pattern.scope != "agent"
    ]
