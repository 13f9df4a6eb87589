"""After a merge the default branch is the truth. This makes the store agree with it."""

from collections.abc import Collection, Mapping
from datetime import datetime

from wellworn.model.base import Model
from wellworn.model.proposal import Subject
from wellworn.model.status import Status
from wellworn.skills.entry import Entry
from wellworn.skills.skill import SkillFile
from wellworn.skills.snapshot import Snapshot
from wellworn.sources.git import Git
from wellworn.sources.skill_files import PastEntry, past_entries, read_snapshot
from wellworn.store import marks, patterns, proposals
from wellworn.store.database import Store
from wellworn.usecases.proposals.copies import ENTRIES, keep_only, keep_snapshot, kept_snapshot, withheld_from, without
from wellworn.usecases.proposals.identity import recognise, take_text
from wellworn.usecases.workspace import Workspace

WHO = "default branch"


class Seen(Model):
    """The last commit whose entries were read."""

    commit: str = ""
    time: int = 0
    entries: tuple[str, ...] = ()
    branch: str | None = None
    """The default branch, if GitHub has said which it is. A clone can only guess."""


def read_skills(workspace: Workspace) -> list[SkillFile]:
    """The skill files on the default branch. Needs no network."""
    snapshot = known_snapshot(workspace)
    return list(snapshot.skills) if snapshot else []


def known_snapshot(workspace: Workspace) -> Snapshot | None:
    """The newest skills that this machine has seen. A skill repository's are those of the last `sync`."""
    keep_only(workspace.store, name := workspace.settings.proposals.skill_repository)
    if name:
        return kept_snapshot(workspace.store, name)
    git, seen = workspace.clone, _seen(workspace)
    if git is None or not (tip := _tip(git, seen)):
        return None
    is_behind = seen.commit not in ("", tip) and git.is_ancestor(tip, seen.commit)
    return read_snapshot(git, seen.branch or git.default_branch(), seen.commit if is_behind else tip)


def refresh_entries(workspace: Workspace) -> None:
    """Marks entries as merged, takes people's edits, and treats a deleted entry as rejected. Needs no network."""
    keep_only(workspace.store, workspace.settings.proposals.skill_repository)
    git, seen = workspace.clone, _seen(workspace)
    if git is None or workspace.settings.proposals.skill_repository or not (tip := _tip(git, seen)):
        return
    if tip != seen.commit and not _is_stale(git, tip, seen):
        apply_snapshot(workspace, read_snapshot(git, seen.branch or git.default_branch(), tip), from_github=False)


def apply_snapshot(workspace: Workspace, snapshot: Snapshot, *, from_github: bool = True) -> None:
    """Makes the store agree with these skills, which must be the default branch's newest."""
    store, seen, withheld = workspace.store, _seen(workspace), withheld_from(workspace.store)
    snapshot, branch = without(snapshot, withheld), snapshot.branch if from_github else seen.branch
    present = snapshot.entries()
    if (snapshot.commit, branch, set(present)) == (seen.commit, seen.branch, set(seen.entries)):
        return
    elsewhere, git = workspace.settings.proposals.skill_repository, workspace.clone
    past: dict[str, PastEntry] = {}
    time = int(workspace.clock().timestamp())
    if git and not elsewhere and git.find_commit(snapshot.commit):
        since = seen.commit if seen.commit and git.is_ancestor(seen.commit, snapshot.commit) else None
        past, time = past_entries(git, snapshot.commit, since), git.commit_time(snapshot.commit)
    with store.write():
        if _seen(workspace) != seen:
            return  # Another process has just done this.
        for skill, entry in present.values():
            merged_at = past[entry.id].added_at if entry.id in past else workspace.clock()
            _note_present(store, entry, skill.path, merged_at, {*present, *past})
        _note_deleted(store, {*seen.entries, *past} - set(present) - withheld, past, {*present, *past})
        now_seen = Seen(commit=snapshot.commit, time=time, entries=tuple(present), branch=branch)
        marks.put(store, _mark(workspace), now_seen.model_dump_json())
        if elsewhere:
            keep_snapshot(store, elsewhere, snapshot)


def note_removed(store: Store, pattern_id: str) -> None:
    """The pattern's entry has left the default branch: by a retirement, or else because a person rejected it."""
    pattern = patterns.change(store, pattern_id, path=None, edited=False, revised=None)
    removals = [p for p in proposals.load(store, pattern_id) if p.kind == "retire" and p.state in ("open", "merged")]
    if removals and pattern.status in (Status.MERGED, Status.PAUSED):
        patterns.move(store, pattern_id, Status.RETIRED, who=WHO, why=f"retired by pull request {removals[-1].number}")
    elif pattern.status is not Status.RETIRED:
        patterns.move(store, pattern_id, Status.IGNORED, who=WHO, why="its entry was deleted")


def _note_present(store: Store, entry: Entry, path: str, merged_at: datetime, ids: Collection[str]) -> None:
    why = f"its entry is in {path}"
    pattern = take_text(store, recognise(store, _subject(entry, path), Status.MERGED, ids, who=WHO, why=why), entry)
    patterns.change(store, pattern.id, path=path, edited=entry.edited, merged_at=pattern.merged_at or merged_at)
    if pattern.status not in (Status.PAUSED, Status.RETIRED):
        patterns.move(store, pattern.id, Status.MERGED, who=WHO, why=why)


def _note_deleted(store: Store, deleted: Collection[str], past: Mapping[str, PastEntry], ids: Collection[str]) -> None:
    for pattern_id in sorted(deleted):
        if last := past.get(pattern_id):
            subject, why = _subject(last.entry, last.path), f"its entry was in {last.path}"
            pattern = recognise(store, subject, Status.MERGED, ids, who=WHO, why=why)
            if pattern.merged_at and not pattern.path and pattern.merged_at >= last.added_at:
                continue  # This deletion is known, and may have been undone since.
            patterns.change(
                store, pattern_id, merged_at=last.added_at, markdown=pattern.markdown or last.entry.markdown
            )
        if patterns.find(store, pattern_id):
            note_removed(store, pattern_id)


def _subject(entry: Entry, path: str) -> Subject:
    return Subject(id=entry.id, title=entry.title, path=path, claims=entry.claims)


def _tip(git: Git, seen: Seen) -> str | None:
    return (seen.branch and git.find_commit(f"refs/remotes/origin/{seen.branch}")) or git.default_tip()


def _is_stale(git: Git, tip: str, seen: Seen) -> bool:
    """Clones of one remote share a store. One that has not fetched must not take a newer entry for a deleted one."""
    if not seen.commit:
        return False
    if git.find_commit(seen.commit):
        return git.is_ancestor(tip, seen.commit)
    return git.commit_time(tip) <= seen.time


def _mark(workspace: Workspace) -> str:
    return ENTRIES + (workspace.settings.proposals.skill_repository or ".").lower()


def _seen(workspace: Workspace) -> Seen:
    return Seen.model_validate_json(marks.get(workspace.store, _mark(workspace)) or "{}")
