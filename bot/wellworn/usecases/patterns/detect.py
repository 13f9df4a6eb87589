"""Mines a repository's history and its stored cases, and brings the stored patterns up to date."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from wellworn.cases.evidence import gather
from wellworn.embedding.choice import chosen_model
from wellworn.entries.identity import identify
from wellworn.entries.render import written
from wellworn.mining.recipes.checks import checks_a_rejection, repeats_a_rejection
from wellworn.model.base import Model
from wellworn.model.case import Case
from wellworn.model.hashes import digest
from wellworn.model.pattern import Pattern
from wellworn.model.status import PROVED, UNPROPOSED, Status
from wellworn.recall.query import UNNAMED
from wellworn.store import approvals, cases, deliveries, marks, patterns
from wellworn.store.damage import read_cache
from wellworn.store.database import Store
from wellworn.usecases.intake.checkpoints import take_in_checkpoints
from wellworn.usecases.measures.gates import quarantine_conflicts, set_aside_lessons
from wellworn.usecases.patterns.approve import with_approved
from wellworn.usecases.patterns.drafts import MINER
from wellworn.usecases.patterns.history import history_cases, update_rewards
from wellworn.usecases.patterns.mine import find_patterns, smallest_cluster, successes
from wellworn.usecases.patterns.precedents import save_precedents
from wellworn.usecases.workspace import Workspace

WHO = "detect"
LAST_RUN = "last detection"
MAX_CANDIDATES = 10


@dataclass(frozen=True)
class Detection:
    commit: str
    cases: int
    successes: int
    smallest_cluster: int
    cut_at: int | None
    """The number of changes read, if history has more."""
    patterns: list[Pattern]
    """Those that passed the proof, best first, and have not been rejected or set aside."""
    closest: list[Pattern]
    """Candidates, each with what it lacks."""
    set_aside: list[Pattern]
    """Those that passed, but are ignored, quarantined, paused or retired."""


class Run(Model):
    """The last run. While its inputs stay the same there is nothing to mine."""

    inputs: str = ""
    cases: int = 0
    successes: int = 0
    ids: tuple[str, ...] = ()


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Mining makes many objects and no cycles. Looking for some takes a third of a run that has little to prove."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def detect(workspace: Workspace, rev: str = "HEAD") -> Detection:
    commit = workspace.git.resolve(rev)
    # Whoever names an older commit wants nothing later than it.
    if rev == "HEAD" or commit == workspace.git.find_commit("HEAD"):
        for note in take_in_checkpoints(workspace).notes:
            workspace.progress.warn(note)
    return _detect(workspace, commit)


@_without_cycle_collection()
def _detect(workspace: Workspace, commit: str) -> Detection:
    store = workspace.store
    shown = shown_to(workspace)
    run = read_cache(marks.get(store, LAST_RUN), Run.model_validate_json) or Run()
    if run.inputs != _inputs(workspace, commit, shown):
        run = _mine_and_store(workspace, commit, shown)
    quarantine_conflicts(workspace)
    set_aside_lessons(workspace)

    most = workspace.settings.mining.max_changes
    found = [pattern for pattern in patterns.load(store) if pattern.id in run.ids]
    if workspace.git.is_shallow() and run.cases < most:
        workspace.progress.warn("This clone is shallow, so older work is unseen. `git fetch --unshallow` brings it.")
    return Detection(
        commit=commit,
        cases=run.cases,
        successes=run.successes,
        smallest_cluster=smallest_cluster(workspace.settings.mining, run.successes),
        cut_at=most if workspace.git.find_commit(f"{commit}~{most}") else None,
        patterns=[pattern for pattern in found if pattern.status in PROVED],
        closest=[pattern for pattern in found if pattern.status is Status.CANDIDATE],
        set_aside=[pattern for pattern in found if pattern.status not in (*PROVED, Status.CANDIDATE)],
    )


def shown_to(workspace: Workspace) -> dict[str, set[str]]:
    """The patterns that each session was given. It is no witness for them.

    Only `observe` makes cases of unnamed sessions, and it writes into each what it was shown.
    """
    return {name: ids for name, ids in deliveries.shown(workspace.store).items() if not name.startswith(UNNAMED)}


def _inputs(workspace: Workspace, commit: str, shown: Mapping[str, set[str]]) -> str:
    shallow = workspace.git.common_dir() / "shallow"
    return digest(
        MINER,
        chosen_model().identity,
        commit,
        workspace.git.default_branch(),
        str(shallow.read_bytes() if shallow.exists() else ""),
        workspace.settings.mining.model_dump_json(),
        marks.get(workspace.store, cases.CHANGED) or "",
        str(sorted((session, sorted(ids)) for session, ids in shown.items())),
        str(patterns.roster(workspace.store)),
    )


def _mine_and_store(workspace: Workspace, commit: str, shown: Mapping[str, set[str]]) -> Run:
    store, settings = workspace.store, workspace.settings.mining
    with workspace.progress.stage("Reading history"):
        history = history_cases(workspace, commit)
    update_rewards(workspace, history)
    cases_mark = marks.get(store, cases.CHANGED)
    mined = gather(history, cases.load(store, history=False), shown, workspace.git.default_branch())
    found = find_patterns(workspace, mined, commit, claims_shown(store, mined))
    succeeded = successes(mined, settings)
    with store.write():
        # Cases that arrived meanwhile were not mined, so the next run must not think that nothing is new.
        is_current = marks.get(store, cases.CHANGED) == cases_mark
        cases.replace_history(store, [case for case in mined if case.origin == "history"])
        kept = _store_patterns(workspace, found)
        save_precedents(workspace, succeeded, [pattern for pattern in kept if pattern.status is not Status.CANDIDATE])
        inputs = _inputs(workspace, commit, shown) if is_current else ""
        run = Run(inputs=inputs, cases=len(mined), successes=len(succeeded), ids=tuple(p.id for p in kept))
        marks.put(store, LAST_RUN, run.model_dump_json())
    return run


def claims_shown(store: Store, mined: Sequence[Case]) -> dict[str, set[str]]:
    known = filter(None, (patterns.find(store, pattern_id) for pattern_id in {i for c in mined for i in c.shown}))
    return {p.id: {claim for own in p.selves for claim in own.claims} for p in known}


def _store_patterns(workspace: Workspace, found: Sequence[Pattern]) -> list[Pattern]:
    store, approved = workspace.store, approvals.load(workspace.store)
    stored = {pattern.id: pattern for pattern in patterns.load(store)}
    kept, candidates = [], 0
    identified = list(identify(found, stored.values()))
    rejected = [pattern for pattern in (*stored.values(), *identified) if pattern.status is Status.IGNORED]
    for pattern in identified:
        if pattern.status in UNPROPOSED and any(repeats_a_rejection(pattern, other) for other in rejected):
            continue
        if pattern.status in UNPROPOSED and any(checks_a_rejection(pattern, other) for other in rejected):
            pattern = written(pattern.but(checked=None, trial=None), pattern.id)
        if pattern.status in UNPROPOSED:
            pattern = with_approved(workspace, pattern, approved.get(pattern.id, ()))
        before = stored.pop(pattern.id, None)
        candidates += pattern.status is Status.CANDIDATE
        why = pattern.lacks or f"reproduced in {min((s.witnesses for s in pattern.steps), default=0)} independent cases"
        if before is None and candidates > MAX_CANDIDATES and pattern.status is Status.CANDIDATE:
            continue
        if before is None:
            patterns.add(store, pattern, who=WHO, why=why)
        elif before != pattern:
            patterns.change(store, pattern.id, **vars(pattern))
            patterns.move(store, pattern.id, pattern.status, who=WHO, why=why)
        kept.append(pattern)
    for lost in stored.values():
        if lost.status in UNPROPOSED and lost.origin == "mined":
            patterns.remove(store, [lost.id])
        elif lost.revised:
            patterns.change(store, lost.id, revised=None)
    return kept
