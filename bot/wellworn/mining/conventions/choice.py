"""Of the rules that speak on the same changes about the same files, keeps the best."""

from collections.abc import Sequence

from wellworn.mining.conventions.sense import TESTING, Kind
from wellworn.mining.conventions.weighed import Weighed
from wellworn.mining.thresholds import (
    EXPLAINED,
    LEAST_WORTH,
    MOST_ABOUT_TESTS,
)


def choose(sensible: Sequence[Weighed]) -> list[Weighed]:
    chosen: list[Weighed] = []
    for one in sensible:
        if one.worth >= LEAST_WORTH and not _is_explained(one, chosen):
            others = [other for other in chosen if not _is_a_special_case(other, one)]
            if one.kind not in TESTING or sum(other.kind in TESTING for other in others) < MOST_ABOUT_TESTS:
                chosen = [*others, one]
    return chosen


def _is_a_special_case(one: Weighed, wider: Weighed) -> bool:
    return one.kind is wider.kind and one.needed <= wider.needed and not one.fired & ~wider.fired


def _is_explained(one: Weighed, better: list[Weighed]) -> bool:
    """Whether better rules ask for its files in the same changes, or its trigger is only what they ask for."""
    explained = 0
    for other in better:
        if not other.fired & one.rule.kept:
            continue
        is_sharper = other.kind in TESTING and one.kind not in TESTING
        are_tests = other.kind in TESTING and one.kind in TESTING
        asks_the_same = are_tests or (not is_sharper and not other.needed.isdisjoint(one.needed))
        is_echo = not is_sharper and one.causes <= other.needed and not one.rule.when.adds
        is_reverse = not other.causes.isdisjoint(one.needed) and (
            other.rule.when.adds or not other.needed.isdisjoint(one.causes)
        )
        if asks_the_same or is_reverse or (is_echo and one.kind is not Kind.GENERATED):
            explained |= other.fired
    return (explained & one.rule.kept).bit_count() >= EXPLAINED * one.rule.kept.bit_count()
