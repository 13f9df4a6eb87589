"""Which cases were one stretch of work on one feature branch."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case

SHARED_NAME = re.compile(
    r"HEAD|main|master|trunk|dev|devel|develop|development|next|canary|staging|stable|prod|production"
    r"|(?:release[/-])?v?\d+\.[\dx.]+"
)
LONGEST_PAUSE = timedelta(days=30)
"""A name that comes back after this long is a new branch."""
LONGEST_FEATURE = timedelta(days=90)
MOST_PEOPLE = MOST_PULL_REQUESTS = 2


def off_default_branch(cases: Iterable[Case], default: str | None) -> list[Case]:
    """All kinds of work happen there, so its name ties no cases together."""
    return [case.but(branch=None) if default and case.branch == default else case for case in cases]


def stints(cases: Iterable[Case]) -> Iterator[list[Case]]:
    by_branch = defaultdict(list)
    for case in cases:
        if case.branch and not SHARED_NAME.fullmatch(case.branch):
            by_branch[case.branch].append(case)
    for own in by_branch.values():
        yield from (stint for stint in _split(own) if not _is_shared(stint))


def _split(cases: Sequence[Case]) -> Iterator[list[Case]]:
    """A merge ends a stint, so two pull requests from a `patch-1` stay two."""
    stint: list[Case] = []
    for case in sorted(cases, key=lambda case: (case.time or LONG_AGO, case.origin == "history")):
        if stint and (stint[-1].origin == "history" or _between(stint[-1], case) > LONGEST_PAUSE):
            yield stint
            stint = []
        stint.append(case)
    yield stint


def _is_shared(stint: Sequence[Case]) -> bool:
    """Whatever it is called, a branch on which a team works, or that outlives its pull requests, is no one feature."""
    people = {case.actor for case in stint if case.actor and case.origin != "history"}
    pulls = {case.pull_request for case in stint if case.pull_request}
    return (
        len(people) > MOST_PEOPLE or len(pulls) > MOST_PULL_REQUESTS or _between(stint[0], stint[-1]) > LONGEST_FEATURE
    )


def _between(first: Case, last: Case) -> timedelta:
    return last.time - first.time if first.time and last.time else timedelta()
