"""Weighs each merged pattern against what has happened since, merges duplicates, and prunes what is old."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from wellworn.gates.twins import find_covering
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.model.tree import FileTree
from wellworn.model.trigger import ERROR
from wellworn.store import cases, deliveries, forgotten, patterns, receipts, upkeep_notes
from wellworn.upkeep.canary import clearly_worse, split_outcomes
from wellworn.upkeep.decay import MOST_CHANCES, missed_chances, share_kept
from wellworn.upkeep.findings import staleness
from wellworn.upkeep.retention import evidence_of, prunable
from wellworn.usecases.default_branch.identity import with_self
from wellworn.usecases.measures.chances import Experience, default_tree, experience_of
from wellworn.usecases.measures.gates import merged_patterns
from wellworn.usecases.measures.similarity import similarity_in
from wellworn.usecases.upkeep.pause import release
from wellworn.usecases.workspace import Workspace
from wellworn.wording import counted

WHO = "consolidate"


@dataclass(frozen=True)
class Change:
    pattern: str
    event: Literal["proved again", "paused", "resumed", "decayed", "recovered", "folded"]
    why: str


@dataclass(frozen=True)
class Consolidation:
    changes: tuple[Change, ...]
    """In the order made. Each has left a receipt."""
    pruned: int
    """Cases."""
    pruned_deliveries: int = 0


def consolidate(workspace: Workspace) -> Consolidation:
    """Changes only the store. Run twice, it changes nothing more."""
    store = workspace.store
    merged, known = merged_patterns(workspace), cases.load(store)
    experience = experience_of(workspace, merged, known)
    tree = default_tree(workspace) if merged else None
    twins = list(_unreviewed_twins(workspace))
    changes: list[Change] = []
    with store.write():
        # Each check sees the patterns as the one before it, or another process, has left them.
        for check in (_resume_revised, _prove_again, _weigh_outcomes, _decay):
            for pattern in merged_patterns(workspace):
                if pattern.id in experience:
                    changes += check(workspace, pattern, experience[pattern.id], tree)
        changes += (change for twin in twins for change in _fold(workspace, *twin))
        latest = {chance.case for own in experience.values() for chance in own.chances[-MOST_CHANCES:]}
        old = prunable(known, evidence_of(patterns.load(store)) | latest, workspace.settings.upkeep, workspace.clock())
        forgotten.add_cases(store, old)  # Or the next ingest would bring them back.
        cases.remove(store, [case.id for case in old])
        kept_for = timedelta(days=workspace.settings.upkeep.keep_deliveries_days)
        pruned_deliveries = deliveries.prune(store, workspace.clock() - kept_for)
    return Consolidation(tuple(changes), len(old), pruned_deliveries)


def _resume_revised(workspace: Workspace, pattern: Pattern, _: Experience, __: FileTree | None) -> Iterator[Change]:
    paused = upkeep_notes.get(workspace.store, pattern.id).paused_revision
    if pattern.status is Status.PAUSED and paused not in (None, pattern.text_hash):
        release(workspace, pattern, who=WHO, why=(why := "its entry has changed since it was paused"))
        yield Change(pattern.id, "resumed", why)


def _prove_again(workspace: Workspace, pattern: Pattern, seen: Experience, tree: FileTree | None) -> Iterator[Change]:
    """One failure may have any cause, so it is the pattern's paths and recent cases that decide."""
    note = upkeep_notes.get(workspace.store, pattern.id)
    failures = seen.failures_since(note.resumed_at)
    if pattern.status is not Status.MERGED or pattern.pinned or not (new := failures - set(note.failures)):
        return
    upkeep_notes.change(workspace.store, pattern.id, failures=tuple(sorted(failures)))
    failed = f"it was given to {counted(len(new), 'session')} that then failed"
    if finding := next(staleness(pattern, tree, seen.chances), None):
        yield _pause(workspace, pattern, f"{failed}, and {finding.message}")
    else:
        yield _noted(workspace, Change(pattern.id, "proved again", f"{failed}, but its steps still hold"))


def _weigh_outcomes(workspace: Workspace, pattern: Pattern, seen: Experience, _: FileTree | None) -> Iterator[Change]:
    if pattern.trigger.kind == ERROR:
        return  # It is given only to sessions that are in trouble already.
    since = upkeep_notes.get(workspace.store, pattern.id).resumed_at
    given, others = split_outcomes(seen.chances, seen.feedback, seen.given_to, since)
    if pattern.status is Status.MERGED and not pattern.pinned and clearly_worse(given, others):
        yield _pause(workspace, pattern, f"success with it is {given}, and without it {others}")


def _decay(workspace: Workspace, pattern: Pattern, seen: Experience, _: FileTree | None) -> Iterator[Change]:
    note = upkeep_notes.get(workspace.store, pattern.id)
    missed = missed_chances(pattern, seen.chances, workspace.clock(), workspace.settings.upkeep.decay_days)
    before, after = note.kept if note.content == pattern.content_hash else 1.0, share_kept(len(missed))
    confidence = round(min(1.0, pattern.confidence * after / before), 4)
    if confidence == round(pattern.confidence, 4):
        return
    patterns.change(workspace.store, pattern.id, confidence=confidence)
    upkeep_notes.change(workspace.store, pattern.id, content=pattern.content_hash, kept=after)
    cause = f"{counted(len(missed), 'case')} of its kind did without it" if missed else "it has support again"
    why = f"{cause}: confidence {pattern.confidence:.2f} to {confidence:.2f}"
    yield _noted(workspace, Change(pattern.id, "decayed" if after < before else "recovered", why))


def _unreviewed_twins(workspace: Workspace) -> Iterator[tuple[Pattern, Pattern, str]]:
    """Each duplicate, and the pattern that it goes into. A mined one stays beside a merged twin, to revise it."""
    kept = [*merged_patterns(workspace), *patterns.load(workspace.store, [Status.PROPOSED])]
    unreviewed = patterns.load(workspace.store, (Status.DETECTED, Status.CANDIDATE))
    similarity = similarity_in(workspace)
    unreviewed.sort(key=lambda one: (one.status is Status.CANDIDATE, one.origin != "mined", -len(one.steps)))
    for pattern in unreviewed:
        if pattern.origin == "mined" and pattern.status is Status.CANDIDATE:
            continue  # `detect` makes these anew each time.
        others = [one for one in kept if pattern.origin != "mined" or one.status is Status.DETECTED]
        if twin := find_covering(pattern, others, similarity):
            yield pattern, twin.pattern, twin.figure
        else:
            kept.append(pattern)


def _fold(workspace: Workspace, duplicate: Pattern, into: Pattern, figure: str) -> Iterator[Change]:
    """Only its identity and tags carry over: its steps were not proved with the other's."""
    store = workspace.store
    if patterns.find(store, duplicate.id) != duplicate or not (kept := patterns.find(store, into.id)):
        return
    tags = tuple(dict.fromkeys([*kept.tags, *duplicate.tags]))
    patterns.change(store, kept.id, lineage=with_self(kept.lineage, duplicate.fingerprint), tags=tags)
    patterns.remove(store, [duplicate.id])
    yield _noted(workspace, Change(duplicate.id, "folded", f'"{duplicate.title}" repeats pattern {kept.id} ({figure})'))


def _pause(workspace: Workspace, pattern: Pattern, why: str) -> Change:
    patterns.move(workspace.store, pattern.id, Status.PAUSED, who=WHO, why=why)
    upkeep_notes.change(workspace.store, pattern.id, paused_revision=pattern.text_hash)
    return Change(pattern.id, "paused", why)


def _noted(workspace: Workspace, change: Change) -> Change:
    receipts.add(workspace.store, change.pattern, change.event, who=WHO, why=change.why)
    return change
