"""The report as one HTML file. It has no script, and its policy lets it load nothing."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup, escape

from wellworn.graph.build import Graph
from wellworn.graph.related import SEEN_FROM_TARGET
from wellworn.mining.claims.line_forms import OPEN_VALUE
from wellworn.model.base import Model
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern, Witness
from wellworn.model.proposal import Proposal
from wellworn.model.status import Status
from wellworn.report import arcs
from wellworn.report.cluster_map import Cluster, draw_map
from wellworn.report.grid import grid_of
from wellworn.report.timeline import Axis, day, lives
from wellworn.skills.entry import unwrap
from wellworn.wording import counted, first_line

# Characters that hide or reorder text are spelled out, since a reviewer must see all that a claim holds.
HIDDEN = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)
SLOT = re.compile(rf"({OPEN_VALUE.pattern}|<(?:path|commit|tmp|project)>)", re.IGNORECASE)


@dataclass(frozen=True)
class Findings:
    name: str
    made: datetime
    cases: Mapping[str, Case]
    patterns: Sequence[Pattern]
    """Best first, with candidates last."""
    patterns_left_out: int
    clusters: Sequence[Cluster]
    backtest: Model | str
    """As `backtest` gives it, or why there is none."""
    proposals: Sequence[Proposal]
    graph: Graph
    web_address: str | None = None
    """Of the repository, where its commits can be looked up."""


def render_page(findings: Findings) -> str:
    environment = Environment(
        loader=FunctionLoader(_template),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
    )
    environment.filters.update(
        counted=counted, day=day, axis=Axis.over, slots=_slots, web=_web, unwrap=unwrap, first_line=first_line
    )
    cases, every_life = findings.cases, lives(findings.proposals, findings.patterns)
    proved = [pattern for pattern in findings.patterns if pattern.status is not Status.CANDIDATE]
    values = {
        **vars(findings),
        "proved": proved,
        "candidates": findings.patterns[len(proved) :],
        "by_id": {pattern.id: pattern for pattern in findings.patterns},
        "numbers": {pattern.id: number for number, pattern in enumerate(proved, 1)},
        "grids": {pattern.id: grid_of(pattern, cases) for pattern in findings.patterns},
        "kept": sum(len(pattern.steps) for pattern in proved),
        "held": sum(len(pattern.held) + pattern.held_unlisted for pattern in proved),
        "span": Axis.over(case.time for case in cases.values()),
        "times": lambda pattern: [cases[case].time for case in pattern.cases if case in cases],
        "address": lambda witness: _address(witness, findings.web_address),
        "map": draw_map(findings.clusters),
        "unclustered": len(cases) - sum(len(cluster.cases) for cluster in findings.clusters),
        "lives": every_life,
        "lives_span": Axis.over([findings.made, *(life.opened for life in every_life)]),
        "parts": arcs.parts_of(findings.graph),
        "links": arcs.links_by_node(findings.graph),
        "arcs_width": arcs.WIDTH,
        "reversed_relations": {
            **SEEN_FROM_TARGET,
            "has step": "a step of",
            "followed by": "follows",
            "sets off": "set off by",
        },
    }
    style = environment.get_template("report.css").render(values)
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return environment.get_template("report.html").render(values, style=Markup(style), style_hash=style_hash) + "\n"


def _template(name: str) -> str:
    """Without its indentation, which would be a third of the page."""
    source = (files("wellworn.report") / "templates" / name).read_text(encoding="utf-8")
    return re.sub(r"(?m)^ +", "", source)


def _visible(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    shown = HIDDEN.sub(lambda found: f"[U+{ord(found[0]):04X}]", value)
    return Markup(shown) if isinstance(value, Markup) else shown


def _slots(text: str | None) -> Markup:
    """Escaped, with each placeholder set apart."""
    parts = SLOT.split(text or "")
    return Markup().join(Markup("<var>{}</var>").format(p) if at % 2 else escape(p) for at, p in enumerate(parts))


def _web(url: str | None) -> str | None:
    """A case's address may be anything, such as `javascript:`."""
    return url if url and url.startswith(("https://", "http://")) else None


def _address(witness: Witness, repository: str | None) -> str | None:
    return _web(witness.url) or (f"{repository}/commit/{witness.commit}" if repository and witness.commit else None)
