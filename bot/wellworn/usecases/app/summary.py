"""The text of the App's check run, which is there so that silence does not look like failure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from wellworn.forge.forge import Forge
from wellworn.model.pattern import Pattern
from wellworn.model.proposal import Proposal
from wellworn.model.settings import SETTINGS_PATH
from wellworn.model.status import Status
from wellworn.safety.redact import redact
from wellworn.safety.screen import screen
from wellworn.store import cases, proposals
from wellworn.text.markdown import code, fenced, link, plain
from wellworn.usecases.default_branch.copies import quotes_copies
from wellworn.usecases.measures.gates import merged_patterns
from wellworn.usecases.patterns.detect import Detection
from wellworn.usecases.proposals.pacing import Paced
from wellworn.usecases.workspace import Workspace

MOST_SHOWN = 5
LEFT_OUT = "A note is left out here, since it quotes the skill repository."


@dataclass(frozen=True)
class VisitResult:
    problem: str | None = None
    in_settings: bool = False
    waiting: str = ""
    detection: Detection | None = None
    open: Sequence[Proposal] = ()
    nearly: Sequence[str] = ()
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
        quarantined = [pattern for pattern in detection.set_aside if pattern.status is Status.QUARANTINED]
        reasons = [
            *((p, paced.refused[p.id] if may_quote else "") for p in detection.patterns if p.id in paced.refused),
            *((p, p.lacks if may_quote else "") for p in quarantined),
            *((p, p.lacks) for p in detection.closest),
        ]
        return cls(
            waiting=paced.waiting,
            detection=detection,
            open=opened,
            nearly=[_nearly(workspace, pattern, reason) for pattern, reason in reasons[:MOST_SHOWN]],
            warnings=list(dict.fromkeys(warnings)),
        )


def summarise(result: VisitResult, at: datetime) -> tuple[str, str]:
    """The title, and the summary in Markdown."""
    if result.problem:
        title = f"{SETTINGS_PATH} has an error" if result.in_settings else "Could not finish"
    else:
        title = f"Open proposals: {len(result.open)}" if result.open else "Nothing to propose now"
    return title, "\n\n".join([f"Last run: {at:%Y-%m-%d %H:%M} UTC.", *_paragraphs(result)])


def _paragraphs(result: VisitResult) -> Iterator[str]:
    if result.problem:
        yield fenced(redact(result.problem))
    if result.in_settings:
        yield "Nothing is proposed until this is put right."
    if found := result.detection:
        yield (
            f"Cases read: {found.cases:,}, of which {found.successes:,} succeeded. Patterns that passed the proof: "
            f"{len(found.patterns)}. A pattern needs at least {found.smallest_cluster} cases of one kind of task."
        )
    if result.waiting:
        yield f"Nothing {'more ' if result.open else ''}is proposed now: {result.waiting}."
    for heading, items in (
        ("Open proposals", [link(plain(proposal.title), proposal.url) for proposal in result.open]),
        ("Nearly passed", result.nearly),
        ("Notes", [plain(redact(warning)) for warning in result.warnings]),
    ):
        if items:
            yield f"### {heading}\n\n" + "\n".join(f"- {item}" for item in items)


def _nearly(workspace: Workspace, pattern: Pattern, reason: str | None) -> str:
    """Whoever can read the repository reads this. Its history is theirs already; people's sessions are not."""
    found = cases.find(workspace.store, pattern.cases).values()
    is_history = pattern.origin == "mined" and found and all(case.origin == "history" for case in found)
    if not is_history or screen(f"{pattern.title}\n{reason or ''}"):
        return f"Pattern {code(pattern.id)}, which is {pattern.status}. Its text is not shown here."
    return f"**{plain(pattern.title)}**: {plain(redact(reason or 'a gate holds it back'))}"
