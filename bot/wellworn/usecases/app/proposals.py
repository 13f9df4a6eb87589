"""The App's unasked proposals: paced for each repository, and capped across the installation."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from wellworn.forge.errors import UnavailableError
from wellworn.forge.forge import Forge
from wellworn.model.status import Status
from wellworn.store import installations, patterns, proposals
from wellworn.store.installations import Installed
from wellworn.usecases.app.context import AppContext
from wellworn.usecases.measures.gates import merged_patterns
from wellworn.usecases.proposals.pacing import Paced, propose_due, why_not_now
from wellworn.usecases.upkeep.revise import propose_upkeep
from wellworn.usecases.workspace import Workspace


def propose_within_cap(context: AppContext, member: Installed, workspace: Workspace, forge: Forge) -> Paced:
    """Call it after a sync. Mending an entry comes before adding one, if the repository has opted in."""
    settings = workspace.settings
    mends = settings.upkeep.propose_changes and bool(merged_patterns(workspace))
    if reason := why_not_now(workspace, forge):
        return Paced(waiting=reason)
    if not mends and not patterns.load(workspace.store, [Status.DETECTED]):
        return Paced(waiting="no pattern is ready")
    # Room that is reserved and not used keeps other repositories waiting, so ask for no more than the pace allows.
    was_open = _open(workspace)
    is_single = settings.proposals.interval_days or not proposals.load(workspace.store)
    with _room(context, member, workspace, 1 if is_single else settings.proposals.max_open - was_open) as room:
        if not room:
            cap = context.max_open_proposals
            return Paced(waiting=f"this installation's open proposals have reached its cap ({cap})")
        if mends:
            capped = settings.but(proposals=settings.proposals.but(max_open=was_open + room))
            room -= len(propose_upkeep(replace(workspace, settings=capped), forge))
        return propose_due(workspace, forge, limit=room)


def _open(workspace: Workspace) -> int:
    return sum(proposal.state == "open" for proposal in proposals.load(workspace.store))


def count_open(context: AppContext, member: Installed, workspace: Workspace, *, capped: bool = False) -> None:
    installations.change_repository(context.database, member.id, open_proposals=_open(workspace), capped=capped)


@contextmanager
def _room(context: AppContext, member: Installed, workspace: Workspace, wanted: int) -> Iterator[int]:
    room = installations.reserve_proposals(context.database, member, wanted, context.max_open_proposals)
    try:
        yield room
    except UnavailableError:
        raise  # A pull request may have been opened, so the room stays taken until the retry has counted.
    except Exception:
        count_open(context, member, workspace)
        raise
    count_open(context, member, workspace, capped=room < wanted)
