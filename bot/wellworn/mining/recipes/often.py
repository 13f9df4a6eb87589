"""Files that too few of a recipe's cases changed for a step: those of only the latest, and those of many."""

import re
from collections import Counter
from collections.abc import Iterator
from posixpath import basename, dirname, splitext

from wellworn.mining.claims import file, line
from wellworn.mining.conventions.proving import Court, file_claim
from wellworn.mining.conventions.rule import Rule
from wellworn.mining.ledger import Changes, Ledger, newest, rows
from wellworn.mining.selection.main_file import in_the_names_of
from wellworn.mining.thresholds import (
    CLEARLY_NEW,
    FEWEST_WEEKS,
    LATEST_CHANGES,
    MIN_WITNESSES,
    MOST_OFTEN,
    OFTEN_SHARE,
    RECENT,
    SET_FROM,
    TIMES_AS_OFTEN,
)
from wellworn.model.claim import Held, Step
from wellworn.model.duty import Need, When
from wellworn.model.file_roles import (
    CHANGELOG,
    DATA,
    DOCUMENT,
    FRAGMENT,
    INDEX,
    LOCK_FILE,
    MIGRATION,
    PROSE,
    SOURCE_LOCALE,
    TEST,
)
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import ANY_DEPTH, fixed_folder, is_open

WHOLE_SCHEMA = re.compile(r"(^|/)(schema|structure)\.(sql|rb|rs|prisma)$")


def lately(recipe: Pattern, court: Court) -> Iterator[Step]:
    """A list, page or test that is new to the practice is a step before it is in most of a dozen cases."""
    ledger, latest = court.ledger, newest(court.ledger.changes_of(recipe.cases), LATEST_CHANGES)
    named = {path for step in file.KIND.of(recipe.steps) for path in ledger.files_of(step.path or "")}
    for path in sorted({path for row in rows(latest) for path in ledger.changes[row].files} - named):
        kept = latest & ledger.touching.get(path, 0)
        is_a_list = any(role.search(path) for role in (TEST, PROSE, DATA))
        # A file that is younger than the recipe is tried only since it was there.
        is_young = kept == latest & ledger.since_birth(path) != latest and not ledger.causing(When(path, True)) & kept
        is_usual = is_young or (is_a_list and kept.bit_count() >= LATEST_CHANGES - 1)
        tried = kept if is_young else latest
        if is_usual and _is_telling(path, tried, ledger):
            verdict = court.verdict(file_claim(path), Rule(When(""), Need(path), tried, kept))
            yield from () if isinstance(verdict, Held) else [verdict]


def often_also(recipe: Pattern, court: Court) -> Iterator[Step]:
    """Commonest first. Each passes the proof at a lower share."""
    ledger = court.ledger
    main, changes = recipe.steps[0].path or "", newest(ledger.changes_of(recipe.cases), RECENT)
    named = {path for step in file.KIND.of(recipe.steps) for path in ledger.files_of(step.path or "")}
    counts = Counter(shape for row in rows(changes) for shape in ledger.shapes_in(row))
    found = 0
    for shape in sorted(counts, key=lambda shape: (-counts[shape], len(ledger.files[shape]), shape)):
        if found == MOST_OFTEN or counts[shape] < OFTEN_SHARE * changes.bit_count():
            return
        if _goes_with(main, shape) and named.isdisjoint(ledger.files[shape]) and _is_telling(shape, changes, ledger):
            rule = Rule(When(""), Need(shape), changes, changes & ledger.touching[shape])
            verdict = court.verdict(file_claim(in_the_names_of(main, shape)), rule, OFTEN_SHARE)
            if not isinstance(verdict, Held) and not _is_by_chance(shape, rule.kept, ledger):
                named |= ledger.files[shape]
                found += 1
                yield verdict


def _goes_with(main: str, shape: str) -> bool:
    if not is_open(main):
        return bool(TEST.search(shape)) and not is_open(shape)  # The rest is the feature that needed the option.
    """What goes with a large feature far from the thing itself goes with the feature."""
    if MIGRATION.search(main):
        # Such as the whole schema, for new installations.
        is_beside = MIGRATION.search(shape) or WHOLE_SCHEMA.search(shape)
        return bool(is_beside) and not is_open(shape) and not TEST.search(shape)
    folder = dirname(main)
    is_near = not is_open(shape) and shape.startswith(
        f"{fixed_folder(folder) if is_open(folder) else dirname(folder)}/"
    )
    return is_near or any(role.search(shape) for role in (TEST, DOCUMENT, CHANGELOG))


def _is_by_chance(shape: str, kept: Changes, ledger: Ledger) -> bool:
    """Pages that one run of work kept coming back to, a name that fixtures happen to share, or the tests' index."""
    name = basename(shape)
    if TEST.search(shape) and not is_open(name) and (INDEX.match(name) or (is_open(shape) and DATA.search(name))):
        return True
    is_one_of_many = len(ledger.tree.matching(f"{dirname(shape)}/*{splitext(name)[1]}")) >= SET_FROM
    return bool(PROSE.search(shape)) and is_one_of_many and not ledger.spans_weeks(kept, FEWEST_WEEKS)


def bare_edits(recipe: Pattern) -> list[Step]:
    """Steps that say no more than "Edit this module"."""
    written_in = {step.path for step in line.KIND.of(recipe.steps)}
    return [
        step
        for step in file.KIND.of(recipe.steps)
        if step.action == "modify" and step.path not in written_in
        if not (step.within or step.registers or step.generated or step.every)
        if not any(role.search(step.path or "") for role in (TEST, DOCUMENT, CHANGELOG, SOURCE_LOCALE))
    ]


def without_vague_steps(recipe: Pattern) -> Pattern:
    """A bare edit that only most cases made says neither when nor what, so it is only worth a mention."""
    vague = [step for step in bare_edits(recipe) if step.usually and step.share < CLEARLY_NEW]
    steps = tuple(step for step in recipe.steps if step not in vague)
    if len(steps) < MIN_WITNESSES or len(vague) > MOST_OFTEN:
        return recipe
    return recipe.but(steps=steps, often=(*vague, *recipe.often)[:MOST_OFTEN])


def _is_telling(shape: str, changes: Changes, ledger: Ledger) -> bool:
    """It must be far commoner here than in other changes."""
    if ANY_DEPTH in shape or not ledger.exists(shape) or LOCK_FILE.search(shape) or FRAGMENT.search(shape):
        return False
    touching, others = ledger.touching[shape], ledger.span_of(changes) & ~changes
    here, elsewhere = ((touching & own).bit_count() / (own.bit_count() or 1) for own in (changes, others))
    return bool(CHANGELOG.search(shape)) or here >= TIMES_AS_OFTEN * elsewhere
