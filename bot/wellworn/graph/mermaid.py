"""The graph as a Mermaid flowchart."""

import re

from wellworn.graph.build import Graph
from wellworn.text.markdown import one_line

SHAPES = {"file": '["{}"]', "command": '[/"{}"/]', "error": '{{{{"{}"}}}}', "pattern": '(["{}"])'}
ARROWS = {"changes with": "---", "runs with": "-.-", "followed by": "==>"}
LABEL_LENGTH = 80
# Mermaid reads quotes, HTML, Markdown, comments, icons and formulas inside a label, so only the rest stays as it is.
MEANINGFUL = re.compile(r"[^\w ./,=-]|(?<![^\W_])_|_(?![^\W_])|^-|(?<=\d)\.(?= )")


def as_mermaid(graph: Graph) -> str:
    lines = ["flowchart LR"]
    lines += [f"  {node.id}{SHAPES[node.kind].format(_label(node.name))}" for node in graph.nodes]
    for edge in graph.edges:
        label = "" if edge.relation == "has step" else f'|"{edge.relation}, {edge.witnesses}"|'
        lines.append(f"  {edge.source} {ARROWS.get(edge.relation, '-->')}{label} {edge.target}")
    return "\n".join(lines) + "\n"


def _label(name: str) -> str:
    text = one_line(name) or "?"
    text = text if len(text) <= LABEL_LENGTH else f"{text[: LABEL_LENGTH - 1]}…"
    return MEANINGFUL.sub(lambda found: f"#{ord(found[0])};", text)
