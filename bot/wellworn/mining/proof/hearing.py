"""Whom the proof hears: a trigger's newest independent cases, each as one testimony."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from wellworn.cases.independence import Group, join_same_patches, testimony
from wellworn.mining.claims import KINDS
from wellworn.mining.claims.kind import ClaimKind
from wellworn.mining.thresholds import RECENT
from wellworn.mining.triggers import Gathering
from wellworn.model.case import Case

Item = TypeVar("Item")
CASES_HEARD_PER_ORIGIN = 4


class Hearing(NamedTuple):
    gathering: Gathering
    """With the groups as one that their diffs have shown to be one."""
    witnesses: list[Case]
    """Newest first."""


def to_hear(groups: Sequence[Group]) -> list[Group]:
    """The recent witnesses that record each kind of claim, each with a few of its cases."""

    def recording(kind: ClaimKind) -> list[int]:
        return recent(groups, lambda cases: any(map(kind.records, cases)), lambda cases: any(c.shown for c in cases))

    chosen = sorted({index for kind in KINDS for index in recording(kind)}) or recent(groups, bool, lambda _: False)
    return [_newest_of_each_origin(groups[index]) for index in chosen]


def hear(gathering: Gathering, in_full: Mapping[str, Case]) -> Hearing:
    joined = join_same_patches([[in_full[case.id] for case in cases] for cases in to_hear(gathering.groups)])
    first = {case.id: cases[0].id for cases in joined for case in cases}
    merged: dict[str, Group] = defaultdict(list)
    for cases in gathering.groups:
        merged[first.get(cases[0].id, cases[0].id)] += cases
    return Hearing(Gathering(gathering.trigger, list(merged.values())), [testimony(cases) for cases in joined])


def recent(witnesses: Sequence[Item], records: Callable[[Item], bool], was_shown: Callable[[Item], bool]) -> list[int]:
    """The indexes of those to hear. Cases that were shown patterns must not crowd out those that were not."""
    chosen: dict[bool, list[int]] = {False: [], True: []}
    for index, witness in enumerate(witnesses):
        if len(chosen[False]) == RECENT:
            break
        if records(witness) and len(same := chosen[was_shown(witness)]) < RECENT:
            same.append(index)
    return sorted(chosen[False] + chosen[True])


def _newest_of_each_origin(cases: Group) -> Group:
    """So that a session is heard beside its commit."""
    by_origin: dict[str, Group] = defaultdict(list)
    for case in cases:
        by_origin[case.origin].append(case)
    return [case for same in by_origin.values() for case in same[:CASES_HEARD_PER_ORIGIN]]
