"""The proposals that nobody asked for: few, slowly, and the best first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice, takewhile

from wellworn.errors import ProposeError
from wellworn.forge.forge import Forge
from wellworn.model.base import LONG_AGO
from wellworn.model.proposal import Proposal
from wellworn.model.settings.proposals import ProposalSettings
from wellworn.model.status import Status
from wellworn.store import patterns, proposals
from wellworn.usecases.default_branch.copies import grant_of, withheld_from
from wellworn.usecases.proposals.bundling import carrier, companions_of, open_for
from wellworn.usecases.proposals.planning import Destination, Plan, plan_append
from wellworn.usecases.proposals.propose import destination_of, offline_destination
from wellworn.usecases.proposals.publishing import publish
from wellworn.usecases.proposals.sharing import with_pins
from wellworn.usecases.proposals.sync import in_step
from wellworn.usecases.proposals.welcome import why_unwelcome
from wellworn.usecases.workspace import Workspace


@dataclass
class Paced:
    opened: list[Proposal] = field(default_factory=list)
    waiting: str = ""
    """Why no more was opened."""
    refused: dict[str, str] = field(default_factory=dict)
    """Why a pattern was passed over, by its id."""


def propose_due(
    workspace: Workspace, forge: Forge | None = None, *, limit: int | None = None, dry_run: bool = False
) -> Paced:
    """Syncs, then opens what the pace allows, and no more than `limit`. A dry run plans the next one only."""
    paced = Paced()
    if dry_run:
        paced.waiting = _why_wait_in(workspace) or ""
        plan = None if paced.waiting else next(_plans(workspace, offline_destination(workspace), paced), None)
        paced.opened += [plan.proposal] if plan else []
        return paced
    with in_step(workspace, forge) as step:
        is_first = not proposals.load(workspace.store)
        plans = None
        while not (reason := why_not_now(workspace, step.forge)):
            if limit is not None and len(paced.opened) >= limit:
                reason = "the limit on open proposals is reached"
            elif is_first and paced.opened:
                reason = "the first proposal comes alone"
            elif plan := next(plans := plans or _plans(workspace, destination_of(step), paced), None):
                paced.opened.append(publish(workspace, step, plan))
                continue
            break
        paced.waiting = reason or paced.waiting
    return paced


def preview_due(workspace: Workspace, first: int) -> Paced:
    """The next proposals, whenever the pace lets them come, each planned as if the earlier ones were still open."""
    if unwelcome := why_unwelcome(workspace):
        return Paced(waiting=unwelcome)
    paced = Paced()
    for plan in islice(_plans(workspace, offline_destination(workspace), paced), first):
        paced.opened.append(plan.proposal)
    return paced


def why_not_now(workspace: Workspace, forge: Forge) -> str | None:
    """Why no unasked proposal of any kind may be opened. Call it after a sync."""
    settings, source = workspace.settings.proposals, forge.source.info
    if source.archived or forge.github.info.archived:
        return "the repository is archived"
    if not forge.github.info.has_pull_requests:
        return f"pull requests are switched off in {forge.github.info.full_name}"
    if source.fork and not settings.forks:
        return "the repository is a fork, and `proposals.forks` is off"
    return _why_wait_in(workspace)


def _why_wait_in(workspace: Workspace) -> str | None:
    settings, grant = workspace.settings.proposals, grant_of(workspace.store)
    if grant and not grant.enabled and settings.skill_repository:
        return f"`proposals.enabled` is off in {settings.skill_repository}"
    return why_wait(proposals.load(workspace.store), settings, workspace.clock()) or why_unwelcome(workspace)


def why_wait(known: Sequence[Proposal], settings: ProposalSettings, now: datetime) -> str | None:
    if not settings.enabled:
        return "`proposals.enabled` is off"
    decided = [proposal for proposal in known if proposal.state in ("merged", "rejected")]
    decided.sort(key=lambda proposal: proposal.closed_at or LONG_AGO, reverse=True)
    streak = len(list(takewhile(lambda proposal: proposal.stands_rejected, decided)))
    if 0 < settings.pause_after_rejections <= streak:
        return (
            f"paused after {streak} rejections in a row. To go on, reopen one, merge one that you ask for, "
            "or raise `proposals.pause_after_rejections`"
        )
    if (waiting := sum(proposal.state == "open" for proposal in known)) >= settings.max_open:
        return f"open proposals have reached `proposals.max_open` ({waiting})"
    last = max((proposal.opened_at for proposal in known if proposal.opened_at), default=None)
    if last and settings.interval_days and now < (due := last + timedelta(days=settings.interval_days)):
        return f"the next is due on {due:%Y-%m-%d at %H:%M} UTC"
    return None


def _plans(workspace: Workspace, destination: Destination, paced: Paced) -> Iterator[Plan]:
    for pattern in patterns.load(workspace.store, [Status.DETECTED]):
        if pattern.aside or pattern.id in paced.refused or any(pattern.id in one.patterns for one in paced.opened):
            continue
        previewed = [proposal.but(state="open") for proposal in paced.opened if not proposal.url]
        known = [*proposals.load(workspace.store), *previewed]
        # What was closed for any reason comes back only when a person asks.
        if earlier := carrier(pattern, known):
            paced.refused[pattern.id] = (
                f"It was proposed in {_place(earlier)}. `wellworn propose {pattern.id}` asks again."
            )
            continue
        if pattern.id in withheld_from(workspace.store):
            continue  # It has an entry already, which this repository may not read.
        if not pattern.is_recipe and (pending := open_for(pattern.trigger.family, known)):
            paced.refused[pattern.id] = f"It waits for the {pattern.trigger.family}s under review in {_place(pending)}."
            continue
        try:
            others = [other for other in companions_of(workspace, pattern, known) if other.id not in paced.refused]
            plan = plan_append(
                with_pins(workspace), pattern, destination, None, asked=False, introduce=not known, companions=others
            )
            paced.refused |= plan.left_out
            yield plan
        except ProposeError as error:
            paced.refused[pattern.id] = str(error)
    paced.waiting = "no other pattern is ready" if paced.opened else "no pattern is ready"


def _place(proposal: Proposal) -> str:
    return proposal.url or proposal.branch
