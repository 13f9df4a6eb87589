"""Rejects a pattern in this store, and undoes any rejection. Neither needs the network."""

from wellworn.errors import InputError
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.store import patterns, proposals, receipts
from wellworn.usecases.default_branch.identity import with_self
from wellworn.usecases.workspace import Workspace


def ignore(workspace: Workspace, pattern_id: str, why: str | None = None) -> Pattern:
    store = workspace.store
    with store.write():
        pattern = patterns.get(store, pattern_id)
        if pattern.path:
            raise InputError(
                f"Pattern {pattern.id} is merged, in {pattern.path}. Delete its entry to reject it, or run "
                f"`wellworn retire {pattern.id}`. `wellworn pause {pattern.id}` only keeps it from recall."
            )
        patterns.change(store, pattern.id, lineage=with_self(pattern.lineage, pattern.fingerprint))
        pattern = patterns.move(store, pattern.id, Status.IGNORED, who=workspace.actor, why=why or "ignored by hand")
    for proposal in proposals.load(store, pattern.id):
        if proposal.state == "open":
            how = "Delete this entry from its branch before merging" if len(proposal.patterns) > 1 else "Close it"
            workspace.progress.warn(f"{proposal.url} is still open. {how} to reject the pattern for everyone.")
    return pattern


def restore(workspace: Workspace, pattern_id: str) -> Pattern:
    """It cannot skip the proof: a candidate, or a pattern known only from a marker, comes back as a candidate."""
    store = workspace.store
    with store.write():
        pattern = patterns.get(store, pattern_id)
        if pattern.status is not Status.IGNORED:
            raise InputError(f"Pattern {pattern.id} is {pattern.status}, not ignored, so there is nothing to restore.")
        proposals.mark_restored(store, pattern.id)
        moves = [receipt for receipt in receipts.load(store, pattern.id) if receipt.after is Status.IGNORED]
        if any(proposal.state == "open" for proposal in proposals.load(store, pattern.id)):
            status = Status.PROPOSED
        elif not pattern.steps or (moves and moves[-1].before is Status.CANDIDATE):
            status = Status.CANDIDATE
            patterns.change(store, pattern.id, lacks=pattern.lacks or "`wellworn detect` has not proved it here")
        else:
            status = Status.DETECTED
        return patterns.move(store, pattern.id, status, who=workspace.actor, why="restored by hand")
