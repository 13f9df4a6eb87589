"""The text of the App's check run, which is there so that silence does not look like failure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from textwrap import indent
from typing import Self

from wellworn.forge.api import site_of
from wellworn.forge.forge import Forge
from wellworn.mining.claims import describe
from wellworn.model.proposal import Proposal
from wellworn.model.settings import SETTINGS_PATH
from wellworn.report import sentences as say
from wellworn.report.advice import IN_A_CLONE
from wellworn.report.findings import Findings, Outlook, Standing
from wellworn.report.trail import Row, commit_address, trail_of
from wellworn.safety.redact import redact
from wellworn.safety.screen import screen
from wellworn.skills.entry import unwrap
from wellworn.store import cases, proposals
from wellworn.text.markdown import code, fenced, link, plain, quoting
from wellworn.usecases.default_branch.copies import quotes_copies
from wellworn.usecases.measures.gates import merged_patterns
from wellworn.usecases.patterns.detect import Detection
from wellworn.usecases.proposals.outlook import findings_of
from wellworn.usecases.proposals.pacing import Paced
from wellworn.usecases.workspace import Workspace

MOST_SHOWN = 5
MOST_COMMITS = 3
LEFT_OUT = "A note is left out here, since it quotes the skill repository."


@dataclass(frozen=True)
class VisitResult:
    problem: str | None = None
    in_settings: bool = False
    waiting: str = ""
    findings: Findings | None = None
    open: Sequence[Proposal] = ()
    listed: Mapping[Standing, Sequence[str]] = field(default_factory=dict)
    """An item of a Markdown list for each pattern."""
    warnings: Sequence[str] = ()

    @classmethod
    def of(cls, workspace: Workspace, forge: Forge, detection: Detection, paced: Paced, warnings: list[str]) -> Self:
        # A check run outlasts any access to a skill repository, so it quotes none.
        may_quote = not forge.is_elsewhere
        opened = [proposal for proposal in proposals.load(workspace.store) if proposal.state == "open"]
        if not may_quote:
            quotes = quotes_copies(workspace.store, [pattern.id for pattern in merged_patterns(workspace)])
            warnings = [LEFT_OUT if quotes(warning) else warning for warning in warnings]
            opened = [proposal.but(title=f"Pull request {proposal.number}") for proposal in opened]
        findings, listed = _with_refusals(findings_of(workspace, detection), paced.refused), {}
        site = f"{site_of(forge.source.api.url)}/{workspace.name}"
        for standing in Standing:
            group = findings.of(standing)
            lines = [_item(workspace, one, site, may_quote=may_quote) for one in group[:MOST_SHOWN]]
            listed[standing] = lines + [f"And {len(group) - len(lines)} more."] * (len(group) > len(lines))
        return cls(
            waiting=paced.waiting,
            findings=findings,
            open=opened,
            listed=listed,
            warnings=list(dict.fromkeys(warnings)),
        )


def summarise(result: VisitResult, at: datetime) -> tuple[str, str]:
    """The title, and the summary in Markdown."""
    if result.problem:
        title = f"{SETTINGS_PATH} has an error" if result.in_settings else "Could not finish"
    else:
        title = f"Open proposals: {len(result.open)}" if result.open else "Nothing to propose now"
    return title, "\n\n".join([*_paragraphs(result), f"Last run: {at:%Y-%m-%d %H:%M} UTC."])


def _paragraphs(result: VisitResult) -> Iterator[str]:
    if result.problem:
        yield fenced(redact(result.problem))
    if result.in_settings:
        yield "Nothing is proposed until this is put right."
    if found := result.findings:
        yield from (f"**{say.headline(found)}** {say.what_was_read(found.reading)}", say.PURPOSE)
        if not found.worthwhile:
            yield say.why_few(found)
    if result.waiting:
        yield f"Nothing {'more ' if result.open else ''}is proposed now: {result.waiting}."
    if result.open:
        yield f"### Next\n\n{say.MEANINGS[Standing.OPEN]}"
        yield "\n".join(f"- {link(plain(proposal.title), proposal.url)}" for proposal in result.open)
    sections = [(say.HEADINGS[standing], lines) for standing, lines in result.listed.items()]
    for heading, items in (*sections, ("Notes", [plain(redact(warning)) for warning in result.warnings])):
        if items:
            yield f"### {heading}\n\n" + "\n".join(f"- {item}" for item in items)
    if found:
        yield IN_A_CLONE if found.outlooks else "The App looks again at each push to the default branch."


def _with_refusals(findings: Findings, refused: Mapping[str, str]) -> Findings:
    """Proposing can meet what no forecast sees, such as an entry in a pull request that is open."""
    told = [
        replace(one, why=refused.get(one.pattern.id, "")) if one.standing is Standing.READY else one
        for one in findings.outlooks
    ]
    return replace(findings, outlooks=told)


def _item(workspace: Workspace, outlook: Outlook, site: str, *, may_quote: bool) -> str:
    """Whoever can read the repository reads this. Its history is theirs already; people's sessions are not."""
    pattern = outlook.pattern
    found = cases.find(workspace.store, pattern.cases).values()
    is_history = pattern.origin == "mined" and found and all(case.origin == "history" for case in found)
    # An entry's title is as people edited it, and why a pattern is not proposed may quote a skill.
    is_hidden = not is_history or (pattern.path and not may_quote)
    why = outlook.why if may_quote or outlook.standing is Standing.SHORT else ""
    if is_hidden or screen(f"{pattern.title}\n{why}"):
        return f"{pattern.trigger.family.capitalize()} {code(pattern.id)}. Its text is not shown here."
    said = say.sentence(redact(why)) if outlook.why else say.reproduced(pattern)
    line = f"**{plain(say.named(pattern))}** ({code(pattern.id)}). {quoting(said)}".rstrip()
    # A forecast gives a file only for text that may be published.
    if outlook.standing is not Standing.READY or not (may_quote and outlook.path):
        return line
    rows = [f"- {_step(row, site)}" for row in trail_of(pattern, {}).steps if not row.under_its_file]
    parts = [f"{quoting(say.destination(outlook))}:", fenced(unwrap(pattern.markdown), "markdown"), "\n".join(rows)]
    return "\n\n".join([line, *(indent(part, "  ") for part in parts)])


def _step(row: Row, site: str) -> str:
    commits = [one.commit for one in row.witnesses if one.commit][:MOST_COMMITS]
    links = ", ".join(link(code(commit[:7]), commit_address(site, commit)) for commit in commits)
    return f"{describe(row.step)}: {say.support(row.step)}{f', such as {links}' * bool(links)}."
