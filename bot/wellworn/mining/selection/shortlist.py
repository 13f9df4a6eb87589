"""Which gatherings of commits are worth reading diffs for. What is known without them is enough to tell."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from wellworn.cases.commits import mostly_commits
from wellworn.cases.independence import testimony
from wellworn.mining.claims import KINDS
from wellworn.mining.pool import Pool
from wellworn.mining.proof.hearing import to_hear
from wellworn.mining.selection.worth import following, worth_of
from wellworn.mining.thresholds import HOPED_LINES, LEAST_WORTH, quorum
from wellworn.mining.triggers import Gathering, trigger_kind
from wellworn.model.claim import Step

NEAR_MISSES = 10


def shortlist(gatherings: Iterable[Gathering], pool: Pool) -> list[Gathering]:
    """All of sessions, those of commits that could be worth enough, and the nearest misses."""
    chosen = []
    alike: dict[object, list[tuple[float, Gathering]]] = defaultdict(list)
    for gathering in gatherings:
        if not mostly_commits(chain(*gathering.groups)):
            chosen.append(gathering)
        elif found := _promise(gathering, pool):
            alike[gathering.trigger, found[0]].append((found[1], gathering))
    best = sorted((max(same, key=lambda one: one[0]) for same in alike.values()), key=lambda one: -one[0])
    worthy = sum(hope >= LEAST_WORTH for hope, _ in best)
    return chosen + [gathering for _, gathering in best[: worthy + NEAR_MISSES]]


def _promise(gathering: Gathering, pool: Pool) -> tuple[frozenset[str], float] | None:
    """The claims that its witnesses share, and its worth if their diffs add some lines. None if it has no name."""
    trigger, witnesses = gathering.trigger, [testimony(cases) for cases in to_hear(gathering.groups)]
    if not trigger_kind(trigger).word(trigger, witnesses, ()):
        return None
    kinds = [kind for kind in KINDS if all(map(kind.records, witnesses))]
    claimed = [{(claim.kind, claim.key): claim for claim in own} for kind in kinds for own in kind.claims(witnesses)]
    claims = {key: claim for own in claimed for key, claim in own.items()}
    steps = [
        Step(**vars(claims[key]), witnesses=count, of=len(witnesses))
        for key, count in Counter(chain(*claimed)).items()
        if count >= quorum(len(witnesses))
    ]
    wording = trigger_kind(trigger).word(trigger, witnesses, steps)
    worth = worth_of(trigger, steps, following(steps, gathering.groups), pool)
    hope = replace(worth, news=worth.news + HOPED_LINES).value if wording and not wording.fault else 0.0
    return frozenset(step.key for step in steps), hope
