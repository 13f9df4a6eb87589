"""Many triggers and needs fit the same changes. This drops those that are drawn too wide or too narrow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from posixpath import basename

from wellworn.mining.conventions.rule import Rule
from wellworn.mining.conventions.sense import Facts, Kind, kind_of
from wellworn.mining.conventions.weighed import Weighed
from wellworn.mining.ledger import Ledger, newest
from wellworn.mining.thresholds import (
    EXPLAINED,
    MIN_WITNESSES,
    REST_SHARE,
    TRIED_CHANGES,
)
from wellworn.model.duty import When
from wellworn.model.shapes import fixed_folder, unnamed


def weigh(rules: Sequence[Rule], ledger: Ledger, facts: Facts) -> list[Weighed]:
    """Those that make sense and are as exact as they can be, best first."""
    kinds = ((rule, kind_of(rule, ledger, facts)) for rule in rules)
    weighed = [
        Weighed(rule, kind, ledger, unnamed(rule.when.path) in facts.mostly_outputs) for rule, kind in kinds if kind
    ]
    sensible = list(_with_titles(weighed))
    like_need: dict[tuple[str, bool], list[Weighed]] = defaultdict(list)
    outputs: dict[When, list[Weighed]] = defaultdict(list)
    for one in sensible:
        like_need[unnamed(basename(one.rule.need.path)), one.rule.need.every].append(one)
        outputs[one.trigger] += [one] * (one.kind is Kind.GENERATED)
    replaced = [one for one in sensible if one.rule.replaces]
    exact = (
        one
        for others in like_need.values()
        for one in others
        if not _is_too_wide(one, others) and not _has_moved(one, replaced)
        if one.kind is not Kind.GENERATED or not _is_a_small_part(one, outputs[one.trigger])
    )
    return sorted(exact, key=lambda one: one.order)


def _with_titles(rules: list[Weighed]) -> Iterator[Weighed]:
    """A rule is narrowed by title only if it does not hold without. If it does, titles may make it a warning.

    A refactoring needs no changelog entry, however rare refactorings have been.
    """
    titled = {(one.rule.when._replace(titled=()), one.rule.need): one for one in rules if one.rule.when.titled}
    for one in rules:
        if not one.rule.when.titled:
            narrow = titled.pop((one.rule.when, one.rule.need), None)
            is_surer = narrow and narrow.always_holds and (one.kind is Kind.CHANGELOG or not one.always_holds)
            yield replace(one, always_for=narrow.rule.when.titled) if narrow and is_surer else one
    yield from titled.values()


def _is_too_wide(one: Weighed, like_need: list[Weighed]) -> bool:
    """Whether a part of its trigger accounts for most changes that keep it, and the rest do not bear it out."""
    kept, touched = one.rule.kept, one.ledger.touched(one.rule.need.path)
    for other in like_need:
        if 2 * (other.fired & kept).bit_count() > kept.bit_count() and _is_a_part(other, one):
            rest = newest(one.fired & ~other.fired, TRIED_CHANGES)
            if (rest & touched).bit_count() < max(MIN_WITNESSES, REST_SHARE * rest.bit_count()):
                return True
    return False


def _is_a_part(one: Weighed, whole: Weighed) -> bool:
    """A folder inside its trigger, or only the new files."""
    ours, theirs = one.rule.when, whole.rule.when
    if (
        bool(ours.titled) != bool(theirs.titled)
        or ours.adds < theirs.adds
        or (one.kind is Kind.GENERATED and ours.adds > theirs.adds)
    ):
        return False
    is_deeper = len(fixed_folder(ours.path)) > len(fixed_folder(theirs.path))
    return (is_deeper or ours.adds > theirs.adds) and one.causes <= whole.causes and one.needed <= whole.needed


def _is_a_small_part(one: Weighed, outputs: list[Weighed]) -> bool:
    """One command writes a whole folder. Its files are named only where they are most of what changes in it."""
    depth = len(fixed_folder(one.rule.need.path))
    return any(
        len(one.changed) < EXPLAINED * len(other.changed)
        or (one.changed == other.changed and len(fixed_folder(other.rule.need.path)) > depth)
        for other in outputs
        if one.changed <= other.changed and other.rule.share >= one.rule.share
    )


def _has_moved(one: Weighed, replaced: list[Weighed]) -> bool:
    """A rarer trigger may not have come up since."""
    return any(
        other.rule.replaces == one.rule.need.path and not other.causes.isdisjoint(one.causes) for other in replaced
    )
