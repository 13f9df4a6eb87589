"""The graph as arc diagrams: a list of names for each connected part, which stays legible on a phone."""

from collections import defaultdict
from dataclasses import dataclass

from wellworn.graph.build import Edge, Graph, Node

ROW = 26
"""A row's height in pixels, as in the style sheet."""
WIDTH = 64


@dataclass(frozen=True)
class Part:
    nodes: list[Node]
    arcs: list[tuple[Edge, str]]
    """Each with its SVG path."""
    height: int


def links_by_node(graph: Graph) -> dict[str, list[tuple[Edge, Node]]]:
    """Each node's edges, strongest first, with the node at the other end."""
    nodes = {node.id: node for node in graph.nodes}
    links = defaultdict(list)
    for edge in sorted(graph.edges, key=lambda edge: -edge.witnesses):
        links[edge.source].append((edge, nodes[edge.target]))
        links[edge.target].append((edge, nodes[edge.source]))
    return links


def parts_of(graph: Graph) -> list[Part]:
    links, parts = links_by_node(graph), []
    placed: set[str] = set()

    def visit(node: Node) -> list[Node]:
        """What follows the node. Its neighbours come right after it, and a pattern by its steps, so arcs stay short."""
        near = list({other.id: other for _, other in links[node.id] if other.id not in placed}.values())
        placed.update(other.id for other in near)
        rows = [other for other in near if other.kind != "pattern"]
        for other in sorted(near, key=lambda other: other.kind != "pattern"):
            rows += [other, *visit(other)] if other.kind == "pattern" else visit(other)
        return rows

    for start in graph.nodes:
        if start.id not in placed:
            placed.add(start.id)
            rows = [start, *visit(start)]
            row_of = {node.id: number for number, node in enumerate(rows)}
            edges = [edge for edge in graph.edges if edge.source in row_of]
            arcs = [(edge, _arc(row_of[edge.source], row_of[edge.target])) for edge in edges]
            parts.append(Part(rows, arcs, ROW * len(rows)))
    return parts


def _arc(first: int, second: int) -> str:
    top, bottom = ((row + 0.5) * ROW for row in sorted((first, second)))
    span = abs(first - second)
    bulge = (WIDTH - 2) * span / (span + 4)
    return f"M{WIDTH} {top:.0f}A{bulge:.1f} {(bottom - top) / 2:.0f} 0 0 0 {WIDTH} {bottom:.0f}"
