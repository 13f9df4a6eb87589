"""What to run next, and what would bring more patterns."""

from typing import NamedTuple

from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.report.findings import Findings, Outlook, Standing


class Advice(NamedTuple):
    why: str
    command: str = ""
    url: str | None = None


UNSHALLOW = Advice("Fetch the rest of the history, and look again.", "git fetch --unshallow && wellworn report")
INGEST = Advice(
    "If you use coding agents here, read their sessions on this machine. They show errors and fixes that no commit "
    "does. Nothing is uploaded.",
    "wellworn ingest && wellworn report",
)
LATER = Advice("Look again after more work has been committed.", "wellworn report")
DEMO = Advice("See what wellworn does, on a small example repository.", "wellworn demo")
SYNC = Advice("Once you have merged or closed it, tell wellworn.", "wellworn sync")
CHECK = Advice("See whether your own change forgets a step of a merged pattern.", "wellworn check")
BACKTEST = Advice("See how well patterns from your older changes predict the newer ones.", "wellworn backtest")
GRAPH = Advice("Draw which files change together, and what fixes which error, as a Mermaid diagram.", "wellworn graph")
IN_A_CLONE = "To read each pattern's text and commits, run `wellworn report` in a clone of this repository."
LOOK_CLOSER = "`wellworn show ID` prints a pattern's text and commits. `wellworn report` puts them all on one page."


def next_steps(findings: Findings) -> list[Advice]:
    """Never none. To be run in this order."""
    if waiting := findings.of(Standing.OPEN, Standing.READY):
        first, *rest = (one.pattern for one in waiting if one.standing is waiting[0].standing)
        alike = sum(one.trigger.family == first.trigger.family and not one.is_recipe for one in rest)
        return steps_for(waiting[0], f"“{first.title}”", has_company=bool(alike))
    if findings.of(Standing.MERGED):
        return [CHECK]
    return ways_to_more(findings)[:1]


def steps_for(outlook: Outlook, name: str = "this pattern", *, has_company: bool = False) -> list[Advice]:
    pattern, propose = outlook.pattern, f"wellworn propose {outlook.pattern.id}"
    if outlook.standing is Standing.OPEN:
        review = f"Review the pull request for {name}. Merge it to accept, or close it to reject for good."
        return [Advice(review, url=outlook.proposal.url if outlook.proposal else None), SYNC]
    if outlook.standing in (Standing.READY, Standing.ASKED):
        others = f" Other {pattern.trigger.family}s that are ready come with it." * has_company
        return [
            Advice(f"Preview the pull request for {name}. This changes nothing.", f"{propose} --dry-run"),
            Advice(f"Open it as a draft on GitHub, for you to merge or close.{others}", propose),
        ]
    if outlook.standing is Standing.MERGED and (pattern.is_convention or pattern.checked):
        return [CHECK]
    return []


def ways_to_more(findings: Findings) -> list[Advice]:
    """The likeliest first."""
    reading = findings.reading
    if not reading.commit:
        return [DEMO, LATER._replace(why="Look again after work has been committed here.")]
    ways = [UNSHALLOW] * reading.is_shallow + [INGEST] * (not reading.tasks)
    if reading.cut_at:
        ways.append(Advice("Read further back.", f"wellworn detect --max-changes {2 * reading.cut_at}"))
    if findings.smallest_cluster > MIN_WITNESSES:
        fewer = f"Look at work that was done only {MIN_WITNESSES} times. Expect weaker patterns."
        ways.append(Advice(fewer, f"wellworn detect --min-cluster {MIN_WITNESSES}"))
    return [*ways, LATER]
