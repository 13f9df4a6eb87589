"""What many of a recipe's cases changed too, though too few for a step."""

from collections import Counter
from collections.abc import Iterator

from wellworn.mining.claims import file
from wellworn.mining.conventions.proving import Court, file_claim
from wellworn.mining.conventions.rule import Rule
from wellworn.mining.conventions.sense import may_be_a_cause
from wellworn.mining.ledger import Changes, Ledger, newest, rows
from wellworn.mining.thresholds import MOST_OFTEN, OFTEN_SHARE, RECENT, TIMES_AS_OFTEN
from wellworn.model.claim import Held, Step
from wellworn.model.duty import Need, When
from wellworn.model.file_roles import CHANGELOG, PROSE, TEST
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import ANY_DEPTH, is_open


def often_also(recipe: Pattern, court: Court) -> Iterator[Step]:
    """Commonest first. Each passes the proof at a lower share."""
    ledger, own = court.ledger, set(recipe.cases)
    changes = newest(sum(1 << row for row, case in enumerate(ledger.cases) if case.id in own), RECENT)
    named = {path for step in file.KIND.of(recipe.steps) for path in ledger.files_of(step.path or "")}
    counts = Counter(shape for row in rows(changes) for shape in ledger.shapes_in(row))
    found = 0
    for shape in sorted(counts, key=lambda shape: (-counts[shape], len(ledger.files[shape]), shape)):
        if found == MOST_OFTEN or counts[shape] < OFTEN_SHARE * changes.bit_count():
            return
        if named.isdisjoint(ledger.files[shape]) and _is_telling(shape, changes, ledger):
            rule = Rule(When(""), Need(shape), changes, changes & ledger.touching[shape])
            if not isinstance(verdict := court.verdict(file_claim(shape), rule, OFTEN_SHARE), Held):
                named |= ledger.files[shape]
                found += 1
                yield verdict


def _is_telling(shape: str, changes: Changes, ledger: Ledger) -> bool:
    """Tests and pages have a place. Any other file must be far commoner here than in other changes."""
    if ANY_DEPTH in shape or not ledger.exists(shape) or not (may_be_a_cause(shape) or CHANGELOG.search(shape)):
        return False
    if is_open(shape):
        return bool(TEST.search(shape) or PROSE.search(shape))
    touching, others = ledger.touching[shape], ledger.span_of(changes) & ~changes
    here, elsewhere = ((touching & own).bit_count() / (own.bit_count() or 1) for own in (changes, others))
    return here >= TIMES_AS_OFTEN * elsewhere or bool(CHANGELOG.search(shape))
