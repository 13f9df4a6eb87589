"""What a store holds of a skill repository: the grant under which it was read, and how every copy goes again."""

from collections.abc import Callable, Collection
from dataclasses import replace

from pydantic import TypeAdapter

from wellworn.model.base import Model
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.skills.entry import without_entries
from wellworn.skills.skill import SkillFile
from wellworn.skills.snapshot import Snapshot
from wellworn.skills.target import is_single_purpose
from wellworn.store import cases, marks, patterns, proposals, receipts, vectors
from wellworn.store.database import Store
from wellworn.usecases.default_branch.identity import start_over

GRANT, ORIGINS = "skill repository", "origins of entries"
# Each of these marks ends in a repository's name or id.
SKILLS, ENTRIES, PULLS = "skills of ", "entries in ", "pull requests of "
WHO = "skill repository"
NO_ACCESS = "it was in a skill repository that this one does not read now"
NO_REASON = "the reason is not kept, since it may quote a skill repository"


class Grant(Model):
    """A skill repository's consent, as the last sync found it. Without one, no copy is kept."""

    name: str
    """As the settings spell it, in lower case."""
    id: int
    source: str
    """The name that it agreed to, in lower case."""
    enabled: bool = True
    pinned: tuple[str, ...] = ()
    withheld: frozenset[str] = frozenset()
    """The entries that came from a more private repository than this one."""

    def is_for(self, name: str | None) -> bool:
        return self.name == (name or "").lower()


def grant_of(store: Store) -> Grant | None:
    kept = marks.get(store, GRANT)
    return Grant.model_validate_json(kept) if kept else None


def withheld_from(store: Store) -> frozenset[str]:
    return grant.withheld if (grant := grant_of(store)) else frozenset()


def keep_grant(store: Store, grant: Grant) -> None:
    marks.put(store, GRANT, grant.model_dump_json())


def kept_snapshot(store: Store, name: str) -> Snapshot | None:
    kept = marks.get(store, SKILLS + name.lower())
    return TypeAdapter(Snapshot).validate_json(kept) if kept else None


def keep_snapshot(store: Store, name: str, snapshot: Snapshot) -> None:
    marks.put(store, SKILLS + name.lower(), TypeAdapter(Snapshot).dump_json(snapshot).decode())


def without(snapshot: Snapshot, ids: Collection[str]) -> Snapshot:
    """For reading only: a proposal must keep every byte."""
    if not ids:
        return snapshot
    left = [_cut(skill, ids) for skill in snapshot.skills]
    gone = {skill.name for skill, was in zip(left, snapshot.skills, strict=True) if was.text and not skill.text}
    modes = {path: mode for path, mode in snapshot.modes.items() if gone.isdisjoint(path.split("/"))}
    return replace(snapshot, skills=tuple(skill for skill in left if skill.text), modes=modes)


def _cut(skill: SkillFile, ids: Collection[str]) -> SkillFile:
    unwanted = [entry for entry in skill.entries if entry.id in ids]
    if unwanted and is_single_purpose(skill):
        # wellworn made this skill, so its name and description are an entry's words too.
        return replace(skill, text="\n".join(entry.markdown for entry in skill.entries if entry.id not in ids))
    return replace(skill, text=without_entries(skill.text, unwanted))


def holds_copies(store: Store) -> bool:
    return bool(marks.names(store, GRANT, SKILLS))


def keep_only(store: Store, name: str | None) -> None:
    """Drops the copies unless they are of this skill repository, with its consent."""
    drop_copies_unless(store, lambda grant: grant.is_for(name))


def drop_copies(store: Store) -> None:
    drop_copies_unless(store, lambda _: False)


def drop_copies_unless(store: Store, holds: Callable[[Grant], bool]) -> None:
    """Leaves the store as if it had never synced, but for what people decided here. A sync rebuilds the rest."""

    def must_go() -> bool:
        return holds_copies(store) and not ((grant := grant_of(store)) and holds(grant))

    if not must_go():
        return
    with store.write():
        if must_go():
            proposed = {pattern_id for proposal in proposals.load(store) for pattern_id in proposal.patterns}
            read = {p.id for p in patterns.load(store) if p.path or p.merged_at or p.origin == "entry"}
            drop_entries(store, proposed | read)
            proposals.clear(store)
            marks.remove(store, marks.names(store, GRANT, ORIGINS, ENTRIES, PULLS))


def drop_entries(store: Store, ids: Collection[str]) -> None:
    """Takes out what was read for these patterns, and whatever quotes it. That rejects nothing."""
    with store.write():
        quotes = quotes_copies(store, ids)
        titles = {s.id: s.title for p in proposals.load(store) if p.kind == "append" for s in p.subjects}
        for pattern in patterns.load(store):
            if pattern.id in ids:
                _keep_own_part(store, pattern, titles.get(pattern.id))
            else:
                lacks = NO_REASON if pattern.lacks and quotes(pattern.lacks) else pattern.lacks
                patterns.change(store, pattern.id, lacks=lacks, gates=())
        receipts.replace_reasons(store, lambda pattern_id, why: pattern_id in ids or quotes(why), NO_REASON)
        marks.remove(store, marks.names(store, SKILLS))
        vectors.clear(store)
        marks.touch(store, cases.CHANGED)  # So that the next detection writes this repository's patterns anew.


def quotes_copies(store: Store, ids: Collection[str]) -> Callable[[str], bool]:
    """Whatever quotes an entry or a skill says which, by the pattern's id or the file's path."""
    snapshots = (kept_snapshot(store, mark.removeprefix(SKILLS)) for mark in marks.names(store, SKILLS))
    names = {*ids, *(skill.path for snapshot in snapshots if snapshot for skill in snapshot.skills)}
    return lambda text: any(name in text for name in names)


def _keep_own_part(store: Store, pattern: Pattern, proposed_as: str | None) -> None:
    """Its steps are from this repository's own cases, and so are its words if they are still those it proposed."""
    from wellworn.entries.render import written

    is_reviewed = pattern.status in (Status.PROPOSED, Status.MERGED)
    if not pattern.steps and not pattern.pinned and (is_reviewed or pattern.status is Status.CANDIDATE):
        patterns.remove(store, [pattern.id])
        receipts.remove(store, [pattern.id])
        return
    if pattern.title != proposed_as or pattern.markdown != written(pattern, pattern.id).markdown:
        pattern = pattern.but(title=proposed_as or f"Pattern {pattern.id}", when="", markdown="")
        pattern = written(pattern, pattern.id) if pattern.steps else pattern
    # A date with no path stands for a deletion that is known, which a person may have undone since.
    merged_at = None if pattern.path else pattern.merged_at
    pattern = pattern.but(path=None, merged_at=merged_at, edited=False, revised=None, gates=(), lacks=None)
    if is_reviewed:
        start_over(store, pattern, who=WHO, why=NO_ACCESS)
    else:
        patterns.change(store, pattern.id, **vars(pattern))
