"""One order for steps that each case took in an order of its own, with gaps, extras and repeats."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

MOST_COMPARED = 200
"""Beyond this many keys, comparing every pair costs too much, and their mean position decides."""


def consensus_order(sequences: Sequence[Sequence[str]]) -> list[str]:
    """Every key once, in the order that most sequences agree on. It does not depend on their own order."""
    draft = _vote([list(dict.fromkeys(reversed(sequence)))[::-1] for sequence in sequences])
    if all(len(set(sequence)) == len(sequence) for sequence in sequences):
        return draft
    return _vote([align(sequence, draft) for sequence in sequences])


def align(sequence: Sequence[str], order: Sequence[str]) -> list[str]:
    """The sequence with each key once. Of a repeated key, the occurrence that fits the order stays, else the last."""
    rank = {key: place for place, key in enumerate(order)}
    chosen = {key: place for place, key in enumerate(sequence)}
    known = [place for place, key in enumerate(sequence) if key in rank]
    for index in _longest_rise([rank[sequence[place]] for place in known]):
        chosen[sequence[known[index]]] = known[index]
    return sorted(chosen, key=chosen.__getitem__)


def _longest_rise(ranks: Sequence[int]) -> list[int]:
    """Indexes of a longest rising subsequence, which is the best alignment with an order that has no repeats."""
    ends: list[int] = []
    previous: list[int] = []
    for index, rank in enumerate(ranks):
        length = bisect_left(ends, rank, key=ranks.__getitem__)
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [index]
    rise, index = [], ends[-1] if ends else -1
    while index >= 0:
        rise.append(index)
        index = previous[index]
    return rise


def _vote(sequences: Sequence[Sequence[str]]) -> list[str]:
    places: dict[str, dict[int, float]] = defaultdict(dict)
    for number, sequence in enumerate(sequences):
        for place, key in enumerate(sequence):
            places[key][number] = (place + 0.5) / len(sequence)
    mean = {key: fmean(found.values()) for key, found in places.items()}
    if len(places) > MOST_COMPARED:
        return sorted(places, key=lambda key: (mean[key], key))
    # The best attested keys are placed first, so that noise settles around them and cannot reorder them.
    order: list[str] = []
    for key in sorted(places, key=lambda key: (-len(places[key]), mean[key], key)):
        best, best_gain, gain = 0, 0.0, 0.0
        for place, other in enumerate(order, start=1):
            gain += _lead(places[other], places[key]) or (0.001 if mean[other] <= mean[key] else -0.001)
            if gain > best_gain:
                best, best_gain = place, gain
        order.insert(best, key)
    return order


def _lead(first: Mapping[int, float], second: Mapping[int, float]) -> int:
    """How many more sequences have the first before the second than after it."""
    return sum(1 if first[number] < place else -1 for number, place in second.items() if number in first)
