"""What `check` would have said of changes, had it known a pattern."""

from collections.abc import Iterable

from wellworn.mining.claims import file
from wellworn.mining.ledger import Changes, Ledger, rows
from wellworn.mining.obligation import is_titled_for, lacks
from wellworn.mining.thresholds import FEWEST_CHANGES
from wellworn.model.pattern import Pattern, Trial
from wellworn.model.shapes import unnamed

LATER_CHANGES = 300


def with_trial(pattern: Pattern, ledger: Ledger) -> Pattern:
    """On the newest changes, but only those after the first few that showed it."""
    if not (trigger := pattern.trigger if pattern.is_convention else pattern.checked):
        return pattern
    fired = sorted({row for when in trigger.whens for row in rows(ledger.causing(when))})
    later = min([LATER_CHANGES, len(ledger.cases), *fired[-FEWEST_CHANGES:][:1]])
    return pattern.but(trial=trial([pattern], ledger, (1 << later) - 1))


def trial(patterns: Iterable[Pattern], ledger: Ledger, later: Changes) -> Trial:
    applied = warned = noted = 0
    for pattern in patterns:
        needs = [step.need for step in file.KIND.of(pattern.steps)]
        needs = needs if pattern.is_convention else [need._replace(path=unnamed(need.path)) for need in needs]
        for when in (pattern.checked or pattern.trigger).whens:
            others = [need for need in needs if need.every or unnamed(need.path) != unnamed(when.path)]
            for row in rows(ledger.causing(when) & later):
                change = ledger.changes[row]
                found = lacks(when, others, change, ledger.before(row)) if is_titled_for(when, change) else []
                applied |= 1 << row
                noted |= bool(found) << row
                warned |= any(not lack.need.usually for lack in found) << row
    counts = {"later": later, "applied": applied, "warned": warned, "noted": noted & ~warned}
    return Trial(**{name: changes.bit_count() for name, changes in counts.items()})
