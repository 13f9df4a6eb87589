"""What has changed for agents since a time."""

from dataclasses import dataclass
from datetime import datetime

from wellworn.model.pattern import Pattern
from wellworn.model.status import PROVED, UNREVIEWED, Status
from wellworn.skills.entry import find_entries
from wellworn.store import deliveries, patterns, receipts
from wellworn.usecases.workspace import Workspace


@dataclass(frozen=True)
class Change:
    pattern: str
    title: str
    what: str
    """The status that it moved to, or `edited`."""
    revision: str
    when: datetime | None
    """None for an edit, of which only the texts before and after are known."""


def changes_since(workspace: Workspace, since: datetime) -> list[Change]:
    """Each pattern's latest change, newest first. A candidate's title is unproved text, so it is left out."""
    stored = {pattern.id: pattern for pattern in patterns.load(workspace.store)}
    found: dict[str, Change] = {}
    for receipt in receipts.load(workspace.store, since=since):
        pattern = stored.get(receipt.pattern)
        if pattern and receipt.after and (receipt.before in PROVED or receipt.after in PROVED):
            # A store learns of a merge when it next looks, which may be long after.
            is_first_merge = receipt.after is Status.MERGED and receipt.before in (None, Status.CANDIDATE, *UNREVIEWED)
            when = (pattern.merged_at if is_first_merge else None) or receipt.when
            if when >= since:
                found[pattern.id] = Change(pattern.id, pattern.title, receipt.after, pattern.text_hash, when)
            else:
                found.pop(pattern.id, None)
    merged = [one for one in stored.values() if one.status is Status.MERGED and one.id not in found]
    edits = [Change(one.id, one.title, "edited", one.text_hash, None) for one in _edited(workspace, merged, since)]
    return [*edits, *sorted(found.values(), key=lambda change: change.when or since, reverse=True)]


def _edited(workspace: Workspace, merged: list[Pattern], since: datetime) -> list[Pattern]:
    git = workspace.clone
    if git is None or workspace.settings.proposals.skill_repository:
        # With no history to read, the hash last delivered stands for the text as it was.
        given = {one.pattern: one.revision for one in deliveries.load(workspace.store) if one.time < since}
        return [pattern for pattern in merged if given.get(pattern.id, pattern.text_hash) != pattern.text_hash]
    tip = git.default_tip()
    then = tip and git.text("rev-list", "-1", "--first-parent", f"--min-age={max(1, int(since.timestamp()))}", tip)
    files = git.read_blobs(f"{then}:{pattern.path}" for pattern in merged if then and pattern.path)
    texts = {one.id: one.markdown for file in files.values() for one in find_entries(file.decode(errors="replace"))}
    return [pattern for pattern in merged if texts.get(pattern.id, pattern.markdown) != pattern.markdown]
