"""Removes a case, a session or an actor, with its traces, and proves again what relied on it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from wellworn.errors import InputError
from wellworn.mining.proof.withdrawal import unproved_steps, without_cases
from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.model.case import Case
from wellworn.model.status import Status
from wellworn.safety.redact import pseudonym
from wellworn.sources.partial_clone import PartialCloneError
from wellworn.store import cases, deliveries, forgotten, marks, patterns, proofs, receipts, transcripts, vectors
from wellworn.usecases.default_branch.entries import refresh_entries
from wellworn.usecases.patterns import backtest, precedents
from wellworn.usecases.patterns.detect import LAST_RUN, detect
from wellworn.usecases.patterns.history import branch_cases
from wellworn.usecases.workspace import Workspace

REVIEWED = (Status.PROPOSED, Status.MERGED)


@dataclass(frozen=True)
class Affected:
    pattern: str
    title: str
    before: Status
    after: Status | None
    """None if nothing is left of it."""
    needs_review: bool
    """It is proposed or merged, which only a person can undo, and a step of it has too few witnesses now."""


@dataclass(frozen=True)
class Forgotten:
    cases: list[str]
    patterns: list[Affected]


def forget(workspace: Workspace, name: str, *, actor: bool = False, dry_run: bool = False) -> Forgotten:
    """`name` is a case's id or a session's, or an actor's name. A session goes with its forks and sub-agents."""
    store, on_branches = workspace.store, _on_branches(workspace)
    with store.write():
        known = [*cases.load(store), *on_branches]
        sessions = set() if actor else _with_descendants(name, known)
        if actor:
            actors = {case.actor for case in known if case.actor and _is_actor(name, case.actor)}
            chosen = [case for case in known if case.actor in actors]
            sessions = {case.session for case in chosen if case.session and case.origin == "session"}
        else:
            actors, chosen = set(), [case for case in known if case.id == name or case.session in sessions]
        if not chosen:
            what = "actor" if actor else "case or session"
            raise InputError(f"There is no {what} '{name}' in this repository's store. `wellworn cases` lists them.")
        if dry_run:
            return Forgotten([case.id for case in chosen], [])
        if actor:
            forgotten.add_actors_of(store, chosen)
        else:
            forgotten.add(store, "session", sessions)
            forgotten.add_cases(store, [case for case in chosen if case.session not in sessions])
        deliveries.remove(store, sessions=sessions, actors=actors)
        affected = _remove(workspace, chosen)
    return Forgotten([case.id for case in chosen], _proved_again(workspace, affected))


def forget_cases(workspace: Workspace, chosen: Collection[Case]) -> Forgotten:
    """For a caller that chooses the cases itself. With no clone, the next detection finishes the proof."""
    with workspace.store.write():
        forgotten.add_cases(workspace.store, chosen)
        affected = _remove(workspace, chosen) if chosen else []
    return Forgotten([case.id for case in chosen], _proved_again(workspace, affected))


def allow_again(workspace: Workspace, name: str, *, actor: bool = False) -> None:
    """What was removed stays removed, but may be read in again."""
    store = workspace.store
    with store.write():
        if actor:
            lifted = [forgotten.lift(store, "actor", spelling) for spelling in {name, pseudonym(name)}]
        else:
            lifted = [forgotten.lift(store, "case", name), forgotten.lift(store, "session", name)]
        if not any(lifted):
            raise InputError(f"'{name}' was not forgotten in this repository.")
        transcripts.clear_states(store)


def _on_branches(workspace: Workspace) -> list[Case]:
    """The changes inside the merges of long-lived branches are mined, though they are not stored."""
    try:
        commit = workspace.clone.find_commit("HEAD") if workspace.clone else None
        return list(chain(*branch_cases(workspace, commit).values())) if commit else []
    except PartialCloneError:
        return []


def _is_actor(name: str, actor: str) -> bool:
    return actor.casefold() in (name.casefold(), pseudonym(name))


def _with_descendants(name: str, known: Sequence[Case]) -> set[str]:
    children = defaultdict(set)
    for case in known:
        if case.session and case.parent_session:
            children[case.parent_session].add(case.session)
    found: set[str] = set()
    waiting = [name] if name in children or any(case.session == name for case in known) else []
    while waiting:
        found.add(session := waiting.pop())
        waiting += children[session] - found
    return found


def _remove(workspace: Workspace, chosen: Collection[Case]) -> list[Affected]:
    store, ids, affected = workspace.store, {case.id for case in chosen}, []
    cases.remove(store, ids)
    vectors.clear(store)
    proofs.clear(store)
    marks.put(store, precedents.MARK, "")
    if any(case.origin in ("history", "pull_request") for case in chosen):
        marks.put(store, backtest.LAST_BACKTEST, "")
    for pattern in patterns.load(store):
        if (left := without_cases(pattern, ids)) == pattern:
            continue
        falls_short = bool(unproved_steps(left)) or not left.steps
        why = "cases that it relied on were forgotten"
        receipts.add(store, pattern.id, "lost evidence", who=workspace.actor, why=why)
        patterns.change(store, pattern.id, **vars(left))
        if pattern.status is Status.CANDIDATE:
            patterns.remove(store, [pattern.id])
        elif falls_short and pattern.status in (Status.DETECTED, Status.QUARANTINED):
            patterns.change(store, pattern.id, lacks=f"{why}, and a step has fewer than {MIN_WITNESSES} witnesses")
            patterns.move(store, pattern.id, Status.CANDIDATE, who=workspace.actor, why=why)
        needs_review = falls_short and pattern.status in REVIEWED
        affected.append(Affected(pattern.id, pattern.title, pattern.status, None, needs_review))
    return affected


def _proved_again(workspace: Workspace, affected: list[Affected]) -> list[Affected]:
    if workspace.clone and marks.get(workspace.store, LAST_RUN):
        try:
            refresh_entries(workspace)  # Only now, so that a clone which cannot be read stops no forgetting.
            detect(workspace)
        except PartialCloneError as error:
            workspace.progress.warn(
                f"The cases are gone, and the next `wellworn detect` proves the rest again. {error}"
            )
        workspace.store.database.erase()  # It has written over patterns that quoted the cases.
    statuses = {pattern.id: pattern.status for pattern in patterns.load(workspace.store)}
    return [replace(one, after=statuses.get(one.pattern)) for one in affected]
