"""The entries that a change is held against. They come from the default branch, so no change can alter its own."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from wellworn.checking.findings import duties_in
from wellworn.encoding import encoding_of
from wellworn.model.duty import Duty
from wellworn.model.file_roles import SETTINGS_PATH
from wellworn.skills.entry import Entry
from wellworn.skills.snapshot import Snapshot
from wellworn.sources.git import Git
from wellworn.sources.reviewed import Reviewed, reviewed_tip
from wellworn.sources.skill_files import read_snapshot

if TYPE_CHECKING:
    from wellworn.usecases.workspace import Workspace

NAMES_SKILL_REPOSITORY = re.compile(r"^[^#\n]*skill_repository", re.MULTILINE)
NO_DEFAULT_BRANCH = (
    "Nothing was checked: entries are read from the default branch, and this clone does not know it. "
    "Fetch it and run `git remote set-head origin --auto`, or name it with --rules-from."
)
NO_COMMITS = "Nothing was checked: entries are read from the default branch, which has no commits yet."


class Rulebook(NamedTuple):
    duties: Sequence[Duty]
    if_empty: str
    """What to tell a person if it has no duties."""
    own: Snapshot | None = None
    """The commit of this repository that was read."""


def read_rulebook(
    git: Git,
    *,
    rules_from: str | None = None,
    base: str | None = None,
    unreviewed: bool = False,
    workspace: "Workspace | None" = None,
) -> Rulebook:
    """`base` stands in for a default branch that the clone lacks. Without `workspace`, a store is opened on need."""
    if tip := _named(git, rules_from) or reviewed_tip(git) or _named(git, base):
        own = read_snapshot(git, *tip)
        book, elsewhere = Rulebook(duties_in(own), none_in(tip.name), own), _skill_repository(git, own)
    else:
        book, elsewhere = Rulebook([], NO_DEFAULT_BRANCH if git.find_commit("HEAD") else NO_COMMITS), None
    if not (elsewhere or unreviewed):
        return book
    from wellworn.usecases.checks.stored import NOT_SYNCED, NOTHING_DETECTED, synced, unmerged, with_store

    with with_store(git, workspace, needs_patterns=unreviewed) as opened:
        if elsewhere:
            kept = opened and synced(opened, elsewhere)
            duties, if_empty = (duties_in(kept), none_in(elsewhere)) if kept else ([], NOT_SYNCED.format(elsewhere))
            book = book._replace(duties=duties, if_empty=if_empty)
        if unreviewed:
            more = unmerged(opened, book.own.entries() if book.own else ()) if opened else []
            book = book._replace(duties=[*book.duties, *more], if_empty=NOTHING_DETECTED)
    return book


def reviewed_entries(git: Git, tip: Reviewed) -> list[Entry]:
    """Those of the default branch, or of the skill repository that it names."""
    own = read_snapshot(git, *tip)
    if not (elsewhere := _skill_repository(git, own)):
        return own.in_order()
    from wellworn.usecases.checks.stored import synced, with_store

    with with_store(git, None, needs_patterns=False) as opened:
        return kept.in_order() if opened and (kept := synced(opened, elsewhere)) else []


def none_in(place: str) -> str:
    return (
        f"Nothing was checked: no entry in {place} says what a change needs. "
        "`wellworn detect` finds conventions, and --unreviewed tries them before they are merged."
    )


def _named(git: Git, rev: str | None) -> Reviewed | None:
    return None if rev is None else Reviewed(rev, git.resolve(rev))


def _skill_repository(git: Git, own: Snapshot) -> str | None:
    """Parsing the settings takes longer than all the rest, so it is done only if they have this key."""
    content = (git.read(own.commit, SETTINGS_PATH) if SETTINGS_PATH in own.modes else None) or b""
    if not NAMES_SKILL_REPOSITORY.search(content.decode(encoding_of(content), "replace")):
        return None
    from wellworn.sources.settings_file import parse_settings

    return parse_settings(content).proposals.skill_repository
