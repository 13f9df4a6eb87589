"""Which conventions or lessons one proposal carries. Each is a line or two, so they are reviewed together."""

from collections.abc import Sequence

from wellworn.model.pattern import Pattern
from wellworn.model.proposal import Proposal
from wellworn.model.status import Status
from wellworn.model.trigger import Family
from wellworn.store import patterns
from wellworn.usecases.default_branch.copies import withheld_from
from wellworn.usecases.workspace import Workspace


def companions_of(workspace: Workspace, pattern: Pattern, barring: Sequence[Proposal]) -> list[Pattern]:
    """Those of its family that may go with it, best first. None that one of `barring` has carried does."""
    if pattern.is_recipe:
        return []
    taken = {pattern.id, *withheld_from(workspace.store)}
    detected = patterns.load(workspace.store, [Status.DETECTED])
    wanted = (other for other in detected if other.trigger.family == pattern.trigger.family and not other.aside)
    return [other for other in wanted if other.id not in taken and not carrier(other, barring)]


def carrier(pattern: Pattern, known: Sequence[Proposal]) -> Proposal | None:
    """The first that proposed this pattern, unless `restore` has undone that."""
    appends = (proposal for proposal in known if proposal.kind == "append")
    return next((proposal for proposal in appends if proposal.without_restored().is_about(pattern)), None)


def open_for(family: Family, known: Sequence[Proposal]) -> Proposal | None:
    pending = (proposal for proposal in known if proposal.state == "open" and proposal.kind == "append")
    return next((proposal for proposal in pending if proposal.subjects[0].trigger.family == family), None)
