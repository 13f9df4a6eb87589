"""What a change in a proposal's state does to each of its patterns."""

from collections.abc import Collection

from wellworn.model.pattern import Pattern
from wellworn.model.proposal import Proposal, Subject
from wellworn.model.status import MOVES, Status
from wellworn.skills.entry import Entry
from wellworn.store import patterns, proposals
from wellworn.store.database import Store
from wellworn.usecases.default_branch.entries import note_removed
from wellworn.usecases.default_branch.identity import recognise, take_text

STATUSES = {"open": Status.PROPOSED, "merged": Status.MERGED, "rejected": Status.IGNORED}


def meet(
    store: Store, proposal: Proposal, subject: Subject, entry: Entry | None, others: Collection[str], default: str
) -> None:
    """Makes sure that the subject's pattern is stored under its id, with the text that is under review."""
    if proposal.state in STATUSES and not _merged_elsewhere(proposal, default):
        status = STATUSES[proposal.state]
        pattern = recognise(store, subject, status, others, who=_who(proposal), why=_why(proposal))
        if entry and not pattern.path:
            take_text(store, pattern, entry)


def settle(store: Store, changed: Proposal, pattern_id: str, default: str) -> None:
    """Call it once for each change, and after the default branch is read. So `ignore` and `restore` hold until
    the next thing happens on GitHub."""
    pattern = patterns.find(store, pattern_id)
    if pattern is None or pattern.path:
        return
    appends = [proposal for proposal in proposals.load(store, pattern.id) if proposal.kind == "append"]
    if still_open := [proposal for proposal in appends if proposal.state == "open"]:
        _move(store, pattern, Status.PROPOSED, still_open[0])
    elif rejected := [proposal for proposal in appends if proposal.rejects(pattern.id)]:
        _move(store, pattern, Status.IGNORED, rejected[-1])
    elif changed.state == "merged" and not _merged_elsewhere(changed, default):
        if pattern.merged_at is None or pattern.status in (Status.PROPOSED, Status.MERGED):
            note_removed(store, pattern.id)
    elif pattern.status is Status.PROPOSED:
        _move(store, pattern, Status.DETECTED, changed)


def _merged_elsewhere(proposal: Proposal, default: str) -> bool:
    """Then its entry may never have been on the default branch, and its absence is nobody's verdict."""
    return proposal.state == "merged" and proposal.base != default


def _move(store: Store, pattern: Pattern, status: Status, cause: Proposal) -> None:
    if pattern.status is Status.MERGED:
        # Its entry is gone, and that deletion came before this proposal.
        note_removed(store, pattern.id)
    if status in MOVES[patterns.get(store, pattern.id).status]:
        patterns.move(store, pattern.id, status, who=_who(cause), why=_why(cause))


def _who(proposal: Proposal) -> str:
    return proposal.closed_by or "GitHub"


def _why(proposal: Proposal) -> str:
    return f"pull request {proposal.number} {'is' if proposal.state == 'open' else 'was'} {proposal.state}"
