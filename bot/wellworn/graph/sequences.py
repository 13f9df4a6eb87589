"""Patterns that regularly follow one another, which together make a longer procedure."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import timedelta
from math import comb

from wellworn.cases.independence import group
from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.model.base import LONG_AGO, Model
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern

NEXT_CASES = 2
WITHIN = timedelta(days=2)
LEAST_SHARE = 0.5
FALSE_ALARM_RATE = 0.01


class Succession(Model):
    first: str
    then: str
    times: int
    of: int
    by_chance: float
    """How many times to expect if each person's cases came in a random order."""


def successions(
    cases: Sequence[Case], patterns: Sequence[Pattern], lineage: Mapping[str, Hashable]
) -> list[Succession]:
    """Pairs where, having done the first, the same person usually does the second next, and more often than chance."""
    succeeded = {case.id: case for case in cases if case.success and case.time}
    followed: dict[str, set[str]] = defaultdict(set)
    finished: dict[str, set[str]] = defaultdict(set)
    for pattern in patterns:
        for witness in group([succeeded[case] for case in pattern.cases if case in succeeded], lineage):
            finished[witness[0].id].add(pattern.id)  # A witness counts once, at its last case.
            for case in witness:
                followed[case.id].add(pattern.id)
    starts: Counter[str] = Counter()
    times: Counter[tuple[str, str]] = Counter()
    expected: dict[tuple[str, str], float] = defaultdict(float)
    for run in _runs(succeeded.values()):
        totals = Counter(pattern_id for case in run for pattern_id in followed.get(case.id, ()))
        chances: Counter[tuple[str, int]] = Counter()
        for at, case in enumerate(run):
            latest = (case.time or LONG_AGO) + WITHIN
            following = [one for one in run[at + 1 : at + 1 + NEXT_CASES] if (one.time or LONG_AGO) <= latest]
            done_next = {then for one in following for then in followed.get(one.id, ())}
            for first in finished.get(case.id, ()):
                starts[first] += 1
                chances[first, len(following)] += 1
                times.update((first, then) for then in done_next - {first})
        for (first, draws), count in chances.items():
            for then, total in totals.items():
                expected[first, then] += count * _chance(total, len(run) - 1, draws)
    pairs_tried = len(starts) * (len(starts) - 1)
    links = [
        Succession(first=first, then=then, times=count, of=starts[first], by_chance=round(expected[first, then], 1))
        for (first, then), count in sorted(times.items(), key=lambda item: (-item[1], item[0]))
        if count >= max(MIN_WITNESSES, LEAST_SHARE * starts[first], times[then, first] + 1)
        and _tail(count, starts[first], expected[first, then]) * pairs_tried <= FALSE_ALARM_RATE
    ]
    by_two_steps = {(one.first, other.then) for one in links for other in links if one.then == other.first}
    return [link for link in links if (link.first, link.then) not in by_two_steps]


def procedures(links: Sequence[Succession]) -> list[tuple[str, ...]]:
    """The chains of pattern ids that the links make, each by its strongest next step."""
    following = {link.first: link.then for link in sorted(links, key=lambda link: link.times)}
    chains: list[tuple[str, ...]] = []
    placed: set[str] = set()
    for start in sorted(following, key=lambda first: (first in following.values(), first)):
        if start not in placed:
            chain = [start]
            while chain[-1] in following and following[chain[-1]] not in chain:
                chain.append(following[chain[-1]])
            chains.append(tuple(chain))
            placed.update(chain)
    return chains


def _runs(cases: Iterable[Case]) -> list[list[Case]]:
    """Each person's cases, in order. Commits made in one second keep the order given."""
    runs: dict[str | None, list[Case]] = defaultdict(list)
    for case in sorted(cases, key=lambda case: case.time or LONG_AGO):
        runs[case.actor].append(case)
    return list(runs.values())


def _chance(marked: int, among: int, draws: int) -> float:
    """The chance that some of the draws, without replacement, are marked."""
    return 1 - comb(max(0, among - marked), draws) / comb(among, draws)


def _tail(count: int, trials: int, expected: float) -> float:
    """The chance of this many or more. Trials of unequal chance vary less than this assumes, so it errs high."""
    from scipy.special import bdtrc

    return float(bdtrc(count - 1, trials, min(1.0, expected / trials)))
