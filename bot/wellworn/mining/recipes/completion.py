"""Makes a recipe from history whole and plain, by the rules that hold for the file that it creates."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count
from posixpath import dirname

from wellworn.mining.claims import file, in_order, line
from wellworn.mining.conventions.proving import Court, claim_of, file_claim
from wellworn.mining.conventions.sense import Kind
from wellworn.mining.conventions.weighed import Weighed
from wellworn.mining.ledger import Ledger, newest
from wellworn.mining.path_shapes import siblings_of
from wellworn.mining.recipes.often import lately
from wellworn.mining.selection.main_file import in_the_names_of, main_of
from wellworn.mining.thresholds import MIN_SHARE, MIN_WITNESSES, MOST_REGISTERS, SET_FROM
from wellworn.model.claim import Cause, Held, Step, hold
from wellworn.model.duty import When
from wellworn.model.file_roles import FRAGMENT, MIGRATION, TEST
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import ANY_DEPTH, PLACEHOLDER, fixed_folder, is_open

NUMBERED = re.compile(r"<name\d+>")


def completed(recipe: Pattern, anchor: When | None, sensible: Sequence[Weighed], court: Court) -> Pattern:
    """`anchor` is the change that all its cases made, if they were gathered by one."""
    ledger, files = court.ledger, file.KIND.of(recipe.steps)
    rules = [one for one in sensible if one.trigger == anchor]
    latest = newest(ledger.changes_of(recipe.cases), MIN_WITNESSES)
    lapsed = (
        s.path for s in files if latest.bit_count() == MIN_WITNESSES and not latest & ledger.touched(s.path or "")
    )
    replaced = {*(one.rule.replaces for one in rules), *(lapsed if anchor else ())}
    moved = [hold(step, Cause.OUT_OF_DATE, "the newest cases do without it") for step in files if step.path in replaced]
    kept = [
        step
        for step in files
        if step.path not in replaced and not (anchor and _is_vague(step, files, anchor, rules, ledger))
    ]
    kept = _with_sets(kept, ledger)
    is_migration = anchor is not None and bool(MIGRATION.search(anchor.path))
    for one in (one for one in rules if not (is_migration and one.kind is Kind.ATTENDANT)):
        kept = _with_rule(kept, one, court)
    kept += lately(recipe.but(steps=tuple(kept)), court) if anchor and not is_migration else ()
    if sum(step.registers for step in kept) > MOST_REGISTERS:
        kept = [step.but(registers=False) for step in kept]
    paths = {step.path for step in kept if not step.generated}
    others = [s for s in recipe.steps if s.kind != file.KIND.name and (s.kind != line.KIND.name or s.path in paths)]
    kept.sort(key=lambda step: (not is_anchor(step, anchor, ledger), file.editing_order(step)))
    if (not anchor or anchor.adds) and (main := main_of(kept, anchor.path if anchor else None)):
        own = {step.path for step in files}
        kept = [main, *(step if step.path in own else _named_like(main, step) for step in kept if step != main)]
        kept.sort(key=lambda step: step != main and not _is_beside(main, step))
    steps = in_order([*kept, *others])
    return recipe.but(steps=_renumbered(steps), held=(*moved, *recipe.held))


def _is_beside(main: Step, step: Step) -> bool:
    """A reader fills the new thing's own folder before going on to the next."""
    folder, path = dirname(main.path or ""), step.path or ""
    return (
        is_open(folder)
        and dirname(path) == folder
        and step.action == "add"
        and not (step.generated or TEST.search(path))
    )


def _named_like(main: Step, step: Step) -> Step:
    """A rule has its own names for what varies. No key holds one."""
    path = step.path or ""
    return step if "*" in path else step.but(path=in_the_names_of(main.path or "", path))


def _renumbered(steps: list[Step]) -> tuple[Step, ...]:
    """The steps that were dropped leave gaps among `<name2>` and the like. No key holds a placeholder's name."""
    used = dict.fromkeys(name for step in steps for name in PLACEHOLDER.findall(step.path or ""))
    free = (
        name
        for name in chain(["<file>"], (f"<name{number}>" for number in count(2)))
        if name not in used or NUMBERED.fullmatch(name)
    )
    names = {name: next(free) for name in used if NUMBERED.fullmatch(name)}

    def renamed(text: str | None) -> str | None:
        return text and NUMBERED.sub(lambda name: names.get(name[0], name[0]), text)

    return tuple(step.but(path=renamed(step.path), text=renamed(step.text)) for step in steps)


def is_anchor(step: Step, anchor: When | None, ledger: Ledger) -> bool:
    if anchor is None or step.action != ("add" if anchor.adds else "modify") or TEST.search(step.path or ""):
        return False
    if not is_open(anchor.path):
        return step.path == anchor.path
    return not ledger.files_of(step.path or "").isdisjoint(ledger.files_of(anchor.path))


def _is_vague(step: Step, files: list[Step], anchor: When, rules: Sequence[Weighed], ledger: Ledger) -> bool:
    """Any large change edits some `src/<name>.py`. Such a step tells something only if a name ties it to the rest."""
    path = step.path or ""
    if MIGRATION.search(anchor.path) and not MIGRATION.search(path):
        # The rest of such a change is the feature that needed it.
        return not any(
            one.kind in (Kind.BOOKKEEPING, Kind.GENERATED) and _is_wanted(step, one, ledger) for one in rules
        )
    if step.generated:
        is_by_chance = step.share < 1 and not any(_is_wanted(step, one, ledger) for one in rules)
        return anchor.adds and is_by_chance
    if not is_open(path) or is_anchor(step, anchor, ledger):
        return False
    names = {
        name
        for one in files
        if is_anchor(one, anchor, ledger)
        for name in PLACEHOLDER.findall((one.path or "").lower())
    }
    own_names = set(PLACEHOLDER.findall(path.lower()))
    is_tied = own_names <= names or (bool(TEST.search(path)) and not names.isdisjoint(own_names))
    own, exact = ledger.files_of(path), (one for one in rules if one.kind is not Kind.TESTS)
    is_needed = any(2 * len(own & one.needed) > len(own) for one in exact)
    return not (is_tied or is_needed or (step.action == "add" and FRAGMENT.search(path)))


def _is_wanted(step: Step, rule: Weighed, ledger: Ledger) -> bool:
    return not ledger.files_of(step.path or "").isdisjoint(rule.needed)


def _with_sets(steps: list[Step], ledger: Ledger) -> list[Step]:
    """Most of a set stands for all of it, as it is today."""
    members: dict[str, list[Step]] = defaultdict(list)
    for step in steps:
        for shape in siblings_of(step.path or "") if step.action == "modify" and not is_open(step.path or "") else ():
            members[shape].append(step)
    for shape, own in sorted(members.items(), key=lambda item: (-len(item[1]), len(item[0]))):
        is_most = len(own) >= max(SET_FROM, MIN_SHARE * len(ledger.tree.matching(shape)))
        if is_most and all(step in steps and step.generated == own[0].generated for step in own):
            weakest = min(own, key=lambda step: step.witnesses)
            # People translate one catalogue at a time. When all change, a tool has merged them.
            generated = weakest.generated or shape.endswith(".po")
            whole = weakest.but(**vars(file_claim(shape, every=not generated)), generated=generated)
            steps = [whole, *(step for step in steps if step not in own)]
    return steps


def _with_rule(steps: list[Step], one: Weighed, court: Court) -> list[Step]:
    """A rule marks the step that it bears out, or is a step that the recipe's own cases did not show."""
    alike = list(_overlapping(steps, one, court.ledger))
    if one.registers:
        steps = [step.but(registers=True) if step in alike and step.action == "modify" else step for step in steps]
    path = one.rule.need.path
    is_vague = one.kind is not Kind.GENERATED and (ANY_DEPTH in path or (not fixed_folder(path) and is_open(path)))
    if alike or is_vague or (one.kind is Kind.TESTS and one.trigger.adds):
        return steps
    verdict = court.verdict(claim_of(one.rule, court.ledger), one.rule)
    flags = {"generated": one.kind is Kind.GENERATED, "registers": one.registers}
    return steps if isinstance(verdict, Held) else [*steps, verdict.but(**flags)]


def _overlapping(steps: list[Step], one: Weighed, ledger: Ledger) -> Iterator[Step]:
    """A file that lists the new ones may have their shape, and is still a step of its own."""
    is_list = one.kind is Kind.REGISTRATION
    near = (step for step in steps if not (is_list and step.action == "add"))
    return (step for step in near if _is_wanted(step, one, ledger))
