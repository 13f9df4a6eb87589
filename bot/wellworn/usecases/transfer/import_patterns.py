"""Patterns from elsewhere. They are untrusted: each arrives as a candidate, with no witnesses."""

from collections.abc import Sequence
from pathlib import Path

from wellworn.errors import InputError
from wellworn.model.base import Model
from wellworn.model.pattern import Known, Pattern
from wellworn.model.status import Status
from wellworn.model.tree import FileTree
from wellworn.safety.loaders import loader_syntax
from wellworn.safety.redact import pseudonym, redact
from wellworn.safety.screen import screen
from wellworn.sources.whole_file import read_whole
from wellworn.store import patterns
from wellworn.transfer.arrival import as_candidate, markup_faults
from wellworn.transfer.bundle import MAX_BYTES, SharedPattern
from wellworn.transfer.fit import Place
from wellworn.transfer.json_form import read_json
from wellworn.transfer.markdown_form import read_markdown
from wellworn.usecases.transfer.export import project_names
from wellworn.usecases.workspace import Workspace


class Imported(Model):
    id: str
    title: str
    status: Status
    new: bool
    """False if this repository already had it, with that id and status."""


def import_file(workspace: Workspace, path: Path) -> list[Imported]:
    """Reads JSON or Markdown, whatever the file is called. `-` is standard input."""
    name = "standard input" if str(path) == "-" else str(path)
    text = read_whole(path, name, MAX_BYTES).lstrip("\ufeff")
    read = read_json if text.lstrip().startswith(("{", "[")) else read_markdown
    return import_patterns(workspace, read(text, name), redact(Path(name).name))


def import_patterns(workspace: Workspace, arrivals: Sequence[SharedPattern], source: str) -> list[Imported]:
    """Stores all or none. What is here already, or was rejected here, stays as it is."""
    place, author = place_of(workspace), pseudonym(workspace.actor)
    candidates = []
    for number, arrival in enumerate(arrivals, 1):
        clean = place.localised(arrival.reworded(redact))
        if reasons := [*screen(clean.whole_text), *markup_faults(clean.text)]:
            raise InputError(f"{source}, pattern {number}: {'; '.join(reasons)}. Nothing was imported.")
        candidates.append(as_candidate(clean).but(author=author, last_seen=workspace.clock()))
        if reasons := loader_syntax(candidates[-1].markdown):
            workspace.progress.warn(f"{source}, pattern {number} cannot go into a skill as it is: {reasons[0]}.")
    results = []
    with workspace.store.write():
        known = settled_patterns(workspace)
        for candidate in candidates:
            same = already_here(workspace, known, candidate)
            stored = same or patterns.add(workspace.store, candidate, who=author, why=f"imported from {source}")
            results.append(Imported(id=stored.id, title=stored.title, status=stored.status, new=same is None))
    return results


def settled_patterns(workspace: Workspace) -> Known:
    """A candidate stands for itself alone: it has proved nothing, so it must not keep a fuller pattern out."""
    return Known(patterns.load(workspace.store, set(Status) - {Status.CANDIDATE}))


def already_here(workspace: Workspace, settled: Known, arrival: Pattern) -> Pattern | None:
    return next(iter(settled.same_as(arrival.lineage[0])), None) or patterns.find(workspace.store, arrival.id)


def place_of(workspace: Workspace) -> Place:
    tip = workspace.clone.find_commit("HEAD") if workspace.clone else None
    return Place(FileTree(workspace.git.tree(tip).keys() if tip else ()), project_names(workspace))
