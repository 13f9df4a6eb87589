"""The graph as arc diagrams: a list of names for each connected part, which stays legible on a phone."""

from collections import defaultdict
from dataclasses import dataclass

from wellworn.graph.build import Edge, Graph, Node

ROW = 26
"""A row's height in pixels, as in the style sheet."""
WIDTH = 64


@dataclass(frozen=True)
class Arc:
    edge: Edge
    path: str


@dataclass(frozen=True)
class Part:
    nodes: list[Node]
    arcs: list[Arc]

    @property
    def height(self) -> int:
        return ROW * len(self.nodes)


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

    def visit(node: Node, rows: list[Node]) -> None:
        """A node's neighbours come right after it, which keeps the arcs short."""
        near = list({other.id: other for _, other in links[node.id] if other.id not in placed}.values())
        leaves = [other for other in near if other.kind != "pattern"]
        rows += leaves
        placed.update(other.id for other in leaves)
        for other in (*(other for other in near if other.kind == "pattern"), *leaves):
            if other.id not in placed:
                placed.add(other.id)
                rows.append(other)
            elif other.kind == "pattern":
                continue
            visit(other, rows)

    for start in graph.nodes:
        if start.id not in placed:
            rows = [start]
            placed.add(start.id)
            visit(start, rows)
            row_of = {node.id: number for number, node in enumerate(rows)}
            edges = [edge for edge in graph.edges if edge.source in row_of]
            parts.append(Part(rows, [Arc(edge, _arc(row_of[edge.source], row_of[edge.target])) for edge in edges]))
    return parts


def _arc(first: int, second: int) -> str:
    top, bottom = ((row + 0.5) * ROW for row in sorted((first, second)))
    span = abs(first - second)
    bulge = (WIDTH - 2) * span / (span + 4)
    return f"M{WIDTH} {top:.0f}A{bulge:.1f} {(bottom - top) / 2:.0f} 0 0 0 {WIDTH} {bottom:.0f}"
