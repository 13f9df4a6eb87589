"""What wellworn has for a repository's agents."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from wellworn.stats.period import start_of
from wellworn.store import cases, deliveries, patterns
from wellworn.text.markdown import plain
from wellworn.usecases.agents.changes import Change, changes_since
from wellworn.usecases.rules import core_rules
from wellworn.usecases.workspace import Workspace

MOST_CHANGES_TOLD = 30


@dataclass(frozen=True)
class Overview:
    repository: str
    time: datetime
    """Give this as `since` next time."""
    patterns: dict[str, int]
    cases: int
    rules: int
    recalls: int
    answered: int
    outcomes: int
    successes: int
    changes: list[Change] | None


def status(workspace: Workspace, since: str = "") -> Overview:
    """`since` is a time, or a period such as `7d`."""
    time, store = workspace.clock(), workspace.store
    answered, recalls = deliveries.requests(store)
    outcomes = deliveries.load_outcomes(store)
    return Overview(
        repository=workspace.name,
        time=time,
        patterns=dict(Counter(str(pattern.status) for pattern in patterns.load(store)).most_common()),
        cases=sum(cases.count(store).values()),
        rules=len(core_rules(workspace)),
        recalls=recalls,
        answered=answered,
        outcomes=len(outcomes),
        successes=sum(outcome.success for outcome in outcomes),
        changes=changes_since(workspace, start_of(since, time)) if since else None,
    )


def describe_status(overview: Overview) -> str:
    counts = ", ".join(f"{count:,} {name}" for name, count in overview.patterns.items())
    lines = [
        f"{overview.repository} at {overview.time:%Y-%m-%dT%H:%M:%SZ}",
        f"Patterns: {counts or 'none yet'}",
        f"Cases: {overview.cases:,}",
        f"Core rules: {overview.rules:,}",
        f"Recall: {overview.answered:,} of {overview.recalls:,} answered",
        f"Feedback: {overview.successes:,} of {overview.outcomes:,} succeeded",
    ]
    if overview.changes is not None:
        lines.append(f"Changes: {len(overview.changes) or 'none'}")
        lines += [f"- {one.pattern} {one.what}: {plain(one.title)}" for one in overview.changes[:MOST_CHANGES_TOLD]]
        lines += [f"- and {left:,} older"] if (left := len(overview.changes) - MOST_CHANGES_TOLD) > 0 else []
    return "\n".join(lines)
