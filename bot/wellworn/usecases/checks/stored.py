"""The duties that only the store knows: of patterns that are not merged, and of a skill repository's entries."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from wellworn.entries.duties import duties_of
from wellworn.model.duty import Duty
from wellworn.model.status import UNREVIEWED, Status
from wellworn.skills.snapshot import Snapshot
from wellworn.sources.git import Git
from wellworn.store import patterns
from wellworn.store.database import Database, database_url
from wellworn.usecases.default_branch.copies import grant_of, kept_snapshot
from wellworn.usecases.opening import OpenClone
from wellworn.usecases.workspace import Workspace

NOT_SYNCED = "Nothing was checked: the entries are in {}, and have not been read yet. Run `wellworn sync`."
NOTHING_DETECTED = (
    "Nothing was checked: no entry or unreviewed pattern says what a change needs. `wellworn detect` finds conventions."
)


@contextmanager
def with_store(git: Git, workspace: Workspace | None, *, needs_patterns: bool) -> Iterator[Workspace | None]:
    """None where there is no store, since opening one would create it."""
    if workspace or ((url := database_url()).drivername == "sqlite" and not Path(url.database or "").exists()):
        yield workspace
        return
    with closing(Database()) as database:
        yield OpenClone(git.path, database).workspace(needs_patterns)


def synced(workspace: Workspace, skill_repository: str) -> Snapshot | None:
    grant = grant_of(workspace.store)
    return kept_snapshot(workspace.store, skill_repository) if grant and grant.is_for(skill_repository) else None


def unmerged(workspace: Workspace, merged: Collection[str] = ()) -> list[Duty]:
    return [duty for duty in stored_duties(workspace, UNREVIEWED) if duty.pattern not in merged]


def stored_duties(workspace: Workspace, statuses: Collection[Status]) -> list[Duty]:
    found = patterns.load(workspace.store, statuses)
    return [duty for pattern in found for duty in duties_of(pattern.id, pattern.title, pattern.markdown)]
