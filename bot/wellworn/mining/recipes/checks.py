"""A recipe checks too, once a change to one of its files implies the rest. No convention then says it again."""

from collections.abc import Iterator, Sequence
from posixpath import basename
from statistics import fmean

from wellworn.mining.claims import file, written_step
from wellworn.mining.conventions.joining import Convention
from wellworn.mining.conventions.rule import Rule, tried_out
from wellworn.mining.conventions.sense import is_a_release, may_be_a_cause
from wellworn.mining.ledger import Ledger
from wellworn.mining.thresholds import CLEARLY_NEW, EXPLAINED, FEWEST_CHANGES, USUALLY
from wellworn.model.claim import Held, Step
from wellworn.model.duty import Need, When
from wellworn.model.file_roles import MIGRATION, PROSE, TEST
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import WILDCARD, is_open, unnamed
from wellworn.model.trigger import Trigger


def with_check(recipe: Pattern, ledger: Ledger) -> Pattern:
    files = file.KIND.of(recipe.steps)
    for when in _causes(files):
        others = [step for step in files if unnamed(step.path or "") != unnamed(when.path)]
        rules = {step: _rule_of(step, when, ledger) for step in others}
        # A step in a young file has too few changes to be a rule, and takes nothing from the others.
        young = [step for step in others if step.witnesses == step.of < min(FEWEST_CHANGES, files[0].of)]
        if _are_implied([rule for step, rule in rules.items() if step not in young], ledger):
            steps = (
                step.but(usually=step in young or _is_hedged(step, rules[step])) if step in rules else step
                for step in recipe.steps
            )
            return recipe.but(checked=Trigger.of(when, *_twins_of(when, files)), steps=tuple(steps))
    return recipe


def _twins_of(when: When, files: list[Step]) -> list[When]:
    """One migration for each database has no first. Whichever is added calls for the others."""
    is_twin = (other for other in _causes(files) if other.adds and other != when and MIGRATION.search(other.path))
    return [other for other in is_twin if MIGRATION.search(when.path) and basename(other.path) == basename(when.path)]


def _is_hedged(step: Step, rule: Rule) -> bool:
    """A recipe is read as well as checked, so a step that its own cases nearly all took is stated plainly."""
    return not step.registers and (step.share < CLEARLY_NEW or rule.share < USUALLY.share)


def _rule_of(step: Step, when: When, ledger: Ledger) -> Rule:
    """A step that is new to the recipe is tried only since its first witness."""
    need = Need(unnamed(step.path or ""), every=step.every)
    if (rule := tried_out(when, need, ledger)).holds:
        return rule
    since = ledger.span_of(ledger.changes_of(step.cases))
    return tried_out(when, need, ledger, ledger.to_try(ledger.causing(when) & since))


def only_repeats(convention: Convention, held: Sequence[Held], recipe: Pattern, ledger: Ledger) -> bool:
    if not recipe.checked:
        return False
    named = {path for step in file.KIND.of(recipe.steps) for path in ledger.files_of(step.path or "")}
    fired = ledger.causing(recipe.checked.when)
    return all(
        not named.isdisjoint(one.needed)
        and (fired & one.rule.kept).bit_count() >= EXPLAINED * one.rule.kept.bit_count()
        for one in convention.rules
        if all(claim.path != one.rule.need.path for claim in held)
    )


def repeats_a_rejection(convention: Pattern, rejected: Pattern) -> bool:
    """By hashes, since a closed pull request may be all that is left of the recipe."""
    if not convention.is_convention or rejected.is_convention:
        return False

    def digests(path: str) -> set[str]:
        slotted = WILDCARD.sub("<name>", path)
        return {written_step(kind=file.KIND.name, action=action, path=slotted).digest for action in ("add", "modify")}

    claims = {claim for own in rejected.selves for claim in own.claims}
    known = sum(not claims.isdisjoint(digests(step.path or "")) for step in convention.steps)
    causes = (when.path for when in convention.trigger.whens if when.adds or not is_open(when.path))
    return any(not claims.isdisjoint(digests(path)) for path in causes) and 2 * known >= len(convention.steps)


def checks_a_rejection(recipe: Pattern, rejected: Pattern) -> bool:
    """The recipe may be new, but its "Checked when" line would be the convention that a person turned down."""
    claims = set(recipe.fingerprint.claims)
    return recipe.checked is not None and any(
        own.trigger.is_kin_of(recipe.checked) and not claims.isdisjoint(own.claims) for own in rejected.selves
    )


def _causes(files: list[Step]) -> Iterator[When]:
    """In the recipe's order, which starts with what it creates."""
    for step in files:
        path, is_new = step.path or "", step.action == "add"
        is_telling = is_open(path) if is_new else step.action == "modify" and not (is_open(path) or PROSE.search(path))
        if is_telling and may_be_a_cause(path) and not step.generated and not TEST.search(path):
            yield When(path, adds=is_new)


def _are_implied(rules: list[Rule], ledger: Ledger) -> bool:
    """A file is also new when code only moves, so a step may be missed more often here than in the recipe's cases."""
    if not rules or any(2 * rule.share < 1 or rule.kept.bit_count() < FEWEST_CHANGES for rule in rules):
        return False
    return fmean(rule.share for rule in rules) >= USUALLY.share and not is_a_release(rules[0], ledger)
