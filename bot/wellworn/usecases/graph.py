"""The graph of a repository's files, commands, errors and patterns."""

from wellworn.errors import InputError
from wellworn.graph.build import NODES, Graph, build_graph
from wellworn.usecases.related import atlas_of, entity_text
from wellworn.usecases.workspace import Workspace

MAX_NODES = 200


def graph(workspace: Workspace, around: str | None = None, limit: int = NODES) -> Graph:
    """At most `limit` nodes: the best linked of all, or those near one file, command or error."""
    if not 2 <= limit <= MAX_NODES:
        raise InputError(f"A graph has from 2 to {MAX_NODES} nodes, not {limit}.")
    atlas = atlas_of(workspace)
    if around is None:
        return build_graph(atlas, limit)
    if not (matches := atlas.search(entity_text(workspace, around))):
        raise InputError(f"No case has a file, command or error like '{around[:200]}'.")
    return build_graph(atlas, limit, matches[0])
