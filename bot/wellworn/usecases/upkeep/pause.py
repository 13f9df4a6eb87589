"""Takes a pattern out of recall and puts it back, or shields it from upkeep. No skill file changes."""

from wellworn.errors import InputError
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.store import patterns, receipts, upkeep_notes
from wellworn.usecases.workspace import Workspace


def pause(workspace: Workspace, pattern_id: str, why: str = "") -> Pattern:
    store = workspace.store
    with store.write():
        paused = patterns.move(store, pattern_id, Status.PAUSED, who=workspace.actor, why=why or "asked for")
        upkeep_notes.change(store, paused.id, paused_revision=None)
    return paused


def resume(workspace: Workspace, pattern_id: str) -> Pattern:
    with workspace.store.write():
        pattern = patterns.get(workspace.store, pattern_id)
        if pattern.status in (Status.MERGED, Status.DETECTED):
            return pattern
        if pattern.status is not Status.PAUSED:
            hint = " `wellworn restore` undoes a rejection." if pattern.status is Status.IGNORED else ""
            raise InputError(f"Pattern {pattern.id} is {pattern.status}, not paused.{hint}")
        return release(workspace, pattern, who=workspace.actor, why="resumed")


def release(workspace: Workspace, pattern: Pattern, *, who: str, why: str) -> Pattern:
    upkeep_notes.change(workspace.store, pattern.id, paused_revision=None, resumed_at=workspace.clock())
    return patterns.move(
        workspace.store, pattern.id, Status.MERGED if pattern.path else Status.DETECTED, who=who, why=why
    )


def pin(workspace: Workspace, pattern_id: str, *, pinned: bool = True) -> Pattern:
    store = workspace.store
    with store.write():
        pattern = patterns.get(store, pattern_id)
        if pinned and not pattern.path:
            raise InputError(f"Pattern {pattern.id} is {pattern.status}, so it has no entry to pin.")
        if pattern.pinned != pinned:
            receipts.add(store, pattern.id, "pinned" if pinned else "unpinned", who=workspace.actor, why="asked for")
        return patterns.change(store, pattern.id, pinned=pinned)
