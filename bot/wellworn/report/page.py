"""The report as one HTML file. It has no script, and its policy lets it load nothing."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup, escape

from wellworn.mining.claims.line_forms import OPEN_VALUE
from wellworn.model.case import Case
from wellworn.model.proposal import Proposal
from wellworn.report import advice, sentences
from wellworn.report.findings import Findings
from wellworn.report.trail import commit_address, trail_of
from wellworn.skills.entry import MARKER_LINE
from wellworn.text.spans import rewritten
from wellworn.wording import counted

MOST_OF_A_STANDING = 40
MOST_NEAR_MISSES = 10
MOST_PROPOSALS = 100
FEW = 3
"""With fewer patterns worth having, the page says why."""
# Characters that hide or reorder text are spelled out, since a reviewer must see all that a claim holds.
HIDDEN = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)
SLOT = re.compile(rf"({OPEN_VALUE.pattern}|<(?:path|commit|tmp|project)>)", re.IGNORECASE)


@dataclass(frozen=True)
class Page:
    findings: Findings
    made: datetime
    cases: Mapping[str, Case] = field(default_factory=dict)
    """Those that the patterns' steps count."""
    proposals: Sequence[Proposal] = ()
    cautions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By pattern id."""
    site: str | None = None
    """The repository's web page."""
    options: str = ""
    """Those of the last `detect`, as they were typed."""
    backtest: str = ""
    """What the backtest of this very commit found, if one was run."""


def render_page(page: Page) -> str:
    environment = Environment(
        loader=FunctionLoader(_template),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
    )
    environment.filters.update(counted=counted, day=sentences.day, slots=_slots, web=_web, coded=_coded, entry=_entry)
    findings, opened = page.findings, ((one.opened_at, one) for one in page.proposals if one.opened_at)
    environment.globals.update(
        vars(page),
        say=sentences,
        advice=advice,
        address=partial(commit_address, page.site),
        trail_of=partial(trail_of, cases=page.cases),
        most=MOST_OF_A_STANDING,
        near_misses=findings.near_misses[:MOST_NEAR_MISSES],
        has_few=len(findings.worthwhile) < FEW,
        proposals=[one for _, one in sorted(opened, key=lambda pair: pair[0], reverse=True)[:MOST_PROPOSALS]],
        anchors={one.pattern.id for group in findings.groups.values() for one in group[:MOST_OF_A_STANDING]},
    )
    style = _template("report.css")
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return environment.get_template("report.html").render(style=Markup(style), style_hash=style_hash) + "\n"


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


def _coded(text: str) -> Markup:
    """Escaped, with what backticks mark as code."""
    return Markup(rewritten(text, escape, lambda span: Markup("<code>{}</code>").format(span.code)))


def _entry(markdown: str) -> Markup:
    """Every character of an entry, escaped, and tinted as an editor would."""

    def tinted(line: str) -> Markup:
        if MARKER_LINE.match(line):
            return Markup('<span class="marker">{}</span>').format(line)
        if line.startswith("#"):
            return Markup("<b>{}</b>").format(line)
        return Markup(rewritten(line, escape, lambda span: Markup("<code>{}</code>").format(_slots(span.written))))

    return Markup().join(map(tinted, markdown.splitlines(keepends=True)))


def _web(url: str | None) -> str | None:
    """A stored address may be anything, such as `javascript:`."""
    return url if url and url.startswith(("https://", "http://")) else None
