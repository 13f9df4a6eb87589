"""The graph of a repository's files, commands, errors and patterns."""

from wellworn.errors import InputError
from wellworn.graph.build import NODES, Graph, build_graph
from wellworn.graph.index import Index
from wellworn.graph.related import resolve
from wellworn.graph.sequences import successions
from wellworn.store import cases
from wellworn.usecases.related import entity_text, proved_patterns
from wellworn.usecases.workspace import Workspace

MAX_NODES = 200


def graph(workspace: Workspace, around: str | None = None, limit: int = NODES) -> Graph:
    """At most `limit` nodes: the best linked of all, or those near one file, command or error."""
    if not 2 <= limit <= MAX_NODES:
        raise InputError(f"A graph has from 2 to {MAX_NODES} nodes, not {limit}.")
    stored, proved = cases.load(workspace.store), proved_patterns(workspace)
    index, centre = Index(stored), None
    if around is not None:
        centre = next(iter(resolve(index, proved, entity_text(workspace, around))), None)
        if centre is None:
            raise InputError(f"No case has a file, command or error like '{around[:200]}'.")
    return build_graph(index, stored, proved, successions(stored, proved), limit, centre)
