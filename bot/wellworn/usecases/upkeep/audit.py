"""Checks that the skills are still true, small and valid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wellworn.entries.triggers import trigger_of
from wellworn.errors import InputError
from wellworn.gates.guides import guides_to
from wellworn.gates.passages import Passage
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.status import PROVED, Status
from wellworn.model.tree import FileTree
from wellworn.skills.entry import Entry
from wellworn.skills.snapshot import Snapshot
from wellworn.sources.guides import read_guides
from wellworn.sources.shelf import read_shelf
from wellworn.sources.skill_files import read_snapshot
from wellworn.store import cases, patterns
from wellworn.upkeep import findings
from wellworn.upkeep.findings import Finding
from wellworn.upkeep.guides import Outdated, outdated
from wellworn.usecases.default_branch.entries import known_snapshot
from wellworn.usecases.measures.similarity import similarity_in
from wellworn.usecases.patterns.history import history_cases
from wellworn.usecases.workspace import Workspace


@dataclass(frozen=True)
class Audit:
    commit: str
    skills: int
    entries: int
    findings: tuple[Finding, ...]
    guides: tuple[Outdated, ...] = ()
    """Where people's own guides are behind. These are no findings, since they depend on what the store has mined."""


def audit(workspace: Workspace, rev: str = "HEAD") -> Audit:
    """Needs no earlier `detect`, so that CI can run it with an empty store."""
    commit = workspace.git.resolve(rev)
    snapshot = _skills_at(workspace, rev, commit)
    stored = {pattern.id: pattern for pattern in patterns.load(workspace.store)}
    entries = [_as_pattern(entry, skill.path, stored.get(entry.id)) for skill, entry in snapshot.entries().values()]
    found = [
        *check_entries(workspace, entries, snapshot, commit),
        *findings.copies(snapshot.skills),
        *findings.drift(snapshot.skills, {path.as_posix(): text for path, text in read_shelf().items()}),
    ]
    for skill in snapshot.skills:
        found += [*findings.over_budget(skill, workspace.settings.upkeep), *findings.against_specification(skill)]
        found += findings.acting_on_load(skill)
    in_order = sorted(found, key=lambda finding: finding.path)
    guides = _outdated_guides(workspace, stored.values(), snapshot, commit)
    return Audit(commit, sum(skill.is_main for skill in snapshot.skills), len(entries), tuple(in_order), guides)


def _outdated_guides(
    workspace: Workspace, known: Iterable[Pattern], snapshot: Snapshot, commit: str
) -> tuple[Outdated, ...]:
    recipes = [pattern for pattern in known if pattern.status in PROVED and pattern.is_recipe]
    if not recipes:
        return ()
    pages = read_guides(workspace.git, commit) | {skill.path: skill.text for skill in snapshot.skills}
    files = [Passage(path, 1, text) for path, text in pages.items()]
    today = (recipe.revised or recipe for recipe in recipes)
    if not (given := [(recipe, guide) for recipe in today for guide in guides_to(recipe, files)]):
        return ()
    tree, history = FileTree(workspace.git.tree(commit)), history_cases(workspace, commit)
    found = (
        one for recipe, guide in given for one in outdated(recipe, guide, pages[guide.passage.path], tree, history)
    )
    return tuple(sorted(found, key=lambda one: (one.path, one.line)))


def check_entries(workspace: Workspace, entries: Sequence[Pattern], snapshot: Snapshot, commit: str) -> list[Finding]:
    """The findings that a revision or a retirement can mend. A pinned entry is held only to its paths."""
    if not entries:
        return []
    from wellworn.usecases.measures.chances import chances_for

    tree = FileTree(workspace.git.tree(commit))
    unpinned = [pattern for pattern in entries if not pattern.pinned]
    chances = chances_for(workspace, unpinned, _recent_cases(workspace, commit), tree)
    oldest_first = sorted(entries, key=lambda pattern: (not pattern.pinned, pattern.merged_at or LONG_AGO))
    return [
        *(one for pattern in entries for one in findings.staleness(pattern, tree, chances.get(pattern.id, ()))),
        *findings.duplicates(oldest_first, snapshot.skills, similarity_in(workspace)),
    ]


def _skills_at(workspace: Workspace, rev: str, commit: str) -> Snapshot:
    if not (elsewhere := workspace.settings.proposals.skill_repository):
        return read_snapshot(workspace.git, rev, commit)
    if snapshot := known_snapshot(workspace):
        return snapshot
    raise InputError(f"The skills are in {elsewhere}, which has not been read yet. Run `wellworn sync` first.")


def _as_pattern(entry: Entry, path: str, stored: Pattern | None) -> Pattern:
    """On another branch than the default one, an entry may be new or differ from the stored one."""
    pattern = stored or Pattern(id=entry.id, title=entry.title, status=Status.MERGED, markdown="", origin="entry")
    steps = pattern.steps if pattern.markdown == entry.markdown else ()
    revised = pattern.revised if pattern.markdown == entry.markdown else None
    return pattern.but(
        revised=revised,
        markdown=entry.markdown,
        trigger=trigger_of(entry, pattern.trigger),
        steps=steps,
        edited=entry.edited,
        path=path,
    )


def _recent_cases(workspace: Workspace, commit: str) -> list[Case]:
    history = history_cases(workspace, commit)
    return [*history, *cases.load(workspace.store, history=False)]
