"""Opens a draft pull request that appends a pattern to a skill, or that changes wellworn's own entries."""

from collections.abc import Sequence
from typing import Literal

from wellworn.errors import InputError, ProposeError
from wellworn.forge.forge import Forge
from wellworn.forge.remote import web_url
from wellworn.model.pattern import Known, Pattern
from wellworn.model.proposal import Proposal
from wellworn.skills.layout import refuse_forbidden
from wellworn.store import patterns, proposals
from wellworn.usecases.default_branch.entries import known_snapshot
from wellworn.usecases.proposals.bundling import companions_of
from wellworn.usecases.proposals.planning import Destination, Plan, plan_append, plan_change
from wellworn.usecases.proposals.publishing import as_it_stands, publish
from wellworn.usecases.proposals.sharing import with_pins
from wellworn.usecases.proposals.sync import InStep, in_step, known_proposals
from wellworn.usecases.workspace import Workspace


def propose(
    workspace: Workspace,
    pattern_id: str,
    *,
    target_skill: str | None = None,
    alone: bool = False,
    dry_run: bool = False,
    forge: Forge | None = None,
) -> Proposal:
    """Returns the pattern's open proposal if it has one. A dry run needs no token or network.

    A convention or a lesson brings the other detected ones with it, unless it is to go `alone`.
    """
    if target_skill is not None:
        refuse_forbidden(target_skill)
    asked = patterns.get(workspace.store, pattern_id)
    if dry_run:
        destination = offline_destination(workspace)
        return _plan_asked(workspace, _now(workspace, asked), destination, target_skill, alone).proposal
    with in_step(workspace, forge) as step:
        pattern = _now(workspace, asked)
        pending = [p for p in known_proposals(workspace, step.forge) if p.state == "open" and p.kind == "append"]
        if own := [proposal for proposal in pending if pattern.id in proposal.patterns]:
            return as_it_stands(workspace, step.forge, own[0])
        if alike := [proposal for proposal in pending if proposal.is_about(pattern)]:
            raise ProposeError(f"Pattern {pattern.id} is much the same as the one under review in {alike[0].url}")
        return publish(workspace, step, _plan_asked(workspace, pattern, destination_of(step), target_skill, alone))


def _plan_asked(
    workspace: Workspace, pattern: Pattern, destination: Destination, skill: str | None, alone: bool
) -> Plan:
    under_review = [proposal for proposal in proposals.load(workspace.store) if proposal.state == "open"]
    companions = [] if alone else companions_of(workspace, pattern, under_review)
    plan = plan_append(with_pins(workspace), pattern, destination, skill, companions=companions)
    for why in plan.left_out.values():
        workspace.progress.warn(f"Left out: {why}")
    return plan


def propose_change(
    workspace: Workspace,
    kind: Literal["revise", "retire", "rollback"],
    changed: Sequence[Pattern],
    *,
    why: str,
    dry_run: bool = False,
    forge: Forge | None = None,
) -> Proposal:
    """Replaces these patterns' entries with their `markdown`, or removes them. For a revision pass `pattern.revised`.

    Raises ProposeError if a person has edited an entry, has rejected this very change, or has another to review.
    Once it is merged, a retired pattern is `retired` and one rolled back is `ignored`.
    """
    if not changed:
        raise ProposeError("There is no entry to change.")
    if dry_run:
        destination = offline_destination(workspace)
        return plan_change(with_pins(workspace), kind, changed, why, destination).proposal
    with in_step(workspace, forge) as step:
        plan = plan_change(with_pins(workspace), kind, changed, why, destination_of(step))
        for other in known_proposals(workspace, step.forge):
            shared = set(other.patterns) & set(plan.proposal.patterns)
            if shared and other.state == "open" and not other.is_same_change(plan.proposal):
                raise ProposeError(f"Pattern {min(shared)} has an open proposal already: {other.url}")
        return publish(workspace, step, plan)


def destination_of(step: InStep) -> Destination:
    step.forge.refuse_leak()
    source = step.forge.source.info
    return Destination(step.snapshot, source.html_url, source.id)


def offline_destination(workspace: Workspace) -> Destination:
    if snapshot := known_snapshot(workspace):
        return Destination(snapshot, web_url(workspace.clone) if workspace.clone else None)
    if elsewhere := workspace.settings.proposals.skill_repository:
        raise InputError(f"The skills of {elsewhere} have not been read yet. Run `wellworn sync` once.")
    raise InputError(f"The repository at {workspace.git.path} has no commits yet.")


def _now(workspace: Workspace, asked: Pattern) -> Pattern:
    """Reading markers may have shown that it is known elsewhere by another id."""
    store = workspace.store
    return patterns.find(store, asked.id) or next(iter(Known(patterns.load(store)).same_as(asked.fingerprint)), asked)
