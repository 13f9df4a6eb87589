"""After a merge the default branch is the truth. This makes the store agree with it."""

from collections.abc import Collection, Mapping
from datetime import datetime

from wellworn.entries.triggers import trigger_of
from wellworn.model.pattern import Pattern
from wellworn.model.proposal import Subject
from wellworn.model.status import Status
from wellworn.skills.entry import Entry
from wellworn.skills.skill import SkillFile
from wellworn.skills.snapshot import Snapshot
from wellworn.sources.settings_file import SettingsError, read_settings
from wellworn.sources.skill_files import PastEntry, past_entries, read_snapshot
from wellworn.store import marks, patterns, proposals
from wellworn.store.database import Store
from wellworn.usecases.default_branch.copies import (
    ENTRIES,
    Grant,
    drop_copies_unless,
    keep_snapshot,
    kept_snapshot,
    withheld_from,
    without,
)
from wellworn.usecases.default_branch.identity import recognise, start_over, take_text
from wellworn.usecases.default_branch.seen import Seen, is_stale, outdated_by, tip_in
from wellworn.usecases.workspace import Workspace

WHO = "default branch"


def read_skills(workspace: Workspace) -> list[SkillFile]:
    """The skill files on the default branch. Needs no network."""
    snapshot = known_snapshot(workspace)
    return list(snapshot.skills) if snapshot else []


def known_snapshot(workspace: Workspace) -> Snapshot | None:
    """The newest skills that this machine has seen. A skill repository's are those of the last `sync`."""
    _drop_ungranted(workspace)
    if name := workspace.settings.proposals.skill_repository:
        return kept_snapshot(workspace.store, name)
    git, seen = workspace.clone, _seen(workspace)
    if git is None or not (tip := tip_in(git, seen.branch)):
        return None
    is_behind = is_stale(git, tip, seen) and git.find_commit(seen.commit)
    return read_snapshot(git, tip.branch, seen.commit if is_behind else tip.commit)


def refresh_entries(workspace: Workspace) -> None:
    """Marks entries as merged, takes people's edits, and treats a deleted entry as rejected. Needs no network."""
    _drop_ungranted(workspace)
    git, seen = workspace.clone, _seen(workspace)
    if git is None or workspace.settings.proposals.skill_repository or not (tip := tip_in(git, seen.branch)):
        return
    if tip.commit != seen.commit and not is_stale(git, tip, seen):
        apply_snapshot(workspace, read_snapshot(git, tip.branch, tip.commit), from_github=False)


def apply_snapshot(workspace: Workspace, snapshot: Snapshot, *, from_github: bool = True) -> dict[str, str]:
    """Makes the store agree with these skills, which must be the default branch's newest. Returns the news by id."""
    store, seen, withheld = workspace.store, _seen(workspace), withheld_from(workspace.store)
    elsewhere = workspace.settings.proposals.skill_repository
    git, snapshot = None if elsewhere else workspace.clone, without(snapshot, withheld)
    present, branch = snapshot.entries(), snapshot.branch if from_github else seen.branch
    outdated = outdated_by(git, snapshot.commit, seen, tip_in(git, branch)) if git else ()
    now_seen = seen.but(commit=snapshot.commit, entries=tuple(present), branch=branch, outdated=outdated)
    if now_seen == seen:
        return {}
    past: dict[str, PastEntry] = {}
    time, since = int(workspace.clock().timestamp()), None
    if git and git.find_commit(snapshot.commit):
        since = seen.commit if seen.commit and git.is_ancestor(seen.commit, snapshot.commit) else None
        past, time = past_entries(git, snapshot.commit, since), git.commit_time(snapshot.commit)
    gone, ids = {*seen.entries, *past} - set(present) - withheld, {*present, *past}
    is_another_branch = not since and (seen.branch or seen.guess) not in (None, snapshot.branch)
    left_behind = gone - set(past) if is_another_branch else set()
    with store.write():
        if _seen(workspace) != seen:
            return {}  # Another process has just done this.
        before = {pattern_id: patterns.find(store, pattern_id) for pattern_id in sorted({*present, *gone})}
        for skill, entry in present.values():
            merged_at = past[entry.id].added_at if entry.id in past else workspace.clock()
            _note_present(store, entry, skill.path, merged_at, ids)
        _note_deleted(store, gone - left_behind, past, ids)
        _note_left_behind(store, left_behind, snapshot.branch)
        marks.put(store, _mark(workspace), now_seen.but(time=time, guess=snapshot.branch).model_dump_json())
        if elsewhere:
            keep_snapshot(store, elsewhere, snapshot)
        news = {i: _news(was, patterns.find(store, i), snapshot.branch) for i, was in before.items()}
    return {pattern_id: f"pattern {pattern_id} {what}" for pattern_id, what in news.items() if what}


def note_removed(store: Store, pattern_id: str) -> None:
    """The pattern's entry has left the default branch: by a retirement, or else because a person rejected it."""
    pattern = patterns.change(store, pattern_id, path=None, edited=False, revised=None)
    removals = [p for p in proposals.load(store, pattern_id) if p.kind == "retire" and p.state in ("open", "merged")]
    if removals and pattern.status in (Status.MERGED, Status.PAUSED):
        patterns.move(store, pattern_id, Status.RETIRED, who=WHO, why=f"retired by pull request {removals[-1].number}")
    elif pattern.status is not Status.RETIRED:
        patterns.move(store, pattern_id, Status.IGNORED, who=WHO, why="its entry was deleted")


def _drop_ungranted(workspace: Workspace) -> None:
    def holds(grant: Grant) -> bool:
        if grant.is_for(workspace.settings.proposals.skill_repository):
            return True
        # An agent's server keeps the settings that it started with, and must not undo a sync under newer ones.
        try:
            return bool(workspace.clone) and grant.is_for(read_settings(workspace.git).proposals.skill_repository)
        except SettingsError:
            return False

    drop_copies_unless(workspace.store, holds)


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


def _note_left_behind(store: Store, ids: Collection[str], branch: str) -> None:
    """Another branch has become the default, and never had these entries. Nobody has rejected them."""
    for pattern in filter(None, (patterns.find(store, pattern_id) for pattern_id in sorted(ids))):
        pattern = patterns.change(store, pattern.id, path=None, merged_at=None, edited=False, revised=None)
        if pattern.status is Status.MERGED:
            start_over(store, pattern, who=WHO, why=f"its entry is not on {branch}, the new default branch")


def _news(before: Pattern | None, after: Pattern | None, branch: str) -> str | None:
    if after is None:
        return None
    if before is None or before.status is not after.status:
        return f"is {after.status}: its entry is {f'in {after.path}' if after.path else f'no longer on {branch}'}"
    if (before.markdown, before.path) != (after.markdown, after.path):
        return f"has changed in {after.path}" if after.path else f"is no longer on {branch}"
    return None


def _subject(entry: Entry, path: str) -> Subject:
    return Subject(id=entry.id, title=entry.title, path=path, claims=entry.claims, trigger=trigger_of(entry))


def _mark(workspace: Workspace) -> str:
    return ENTRIES + (workspace.settings.proposals.skill_repository or ".").lower()


def _seen(workspace: Workspace) -> Seen:
    return Seen.model_validate_json(marks.get(workspace.store, _mark(workspace)) or "{}")
