"""The sentences that the report, `detect`, `show` and the App's check run share. Backticks mark code."""

from datetime import datetime

from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.model.claim import Step
from wellworn.model.pattern import Gate, Pattern
from wellworn.model.status import Status
from wellworn.report.findings import Findings, Outlook, Reading, Standing
from wellworn.stats.scoring import Score
from wellworn.wording import counted, listed

YOUNG = 100
"""With fewer changes, their number is the likeliest reason for finding nothing."""

PURPOSE = (
    "A pattern is work that keeps being done the same way, written down as steps. wellworn proposes it in a draft "
    "pull request that adds it to a skill: a file that coding agents read, so that they take the same steps."
)
CASES = "A case is a commit or a task in an agent's session, and those of one pull request or session count once."
NO_PROMISE = "That a step recurs does not show that it helps, so read the text before you merge it."
SHALLOW = "This clone is shallow, so wellworn saw only its newest commits. `git fetch --unshallow` brings the rest."
FAMILIES = {
    "recipe": "the steps of a task that comes up often",
    "convention": "what else a change to certain files needs",
    "lesson": "what coding agents keep running into",
}
HEADINGS = {
    Standing.OPEN: "Waiting for your review",
    Standing.READY: "Ready to propose",
    Standing.ASKED: "Not recommended",
    Standing.MERGED: "Merged",
    Standing.WRITTEN: "Already written down",
    Standing.BARRED: "Not proposed",
    Standing.SHORT: "Came close",
}
MEANINGS = {
    Standing.OPEN: "Merge the pull request to accept a pattern, or close it to reject it for good.",
    Standing.READY: "wellworn recommends these. Its GitHub App or Action would open their pull requests for you.",
    Standing.ASKED: "These recur, but you would probably edit or close them. You can still propose one yourself.",
    Standing.MERGED: "Coding agents can read these now.",
    Standing.WRITTEN: "Your own guides or skills cover these, so wellworn will not propose them.",
    Standing.BARRED: "wellworn will not propose these as things stand, even if you ask.",
    Standing.SHORT: "This work repeats too, but did not make a pattern.",
}


def day(time: datetime) -> str:
    return f"{time.day} {time:%b %Y}"


def sentence(clause: str) -> str:
    first = clause[:1] if clause.startswith("wellworn") else clause[:1].upper()
    return f"{first}{clause[1:].rstrip('.')}." if clause else ""


def headline(findings: Findings) -> str:
    if not (total := len(findings.patterns)):
        return "No patterns found yet."
    found = f"Found {counted(total, 'pattern')}"
    states = {Standing.OPEN: "waiting for your review", Standing.READY: "ready to propose", Standing.MERGED: "merged"}
    if len(findings.of(Standing.WRITTEN)) == total:
        states = {Standing.WRITTEN: "already written down"}
    counts = {words: count for standing, words in states.items() if (count := len(findings.of(standing)))}
    if not counts:
        return f"{found}, but {'it is not' if total == 1 else 'none is'} recommended."
    if total == 1:
        return f"{found}. It is {next(iter(counts))}."
    return f"{found}. {listed([f'{n} ' + ('is' if n == 1 else 'are') + f' {words}' for words, n in counts.items()])}."


def what_was_read(reading: Reading) -> str:
    if not reading.commit:
        return "This repository has no commits yet."
    when = f" of {day(reading.time)}" if reading.time else ""
    tasks = f", and {counted(reading.tasks, 'task')} from agents' sessions" if reading.tasks else ""
    older = f" History before the last {reading.cut_at:,} changes was not read." if reading.cut_at else ""
    changes = counted(reading.changes, "change") + " in a shallow clone," * reading.is_shallow
    return f"Learned from {changes} up to commit `{reading.commit[:7]}`{when}{tasks}.{older}"


def why_few(findings: Findings) -> str:
    reading = findings.reading
    needs = (
        f"A pattern needs {counted(findings.smallest_cluster, 'change')} or sessions that did the same kind of work, "
        f"and at least {MIN_WITNESSES} of them must have taken the same steps independently."
    )
    if not reading.commit:
        return f"wellworn learns from history, and there is none to read. {needs}"
    if reading.is_shallow:
        return f"Most of what repeats may be in the history that this clone lacks. {needs}"
    if findings.of(Standing.WRITTEN):
        return f"Some of the work that repeats here is in your guides already, and needs no second copy. {needs}"
    if findings.of(Standing.ASKED, Standing.BARRED):
        return "Some work repeats here, but none that is worth a review. Each pattern says why. That is common."
    if reading.changes + reading.tasks < YOUNG:
        return f"In a history this short, little has had time to repeat. {needs}"
    return (
        "Little of the work here repeats the same steps, apart from steps that are too obvious to write down. "
        f"That is common, and nothing is wrong. {needs}"
    )


def named(pattern: Pattern) -> str:
    return f"{pattern.trigger.family.capitalize()}: {pattern.title}"


def reproduced(pattern: Pattern) -> str:
    """From its steps' own counts, so that it cannot disagree with them."""
    counts = sorted(step.witnesses for step in pattern.steps if step.witnesses and not step.approved_by)
    if not counts:
        return "A person approved its steps." if any(step.approved_by for step in pattern.steps) else ""
    cases = counted(counts[-1], "independent case")
    if len(counts) < len(pattern.steps):
        spread = f"{counts[0]} to " * (counts[0] < counts[-1])
        return f"{len(counts)} of its {len(pattern.steps)} steps reproduced in {spread}{cases}."
    return f"Reproduced in {cases}." if counts[0] == counts[-1] else f"Each step reproduced in {counts[0]} to {cases}."


def how_counted(pattern: Pattern) -> str:
    """How to read a step's figure."""
    has_older = len(pattern.cases) > max((step.of for step in pattern.steps), default=0)
    differ = len({step.of for step in pattern.steps if step.of}) > 1
    notes = ["Only the newest are counted."] * has_older
    notes += ["Totals differ, since a case that could not show a step, or may have copied it, is skipped."] * differ
    return " ".join([CASES, *notes])


def support(step: Step) -> str:
    if step.approved_by:
        return f"approved by {step.approved_by}, not reproduced"
    return f"{step.witnesses} of {counted(step.of, 'case')}" if step.of else "not reproduced here"


def remarks(step: Step) -> list[str]:
    # Older changes, too, decide that a step is only usual, so the word could belie the count beside it.
    usually = ["usually"] * (step.usually and step.witnesses < step.of)
    return usually + ["if needed"] * step.optional + [f"high risk: {step.risk}"] * bool(step.risk)


def citations(step: Step) -> list[str]:
    gives = [f"`{cited}` gives the command `{step.made_with}`." for cited in step.cited[: bool(step.made_with)]]
    return gives + [f"`{cited}` says that `{step.path}` is generated." for cited in step.cited[len(gives) :]]


def destination(outlook: Outlook) -> str:
    """What stands above a pattern's text."""
    if outlook.standing is Standing.MERGED or outlook.pattern.path:
        return f"This text is in `{outlook.path}`{', as people edited it' * outlook.pattern.edited}"
    if not outlook.path:
        return "The text that it would have"
    return f"This text would be added to {'a new skill, ' * outlook.is_new_file}`{outlook.path}`"


def verdict(outlook: Outlook) -> str:
    """Whether it would be proposed, and why not."""
    if outlook.standing is Standing.READY:
        return "wellworn recommends this one."
    if outlook.standing is Standing.MERGED:
        return "It is merged, so coding agents can read it now."
    if outlook.standing is Standing.OPEN:
        number = outlook.proposal and outlook.proposal.number
        return f"It is waiting for your review{f' in pull request #{number}' if number else ''}."
    lead = {Standing.ASKED: "Not recommended", Standing.SHORT: "Not a pattern yet"}
    return f"{lead.get(outlook.standing, 'Not proposed')}: {outlook.why.rstrip('.')}."


def why_failed(gate: Gate) -> str:
    leads = {
        "witnesses": "one of its steps has too few independent cases:",
        "confidence": "too small a share of its cases took its steps:",
        "lift": "sessions that took its steps did not succeed enough more often than others:",
        "no conflict": "it conflicts with what is written already:",
    }
    return f"{leads.get(gate.name, 'it is')} {gate.figure}"


def backtested(later: int, score: Score) -> str:
    tried = f"`wellworn backtest` learned from older changes, and was given the titles of the last {later:,}."
    if not score.answered:
        return f"{tried} No recipe applied to any of them."
    return (
        f"{tried} A recipe applied to {score.answered:,}. Those changes touched {score.precision or 0:.0%} of the "
        f"files that it named, and it named {score.coverage or 0:.0%} of the files that they touched."
    )


def why_withdrawn(pattern: Pattern) -> str:
    return {
        Status.IGNORED: f"it was rejected. `wellworn restore {pattern.id}` undoes that",
        Status.PAUSED: f"it is paused. `wellworn resume {pattern.id}` undoes that",
        Status.RETIRED: "it was retired",
    }.get(pattern.status, f"it is quarantined: {pattern.lacks}")
