"""Proposes to revise, retire or roll back wellworn's own entries. Only a merge changes a skill."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Literal

from wellworn.entries.render import written
from wellworn.errors import InputError, ProposeError
from wellworn.forge.forge import Forge
from wellworn.gates.twins import find_twin
from wellworn.model.base import LONG_AGO
from wellworn.model.pattern import Pattern
from wellworn.model.proposal import Proposal
from wellworn.model.status import Status
from wellworn.model.tree import FileTree
from wellworn.skills.snapshot import Snapshot
from wellworn.store import cases, patterns
from wellworn.upkeep.conventions import successor, what_still_holds
from wellworn.upkeep.findings import Finding, missing_paths
from wellworn.usecases.default_branch.entries import known_snapshot
from wellworn.usecases.measures.chances import chances_for, default_tree
from wellworn.usecases.measures.gates import gated, merged_patterns
from wellworn.usecases.measures.similarity import similarity_in
from wellworn.usecases.proposals.pacing import why_not_now
from wellworn.usecases.proposals.planning import plan_change
from wellworn.usecases.proposals.propose import destination_of, propose_change
from wellworn.usecases.proposals.publishing import publish
from wellworn.usecases.proposals.sync import in_step, known_proposals
from wellworn.usecases.upkeep.audit import check_entries
from wellworn.usecases.workspace import Workspace

REVISION = "The revision of pattern"
CHANGED = "Recent cases do this differently."
ASKED = "Somebody asked for it, with wellworn {command}."
SETTLING = timedelta(days=90)
"""An entry that still holds is left this long after its last proposal, so that drift costs few reviews."""


def revise(workspace: Workspace, pattern_id: str, *, dry_run: bool = False, forge: Forge | None = None) -> Proposal:
    """Replaces an entry with what the last `detect` found."""
    pattern = _own_entry(workspace, pattern_id)
    if not (revision := _revision(workspace, pattern)):
        raise ProposeError(
            f"The last `wellworn detect` found no newer practice for pattern {pattern.id}. "
            f"If its entry is out of date, edit it or run `wellworn retire {pattern.id}`."
        )
    proposal = propose_change(
        workspace, "revise", [gated(workspace, revision, REVISION)], why=CHANGED, dry_run=dry_run, forge=forge
    )
    if not dry_run:
        patterns.change(workspace.store, pattern.id, revised=revision)
    return proposal


def retire(
    workspace: Workspace, pattern_id: str, *, why: str = "", dry_run: bool = False, forge: Forge | None = None
) -> Proposal:
    pattern = _own_entry(workspace, pattern_id)
    reason = why.strip() or ASKED.format(command="retire")
    return propose_change(workspace, "retire", [pattern], why=reason, dry_run=dry_run, forge=forge)


def rollback(
    workspace: Workspace, which: str | int, *, why: str = "", dry_run: bool = False, forge: Forge | None = None
) -> Proposal:
    """Takes back the entry with this id, or this many of those last merged."""
    chosen = [_own_entry(workspace, which)] if isinstance(which, str) else _last_merged(workspace, which)
    reason = why.strip() or ASKED.format(command="rollback")
    return propose_change(workspace, "rollback", chosen, why=reason, dry_run=dry_run, forge=forge)


def propose_upkeep(workspace: Workspace, forge: Forge | None = None) -> list[Proposal]:
    """The revisions and retirements that are due, at the pace of all unasked proposals, if the repository opted in."""
    if not workspace.settings.upkeep.propose_changes:
        return []
    opened: list[Proposal] = []
    with in_step(workspace, forge) as step:
        if why_not_now(workspace, step.forge):
            return []
        known = known_proposals(workspace, step.forge)
        closed = [proposal for proposal in known if proposal.state != "merged"]
        for kind, pattern, why in _due(workspace, step.snapshot, known):
            try:
                changed = gated(workspace, pattern, REVISION) if kind == "revise" else pattern
                plan = plan_change(workspace, kind, [changed], why, destination_of(step))
                if any(map(plan.proposal.is_same_change, closed)):
                    continue
                opened.append(publish(workspace, step, plan))
            except ProposeError as error:
                workspace.progress.warn(f"Passed over the change to pattern {pattern.id}. {error}")
                continue
            if kind == "revise":
                patterns.change(workspace.store, pattern.id, revised=pattern)
            if why_not_now(workspace, step.forge):
                break
    return opened


def _due(
    workspace: Workspace, snapshot: Snapshot, known: Sequence[Proposal]
) -> Iterator[tuple[Literal["revise", "retire"], Pattern, str]]:
    """What is untrue comes before what is only incomplete. Each entry is revised if it can be, and else retired."""
    merged = merged_patterns(workspace)
    tip = workspace.clone.default_tip() if workspace.clone else None
    faults: dict[str | None, Finding] = {}
    for finding in check_entries(workspace, merged, snapshot, tip) if tip else ():
        faults.setdefault(finding.pattern, finding)
    for pattern in sorted(merged, key=lambda pattern: pattern.id not in faults):
        own = [proposal for proposal in known if pattern.id in proposal.patterns]
        if _hands_off(pattern) or any(proposal.state == "open" for proposal in own):
            continue
        fault = faults.get(pattern.id)
        last = max([pattern.merged_at or LONG_AGO, *(proposal.closed_at or LONG_AGO for proposal in own)])
        was_refused = bool(own) and own[-1].stands_rejected
        if workspace.clock() - last < SETTLING and (was_refused or not fault):
            continue
        why = f"The audit reports: {fault.message.replace('`', '')}." if fault else CHANGED
        mendable = fault.kind != "duplicate" if fault else pattern.revised is not None
        if mendable and (revision := _revision(workspace, pattern)):
            yield "revise", revision, why
        elif fault:
            yield "retire", pattern, why


def _revision(workspace: Workspace, pattern: Pattern) -> Pattern | None:
    """When a practice's files have all moved, `detect` takes it for a new pattern. That then is the revision."""
    revision, tree = pattern.revised, default_tree(workspace)
    if revision is None:
        detected = patterns.load(workspace.store, [Status.DETECTED])
        newer = [other for other in detected if (other.last_seen or LONG_AGO) > (pattern.last_seen or LONG_AGO)]
        if pattern.is_convention:
            found = _mended(workspace, pattern, newer, tree) if tree else None
        else:
            found = twin.pattern if (twin := find_twin(pattern, newer, similarity_in(workspace))) else None
        revision = written(found, pattern.id) if found else None
    return None if revision and tree and missing_paths(revision, tree) else revision


def _mended(workspace: Workspace, convention: Pattern, newer: Sequence[Pattern], tree: FileTree) -> Pattern | None:
    if found := successor(convention, newer, tree):
        return found
    known = chances_for(workspace, [convention], cases.load(workspace.store), tree)[convention.id]
    return what_still_holds(convention, known, tree)


def _own_entry(workspace: Workspace, pattern_id: str) -> Pattern:
    pattern = patterns.get(workspace.store, pattern_id)
    if reason := _hands_off(pattern):
        raise ProposeError(reason)
    return pattern


def _hands_off(pattern: Pattern) -> str | None:
    if not pattern.path:
        return f"Pattern {pattern.id} is {pattern.status}, and has no entry on the default branch."
    if pattern.edited:
        return (
            f"A person has edited the entry for pattern {pattern.id} in {pattern.path}, so only a person may change it."
        )
    return f"Pattern {pattern.id} is pinned. `wellworn pin {pattern.id} --undo` frees it." if pattern.pinned else None


def _last_merged(workspace: Workspace, count: int) -> list[Pattern]:
    """An entry that must stay is left out. No older one takes its place."""
    if count < 1:
        raise InputError("The number of entries to roll back must be 1 or more.")
    snapshot = known_snapshot(workspace)
    position = {entry.id: n for skill in (snapshot.skills if snapshot else ()) for n, entry in enumerate(skill.entries)}
    merged = sorted(merged_patterns(workspace), key=lambda one: (one.merged_at or LONG_AGO, position.get(one.id, 0)))
    chosen = []
    for pattern in reversed(merged[-count:]):
        if reason := _hands_off(pattern):
            workspace.progress.warn(f"Left out: {reason}")
        else:
            chosen.append(pattern)
    if not chosen:
        raise ProposeError("There is no entry that wellworn may roll back.")
    return chosen
