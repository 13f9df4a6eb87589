"""Holds a change against the entries' duties."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from wellworn.checking.messages import awaiting_title, message, out_of_date
from wellworn.checking.waivers import is_waived
from wellworn.entries.duties import duties_of
from wellworn.mining.obligation import is_titled_for, lacks
from wellworn.model.duty import Change, Duty, Need
from wellworn.model.shapes import is_open, unnamed
from wellworn.model.tree import FileTree
from wellworn.skills.snapshot import Snapshot

Level = Literal["warning", "note"]


@dataclass(frozen=True)
class Finding:
    pattern: str
    level: Level
    path: str
    """What the change lacks, as exactly as it can be said."""
    because: str
    """The changed file that calls for it."""
    message: str
    """Two lines of plain text, not of Markdown."""
    title: str
    command: str | None = None
    members: tuple[str, ...] = ()
    """Of a set, the files that were left out."""

    @property
    def is_warning(self) -> bool:
        return self.level == "warning"


def duties_in(snapshot: Snapshot) -> list[Duty]:
    return [duty for entry in snapshot.in_order() for duty in duties_of(entry.id, entry.title, entry.markdown)]


def findings(duties: Iterable[Duty], change: Change, tree: FileTree, waivers: Collection[str] = ()) -> list[Finding]:
    """Warnings first, and each missing path once. `tree` has the files before the change: none, if unknown."""
    found = [one for duty in duties if not is_waived(duty.pattern, waivers) for one in _findings(duty, change, tree)]
    strongest: dict[str, Finding] = {}
    for one in sorted(found, key=lambda one: (not one.is_warning, not one.command)):
        strongest.setdefault(unnamed(one.path), one)
    return list(strongest.values())


def _findings(duty: Duty, change: Change, tree: FileTree) -> Iterator[Finding]:
    if (is_titled := is_titled_for(duty.when, change)) is False:
        return
    # Where the files of a set are unknown, one of them has to do.
    needs = duty.needs if tree.files else [need._replace(every=False) for need in duty.needs]
    for lack in lacks(duty.when, needs, change, tree.matching):
        doubt = _why_stale(lack.need, tree) if is_titled else awaiting_title(duty.when)
        level: Level = "note" if doubt or lack.need.usually else "warning"
        text = message(lack, change, tree, doubt)
        yield Finding(duty.pattern, level, lack.path, lack.because, text, duty.title, lack.need.made_with, lack.members)


def _why_stale(need: Need, tree: FileTree) -> str:
    """No change could update a file that is gone, so a warning would never clear."""
    gone = None if need.adds or not tree.files else tree.gone(need.path, is_new=is_open(need.path))
    return out_of_date(gone) if gone else ""
