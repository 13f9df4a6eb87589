"""What a pattern must pass before it is proposed. Each gate carries its figure."""

from collections.abc import Sequence

from wellworn.entries.chances import Chance
from wellworn.gates.conflicts import Conflict
from wellworn.gates.duplicates import Repeat
from wellworn.gates.passages import Passage
from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.model.pattern import Gate, Pattern
from wellworn.model.rates import difference, rate
from wellworn.wording import counted

NOVELTY = "not a duplicate"


def witnesses_gate(pattern: Pattern) -> Gate:
    """Counts those of the step with the fewest."""
    if approved := _only_approved(pattern, "witnesses"):
        return approved
    fewest = min((step.witnesses for step in pattern.steps if not step.approved_by and not step.optional), default=0)
    return Gate(name="witnesses", passed=fewest >= MIN_WITNESSES, figure=f"{fewest} (needs {MIN_WITNESSES})")


def confidence_gate(pattern: Pattern, least: float) -> Gate:
    if approved := _only_approved(pattern, "confidence"):
        return approved
    confidence = round(pattern.confidence, 2)
    return Gate(name="confidence", passed=confidence >= least, figure=f"{confidence:.2f} (needs {least:.2f})")


def _only_approved(pattern: Pattern, gate: str) -> Gate | None:
    """A person may vouch for every step. There is then nothing to measure."""
    people = {step.approved_by or "" for step in pattern.steps}
    if not people or "" in people:
        return None
    return Gate(name=gate, passed=None, figure=f"approved by {', '.join(sorted(people))}, not reproduced")


def lift_gate(known: Sequence[Chance], least: float) -> Gate:
    """History is no baseline, since it holds what was merged. Nor are cases of which none failed."""
    sessions = [chance for chance in known if not chance.from_history and chance.match.followed is not None]
    followed, others = (rate(c.success for c in sessions if c.match.followed is side) for side in (True, False))
    gain = difference(followed, others)
    if not gain or all(chance.success for chance in sessions):
        return Gate(name="lift", passed=None, figure="not measured")
    source = f"{followed.count} of {followed.of} succeeded with its steps, {others.count} of {others.of} without"
    figure = f"{gain.value:+.2f} (needs {least:.2f}): {source}"
    return Gate(name="lift", passed=round(gain.value, 2) >= least, figure=figure)


def conflict_gate(conflict: Conflict | None, rules: int, merged: int) -> Gate:
    clear = f"none with {counted(rules, 'rule file')} and {counted(merged, 'merged pattern')}"
    return Gate(name="no conflict", passed=conflict is None, figure=str(conflict) if conflict else clear)


def novelty_gate(repeat: Repeat | None, files: int, stated: Passage | None = None) -> Gate:
    """A lesson that a guide has `stated` may still be asked for, since agents can overlook a guide."""
    if stated:
        return Gate(name=NOVELTY, passed=None, figure=f"already said in {stated.place}")
    figure = f"not found in {counted(files, 'skill or guide', 'skills and guides')}"
    if repeat:
        figure = f"already said in {repeat.passage.place} ({repeat.figure})"
        figure += f". `wellworn revise {repeat.passage.entry}` updates that entry" if repeat.passage.entry else ""
    return Gate(name=NOVELTY, passed=repeat is None, figure=figure)


def unchecked_gate(entry: Passage | None, merged: int) -> Gate:
    """For a convention. Prose is no duplicate of it, since `check` reads only entries."""
    figure = f"already checked by {entry.place}" if entry else f"not checked by {counted(merged, 'merged pattern')}"
    figure = figure if merged else "no skill has an entry for it"
    return Gate(name=NOVELTY, passed=entry is None, figure=figure)
