"""How many witnesses a claim needs. No flag or setting lowers these."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")

MIN_WITNESSES = 3
MIN_SHARE = 0.7
RECENT = 12
HIGH_RISK_WITNESSES = 5
HIGH_RISK_ACTORS = 2


def quorum(cases: int) -> int:
    """The fewest of this many independent cases that prove a claim."""
    return max(MIN_WITNESSES, -(-round(MIN_SHARE * 100) * cases // 100))


def recent(witnesses: Sequence[Item], records: Callable[[Item], bool], was_shown: Callable[[Item], bool]) -> list[int]:
    """The indexes of those to hear. Cases that were shown patterns must not crowd out those that were not."""
    chosen: dict[bool, list[int]] = {False: [], True: []}
    for index, witness in enumerate(witnesses):
        if len(chosen[False]) == RECENT:
            break
        if records(witness) and len(same := chosen[was_shown(witness)]) < RECENT:
            same.append(index)
    return sorted(chosen[False] + chosen[True])
