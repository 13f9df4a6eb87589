"""A recipe checks too, once a change to one of its files implies the rest. No convention then says it again."""

from collections.abc import Iterator

from wellworn.mining.claims import file
from wellworn.mining.conventions.joining import Convention
from wellworn.mining.conventions.ledger import Ledger
from wellworn.mining.conventions.rule import Rule, tried_out
from wellworn.mining.conventions.sense import is_a_release, may_be_a_cause
from wellworn.mining.thresholds import EXPLAINED, FEWEST_CHANGES
from wellworn.model.claim import Step
from wellworn.model.duty import Need, When
from wellworn.model.file_roles import PROSE, TEST
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import is_open, unnamed
from wellworn.model.trigger import Trigger


def with_check(recipe: Pattern, ledger: Ledger) -> Pattern:
    files = file.KIND.of(recipe.steps)
    for when in _causes(files):
        others = [step for step in files if unnamed(step.path or "") != unnamed(when.path)]
        rules = {step: tried_out(when, Need(unnamed(step.path or "")), ledger) for step in others}
        if rules and all(_is_implied(rule, ledger) for rule in rules.values()):
            steps = (step.but(usually=not rules[step].always_holds) if step in rules else step for step in recipe.steps)
            return recipe.but(checked=Trigger.of(when), steps=tuple(steps))
    return recipe


def only_repeats(convention: Convention, recipe: Pattern, ledger: Ledger) -> bool:
    if not recipe.checked:
        return False
    named = {path for step in file.KIND.of(recipe.steps) for path in ledger.files_of(step.path or "")}
    fired = ledger.causing(recipe.checked.when)
    return all(
        not named.isdisjoint(one.needed)
        and (fired & one.rule.kept).bit_count() >= EXPLAINED * one.rule.kept.bit_count()
        for one in convention.rules
    )


def _causes(files: list[Step]) -> Iterator[When]:
    """In the recipe's order, which starts with what it creates."""
    for step in files:
        path, is_new = step.path or "", step.action == "add"
        is_telling = is_open(path) if is_new else step.action == "modify" and not (is_open(path) or PROSE.search(path))
        if is_telling and may_be_a_cause(path) and not step.generated and not TEST.search(path):
            yield When(path, adds=is_new)


def _is_implied(rule: Rule, ledger: Ledger) -> bool:
    return rule.holds and rule.kept.bit_count() >= FEWEST_CHANGES and not is_a_release(rule, ledger)
