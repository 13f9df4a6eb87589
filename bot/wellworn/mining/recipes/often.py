"""Files that too few of a recipe's cases changed for a step: those of only the latest, and those of many."""

from collections import Counter
from collections.abc import Iterator
from posixpath import dirname

from wellworn.mining.claims import file
from wellworn.mining.conventions.proving import Court, file_claim
from wellworn.mining.conventions.rule import Rule
from wellworn.mining.ledger import Changes, Ledger, newest, rows
from wellworn.mining.thresholds import LATEST_CHANGES, MOST_OFTEN, OFTEN_SHARE, RECENT, TIMES_AS_OFTEN
from wellworn.model.claim import Held, Step
from wellworn.model.duty import Need, When
from wellworn.model.file_roles import CHANGELOG, DATA, DOCUMENT, FRAGMENT, LOCK_FILE, MIGRATION, PROSE, TEST
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import ANY_DEPTH, fixed_folder, is_open


def lately(recipe: Pattern, court: Court) -> Iterator[Step]:
    """A list, page or test that is new to the practice is a step before it is in most of a dozen cases."""
    ledger, latest = court.ledger, newest(court.ledger.changes_of(recipe.cases), LATEST_CHANGES)
    named = {path for step in file.KIND.of(recipe.steps) for path in ledger.files_of(step.path or "")}
    for path in sorted({path for row in rows(latest) for path in ledger.changes[row].files} - named):
        kept = latest & ledger.touching.get(path, 0)
        is_a_list = any(role.search(path) for role in (TEST, PROSE, DATA))
        if is_a_list and kept.bit_count() >= LATEST_CHANGES - 1 and _is_telling(path, latest, ledger):
            verdict = court.verdict(file_claim(path), Rule(When(""), Need(path), latest, kept))
            yield from () if isinstance(verdict, Held) else [verdict]


def often_also(recipe: Pattern, court: Court) -> Iterator[Step]:
    """Commonest first. Each passes the proof at a lower share."""
    ledger = court.ledger
    if MIGRATION.search(recipe.steps[0].path or ""):
        return
    changes = newest(ledger.changes_of(recipe.cases), RECENT)
    named = {path for step in file.KIND.of(recipe.steps) for path in ledger.files_of(step.path or "")}
    counts = Counter(shape for row in rows(changes) for shape in ledger.shapes_in(row))
    # What goes with a large feature far from the thing itself goes with the feature.
    folder = dirname(recipe.steps[0].path or "")
    home, found = f"{fixed_folder(folder) if is_open(folder) else dirname(folder)}/", 0
    for shape in sorted(counts, key=lambda shape: (-counts[shape], len(ledger.files[shape]), shape)):
        if found == MOST_OFTEN or counts[shape] < OFTEN_SHARE * changes.bit_count():
            return
        is_near = not is_open(shape) and shape.startswith(home)
        has_a_place = is_near or any(role.search(shape) for role in (TEST, DOCUMENT, CHANGELOG))
        if has_a_place and named.isdisjoint(ledger.files[shape]) and _is_telling(shape, changes, ledger):
            rule = Rule(When(""), Need(shape), changes, changes & ledger.touching[shape])
            if not isinstance(verdict := court.verdict(file_claim(shape), rule, OFTEN_SHARE), Held):
                named |= ledger.files[shape]
                found += 1
                yield verdict


def _is_telling(shape: str, changes: Changes, ledger: Ledger) -> bool:
    """It must be far commoner here than in other changes."""
    if ANY_DEPTH in shape or not ledger.exists(shape) or LOCK_FILE.search(shape) or FRAGMENT.search(shape):
        return False
    touching, others = ledger.touching[shape], ledger.span_of(changes) & ~changes
    here, elsewhere = ((touching & own).bit_count() / (own.bit_count() or 1) for own in (changes, others))
    return bool(CHANGELOG.search(shape)) or here >= TIMES_AS_OFTEN * elsewhere
