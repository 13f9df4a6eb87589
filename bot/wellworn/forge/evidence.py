"""How a pull request shows a pattern's evidence. Mined text in it stays text, and held text never appears."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from wellworn.mining.claims import describe
from wellworn.model.claim import Cause, Citation, Step
from wellworn.model.pattern import Pattern, Witness
from wellworn.model.trigger import TASK
from wellworn.text.markdown import code, command, link, plain
from wellworn.wording import counted, listed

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
UNVERIFIED = "Authors' names are unverified, since anyone who can push to the branch of sessions can set them."
RESULTS = {True: "passed", False: "**failed**", None: "–"}


@dataclass(frozen=True)
class Evidence:
    pattern: Pattern
    site: str | None = None
    """The page of the repository that the cases are from."""
    public_cases: Collection[str] = ()
    """Those whose task is a commit's or a pull request's title. A session's prompt is its author's own."""
    commit: str = "HEAD"
    """The one whose files are linked."""
    stated_in: str = ""
    """Where a guide says the same in prose, in Markdown."""
    caused_in: str = ""
    """Where a guide causes a lesson's error, in Markdown."""
    cause: str = ""
    """That line, if it is fit to publish."""
    can_mend_cause: bool = True
    """False where a tool writes that line."""
    unverified: bool = False
    """Whether some of its cases came from Entire's branch."""

    @property
    def on_authors(self) -> str:
        return UNVERIFIED * self.unverified


def _cited_witnesses(pattern: Pattern) -> list[Witness]:
    """The proof counts recent cases. A pattern also keeps older witnesses, but only to be known by."""
    cited = {case for step in pattern.steps for case in step.cases}
    return [witness for witness in pattern.witnesses if witness.case in cited or pattern.is_lesson]


def summary(pattern: Pattern) -> str:
    witnesses = _cited_witnesses(pattern)
    if not witnesses:
        return ""
    people = len({witness.actor for witness in witnesses if witness.actor})
    times = sorted(witness.time for witness in witnesses if witness.time)
    months = list(dict.fromkeys(f"{time:%B %Y}" for time in times[:1] + times[-1:]))
    by = f" by {counted(people, 'author')}" if people else ""
    when = f", from {months[0]} to {months[1]}" if len(months) == 2 else "".join(f", in {month}" for month in months)
    cases = f"{counted(len(witnesses), 'independent case')}{by}{when}"
    if pattern.is_lesson:
        return f"In all, it was seen in at least {cases}."
    proved = [step.witnesses for step in pattern.steps if not step.approved_by]
    subject = (
        "Its steps were" if len(proved) == len(pattern.steps) else "Its steps, but for those marked approved, were"
    )
    fewest = min(proved, default=0)
    if fewest >= len(witnesses):
        return f"{subject} reproduced in {cases}."
    return f"The evidence is {cases}. {subject} each reproduced in at least {fewest}."


def how_often(evidence: Evidence) -> str:
    """Of all its cases. The proof takes only the latest independent ones."""
    pattern = evidence.pattern
    if pattern.trigger != TASK or len(pattern.cases) < 2 or pattern.origin != "mined":
        return ""
    last = f", the last of them in {pattern.last_seen:%B %Y}" if pattern.last_seen else ""
    return f"This task has come up at least **{len(pattern.cases)} times**{last}."


def example(evidence: Evidence) -> str:
    shown = evidence.pattern.example
    if not shown or not shown.commit or not shown.commit.isalnum():
        return ""
    commit = link(code(shown.commit[:10]), evidence.site and f"{evidence.site}/commit/{shown.commit}")
    titles = (one.task for one in evidence.pattern.witnesses if one.case == one.commit == shown.commit and one.task)
    title = next((f" ({_title(task)})" for task in titles), "")
    return f"The example that it gives to copy is {commit}{title}."


def _title(task: str) -> str:
    return plain(re.sub(r" \(#\d+\)$", "", task))


def trial(pattern: Pattern) -> str:
    """How often `check` would have spoken."""
    if not (tried := pattern.trial) or not tried.later:
        return ""
    last = f"the last {counted(tried.later, 'change')}"
    if not tried.applied:
        return f"It applies to none of {last}."
    spoken = [f"warned on {tried.warned}"] * bool(tried.warned) + [f"given a note on {tried.noted}"] * bool(tried.noted)
    return f"It applies to {tried.applied} of {last}, and `check` would have {listed(spoken) or 'found no gap'}."


def citations(evidence: Evidence, steps: Sequence[Step]) -> list[str]:
    """Where the tree gives each command, and says that each file is generated."""
    commands = {step.made_with: step.cited[0] for step in reversed(steps) if step.made_with and step.cited}
    marks = dict.fromkeys(cited for step in steps for cited in step.cited[bool(step.made_with) :])
    found = [f"{command(text)} is from {cited_line(cited, evidence)}." for text, cited in reversed(commands.items())]
    places = [cited_line(cited, evidence) for cited in marks]
    return [*found, f"Marked as generated at {listed(places)}."] if places else found


def cited_line(cited: Citation, evidence: Evidence) -> str:
    path = quote(cited.path, errors="replace")
    return link(code(str(cited)), evidence.site and f"{evidence.site}/blob/{evidence.commit}/{path}#L{cited.line}")


def risks(pattern: Pattern, rows: int) -> Iterator[str]:
    if risky := [step for step in pattern.steps if step.risk]:
        flags = "".join(f"\n> - {describe(step)}: {plain(step.risk or '')}" for step in risky[: max(rows, 5)])
        yield f"> [!WARNING]\n> Read with care. This has {counted(len(risky), 'high-risk step')}:{flags}"


def in_full(evidence: Evidence, rows: int) -> Iterator[str]:
    """For a pull request about one pattern. `rows` is how many steps and witnesses to show."""
    pattern, witnesses = evidence.pattern, _cited_witnesses(evidence.pattern)[:rows]
    numbers = {witness.case: number for number, witness in enumerate(witnesses, 1)}
    yield "#### Steps"
    yield _table(("Step", "Reproduced in", "Cases"), [_step(step, numbers) for step in pattern.steps[:rows]])
    if len(pattern.steps) > rows:
        yield f"The diff has {counted(len(pattern.steps) - rows, 'more step')}."
    yield " ".join(citations(evidence, pattern.steps[:rows]))
    if numbers:
        yield from ("#### The cases", _witnesses(witnesses, evidence), evidence.on_authors)
    if pattern.gates:
        yield from ("#### Checks before proposing", _gates(pattern))
    if pattern.held:
        yield from ("#### Left out", *_held(pattern))


def details(evidence: Evidence, rows: int) -> Iterator[str]:
    """For one of several patterns. It has no headings, and no numbered links that another's would clash with."""
    pattern = evidence.pattern
    if witnesses := _cited_witnesses(pattern)[:rows]:
        yield from ("The latest:", _witnesses(witnesses, evidence))
    if pattern.gates:
        yield _gates(pattern)
    if pattern.held:
        yield from _held(pattern)


def _gates(pattern: Pattern) -> str:
    measured = (gate for gate in pattern.gates if gate.figure != "not measured")
    cells = [(plain(gate.name.capitalize()), plain(gate.figure), RESULTS[gate.passed]) for gate in measured]
    return _table(("Check", "Figure", "Result"), cells)


def _witnesses(witnesses: Sequence[Witness], evidence: Evidence) -> str:
    return "\n".join(f"{number}. {_witness(witness, evidence)}" for number, witness in enumerate(witnesses, 1))


def _step(step: Step, numbers: dict[str, int]) -> tuple[str, str, str]:
    text = describe(step) + (" (optional)" if step.optional else "") + (" **(high-risk)**" if step.risk else "")
    proof = f"{step.witnesses} of {step.of}"
    if step.approved_by:
        proof = f"**approved by {plain(step.approved_by)}, not reproduced**"
    return text, proof, ", ".join(f"[{n}]" for n in sorted(numbers[case] for case in step.cases if case in numbers))


def _witness(witness: Witness, evidence: Evidence) -> str:
    is_public = witness.case == witness.commit or witness.case in evidence.public_cases
    untitled = "A change whose title is not shown" if is_public else "An agent's session"
    label = _title(witness.task) if is_public and witness.task else untitled
    commit = f" ({link(code(witness.commit[:7]), _url(witness, evidence.site))})" if witness.commit else ""
    day = f", {witness.time:%Y-%m-%d}" if witness.time else ""
    return f"{label}{commit}{day}"


def _url(witness: Witness, site: str | None) -> str | None:
    """Built here, since a case's own address is whatever its sender wrote. Commits come first, because a link to
    a pull request leaves a note on it."""
    if site and witness.commit and witness.commit.isalnum():
        return f"{site}/commit/{witness.commit}"
    return f"{site}/pull/{witness.pull_request}" if site and witness.pull_request else None


def witness_links(evidence: Evidence, rows: int) -> str:
    urls = (_url(witness, evidence.site) for witness in _cited_witnesses(evidence.pattern)[:rows])
    return "\n".join(f"[{number}]: {url}" for number, url in enumerate(urls, 1) if url)


def _held(pattern: Pattern) -> Iterator[str]:
    kinds = Counter(HELD_BECAUSE.get(held.cause, "for another reason") for held in pattern.held)
    kinds += Counter({HELD_BECAUSE[Cause.TOO_FEW]: pattern.held_unlisted})
    others = counted(len(pattern.held) + pattern.held_unlisted, "other thing")
    yield (
        f"The entry has no step for {others} that some cases did. "
        f"Their text could be private or planted, so only `wellworn show {pattern.id}` prints it."
    )
    yield "\n".join(f"- {number:,} {words}" for words, number in kinds.most_common())


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    # A bar ends a cell even inside a code span.
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def folded(title: str, content: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{content}\n\n</details>"
