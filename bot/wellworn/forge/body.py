"""The words of a pull request. Mined text in them stays text, and held text never appears."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from wellworn.errors import ProposeError
from wellworn.forge.marker import Marker, write_marker
from wellworn.mining.claims import describe
from wellworn.model.claim import Cause, Step
from wellworn.model.pattern import Pattern, Witness
from wellworn.model.settings import SETTINGS_PATH
from wellworn.model.settings.proposals import ProposalSettings
from wellworn.skills.target import Target
from wellworn.text.markdown import code, fenced, link, plain
from wellworn.wording import counted, listed

MAX_BODY = 64_000
"""GitHub takes 65,536 characters. The rest is for a note, if wellworn later withdraws it."""
ROWS = (60, 20, 5, 0)
"""How many steps and witnesses to show: the most that fit."""
# A reason can quote what it is about, so only its kind is told.
HELD_BECAUSE: dict[Cause | None, str] = {
    Cause.TOO_FEW: "seen in too few cases",
    Cause.TOO_RARE: "seen in too few cases",
    Cause.ONE_ORIGIN: "copied from a source that the witnesses had all read",
    Cause.HIGH_RISK: "high-risk, without the extra witnesses that this needs",
    Cause.OUT_OF_DATE: "no longer true of the repository",
    Cause.EXCLUDED: "on a path that the settings exclude",
    Cause.UNFIT: "unfit to publish",
}
RESULTS = {True: "passed", False: "**failed**", None: "–"}
UNDO = "press **Restore branch** at the foot of this page, then **Reopen pull request**"


@dataclass(frozen=True)
class Evidence:
    pattern: Pattern
    site: str | None = None
    """The page of the repository that the cases are from."""
    public_cases: Collection[str] = ()
    """Those whose task is a commit's or a pull request's title. A session's prompt is its author's own."""


def append_body(evidence: Evidence, target: Target, marker: Marker, introduction: str = "") -> str:
    pattern = _with_cited_witnesses(evidence.pattern)
    place = f"{'a new skill,' if target.is_new and target.file.is_main else 'the skill'} {code(target.file.path)}"
    opening = [
        f"This adds **{plain(pattern.title)}** to {place}, so that coding agents follow it. {_summary(pattern)}",
        _who_loads(target),
        introduction,
    ]
    closing = [
        "### Your call",
        f"- **Accept:** mark this ready for review, and merge. Reword it first if you like: your commits are never "
        f"overwritten. It goes in this skill because {target.why}.\n"
        f"- **Reject:** close this. The pattern will not come back, however it drifts, and the branch is deleted.\n"
        f"- **Undo a rejection:** {UNDO}. "
        f"Or run `wellworn restore {pattern.id}`, then `wellworn propose {pattern.id}`.\n"
        f"- **Get fewer of these:** set `proposals.interval_days` or `proposals.enabled` in `{SETTINGS_PATH}`.",
    ]
    return _fitted(opening, evidence, closing, marker)


def _who_loads(target: Target) -> str:
    agents, within = [agent.name for agent in target.reach.agents], target.reach.within
    if agents:
        where = f" when working in {code(within)}" if within else ""
        sentences = [f"{listed(agents)} will load this skill{where}."]
    else:
        sentences = ["No agent looks in this folder by itself. Each loads the skill once it is installed or copied."]
    if target.links:
        links = listed([code(path) for path in target.links])
        sentences.append(f"{links} {'is a symlink' if len(target.links) == 1 else 'are symlinks'} to it.")
    if agents and target.missed:
        missed = [f"{agent.name} looks in {code(agent.skills[0])}" for agent in target.missed]
        sentences.append(f"{listed(missed)}, and will not find it.")
    if target.drawback:
        sentences.append(f"Mind that {plain(target.drawback.replace('`', ''))}.")
    return " ".join(sentences)


def change_body(marker: Marker, why: str, diff: str, evidence: Evidence | None) -> str:
    verb = {"revise": "brings up to date", "retire": "retires", "rollback": "takes back"}[marker.kind]
    entries = ", ".join(f"**{plain(subject.title)}** in {code(subject.path)}" for subject in marker.subjects)
    opening = [
        f"This {verb} {entries}. It touches only text that wellworn wrote and nobody has edited.",
        f"**Why:** {plain(why[:4000])}",
        fenced(diff, "diff") if len(diff) < MAX_BODY / 4 else "",
    ]
    closing = [
        "### Your call",
        "- **Accept:** mark this ready for review, and merge.\n"
        "- **Reject:** close this. The skill stays as it is, and this change is not proposed again.\n"
        f"- **Undo a rejection:** {UNDO}.",
    ]
    return _fitted(opening, evidence, closing, marker)


def introduction(settings: ProposalSettings) -> str:
    """For the first pull request that nobody asked for."""
    days = settings.interval_days
    pace = f"one {'a week' if days == 7 else f'every {days:g} days'} and " if days else ""
    rejections = settings.pause_after_rejections
    pause = f", and pauses after {counted(rejections, 'rejection')} in a row" if rejections else ""
    return (
        "> [!NOTE]\n"
        "> **This is wellworn's first proposal here.** It looks for work that keeps succeeding in this repository, "
        "and keeps only the steps that independent cases share. No language model writes them. "
        f"It only opens drafts, at most {pace}{settings.max_open} at a time{pause}."
    )


def _fitted(opening: list[str], evidence: Evidence | None, closing: list[str], marker: Marker) -> str:
    evidence = evidence and replace(evidence, pattern=_with_cited_witnesses(evidence.pattern))
    for rows in ROWS:
        blocks = [*opening, *(_evidence(evidence, rows) if evidence else ()), *closing]
        blocks += [_links(evidence, rows) if evidence else "", write_marker(marker)]
        if len(body := "\n\n".join(filter(None, blocks)) + "\n") <= MAX_BODY:
            return body
    raise ProposeError("This change is too large to describe in one pull request.")


def _with_cited_witnesses(pattern: Pattern) -> Pattern:
    """The proof counts recent cases. A pattern also keeps older witnesses, but only to be known by."""
    cited = {case for step in pattern.steps for case in step.cases}
    return pattern.but(witnesses=tuple(witness for witness in pattern.witnesses if witness.case in cited))


def _summary(pattern: Pattern) -> str:
    witnesses = pattern.witnesses
    if not witnesses:
        return ""
    people = len({witness.actor for witness in witnesses if witness.actor})
    times = sorted(witness.time for witness in witnesses if witness.time)
    months = list(dict.fromkeys(f"{time:%B %Y}" for time in times[:1] + times[-1:]))
    by = f" by {counted(people, 'author')}" if people else ""
    when = f", from {months[0]} to {months[1]}" if len(months) == 2 else "".join(f", in {month}" for month in months)
    cases = f"{counted(len(witnesses), 'independent case')}{by}{when}"
    proved = [step.witnesses for step in pattern.steps if not step.approved_by]
    subject = (
        "Its steps were" if len(proved) == len(pattern.steps) else "Its steps, but for those marked approved, were"
    )
    fewest = min(proved, default=0)
    reproduced = "reproduced in" if fewest >= len(witnesses) else f"each reproduced in at least {fewest} of"
    return f"{subject} {reproduced} {cases}."


def _evidence(evidence: Evidence, rows: int) -> Iterator[str]:
    pattern = evidence.pattern
    if risky := [step for step in pattern.steps if step.risk]:
        flags = "".join(f"\n> - {describe(step)}: {plain(step.risk or '')}" for step in risky[: max(rows, 5)])
        yield f"> [!WARNING]\n> Read with care. This has {counted(len(risky), 'high-risk step')}:{flags}"
    numbers = {witness.case: number for number, witness in enumerate(pattern.witnesses[:rows], 1)}
    yield "### Steps"
    yield _table(("Step", "Reproduced in", "Witnesses"), [_step(step, numbers) for step in pattern.steps[:rows]])
    if len(pattern.steps) > rows:
        yield f"The diff has {counted(len(pattern.steps) - rows, 'more step')}."
    if numbers:
        items = (f"{n}. {_witness(witness, evidence)}" for n, witness in enumerate(pattern.witnesses[:rows], 1))
        yield _folded("The witnesses", "\n".join(items))
    if pattern.gates:
        yield "### Gates"
        cells = [(plain(gate.name.capitalize()), plain(gate.figure), RESULTS[gate.passed]) for gate in pattern.gates]
        yield _table(("Gate", "Figure", "Result"), cells)
    yield from _held(pattern)


def _step(step: Step, numbers: dict[str, int]) -> tuple[str, str, str]:
    text = describe(step) + (" (optional)" if step.optional else "") + (" **(high-risk)**" if step.risk else "")
    proof = f"{step.witnesses} of {step.of}"
    if step.approved_by:
        proof = f"**approved by {plain(step.approved_by)}, not reproduced**"
    return text, proof, ", ".join(f"[{n}]" for n in sorted(numbers[case] for case in step.cases if case in numbers))


def _witness(witness: Witness, evidence: Evidence) -> str:
    is_public = witness.case == witness.commit or witness.case in evidence.public_cases
    untitled = "A change whose title is not shown" if is_public else "An agent's session"
    label = plain(re.sub(r" \(#\d+\)$", "", witness.task)) if is_public and witness.task else untitled
    commit = f" ({link(code(witness.commit[:7]), _url(witness, evidence.site))})" if witness.commit else ""
    day = f", {witness.time:%Y-%m-%d}" if witness.time else ""
    return f"{label}{commit}{day}"


def _url(witness: Witness, site: str | None) -> str | None:
    """Built here, since a case's own address is whatever its sender wrote. Commits come first, because a link to
    a pull request leaves a note on it."""
    if site and witness.commit and witness.commit.isalnum():
        return f"{site}/commit/{witness.commit}"
    return f"{site}/pull/{witness.pull_request}" if site and witness.pull_request else None


def _links(evidence: Evidence, rows: int) -> str:
    urls = (_url(witness, evidence.site) for witness in evidence.pattern.witnesses[:rows])
    return "\n".join(f"[{number}]: {url}" for number, url in enumerate(urls, 1) if url)


def _held(pattern: Pattern) -> Iterator[str]:
    if not pattern.held:
        return
    kinds = Counter(HELD_BECAUSE.get(held.cause, "for another reason") for held in pattern.held)
    kinds += Counter({HELD_BECAUSE[Cause.TOO_FEW]: pattern.held_unlisted})
    yield "### Held back"
    yield (
        f"Left out: {counted(len(pattern.held) + pattern.held_unlisted, 'claim')} that did not pass the proof. "
        f"Unproved text may be private or planted, so only `wellworn show {pattern.id}` prints it."
    )
    yield "\n".join(f"- {number} {words}" for words, number in kinds.most_common())


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    # A bar ends a cell even inside a code span.
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _folded(summary: str, content: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{content}\n\n</details>"
