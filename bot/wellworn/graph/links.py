"""What goes with an entity. Like a trigger it only gathers cases, and their proved claims are its links."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from wellworn.cases.independence import Group, testimony
from wellworn.graph.atlas import Atlas
from wellworn.graph.traces import Entity, entities_in
from wellworn.mining.claims import KINDS, command, recovery
from wellworn.mining.proof.judge import Bar, judge
from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.model.case import Case, Command
from wellworn.model.claim import Claim, Held, Step

Relation = Literal["changes with", "runs with", "fails with", "fixed by", "has step", "followed by", "sets off"]
OF_FAILURES = ("fails with", "fixed by")
USUAL = Bar(share=0.15, recent=500)
"""A link is a hint and no instruction, so it may be rarer than a step. It takes more cases to see a rare one."""
ANY_SHARE = USUAL._replace(share=0)
"""An error has several causes, and a rare fix is the one that is hard to find."""


class Fact(NamedTuple):
    source: Entity
    relation: Relation
    target: Entity

    def other_end(self, entity: Entity) -> Entity:
        return self.target if self.source == entity else self.source


class Support(NamedTuple):
    witnesses: int
    of: int


class Links:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        # Every file and command that met an error asks for its links.
        self._of_error = cache(lambda error: list(_of_error(atlas, error)))

    def of(self, entity: Entity) -> dict[Fact, Support]:
        """Failures first, then the best witnessed."""
        found = self._of_error(entity) if entity.kind == "error" else self._of_work(entity)
        ranked = sorted(found, key=lambda link: (link[0].relation not in OF_FAILURES, -link[1].witnesses, link[0]))
        best = dict(reversed(ranked))  # Adding a file and editing it are two claims and one link.
        return {fact: best[fact] for fact, _ in ranked}

    def _of_work(self, entity: Entity) -> Iterator[tuple[Fact, Support]]:
        traces = self._atlas.successes(entity)
        groups = self._atlas.witnesses(trace.case for trace in traces if trace.shows_use_of(entity))
        yield from _done_with(self._atlas, entity, groups[: USUAL.recent])
        for error in {error for trace in traces for error in trace.raisers}:
            for fact, (count, _) in self._of_error(error):
                if fact.other_end(error) == entity:
                    yield fact, Support(count, max(count, len(groups)))


def _done_with(atlas: Atlas, entity: Entity, groups: Sequence[Group]) -> Iterator[tuple[Fact, Support]]:
    witnesses = [testimony(own).but(diff=None) for own in groups]  # A line would only name its file again.
    for kind in (kind for kind in KINDS if not kind.is_note):
        heard = list(filter(kind.records, witnesses))
        for step in _proved(atlas, kind.claims(heard) if heard else [], heard, USUAL):
            for other in set(entities_in(step)) - {entity}:
                first, second = sorted((entity, other), key=lambda end: (end.kind != "file", end.key))
                relation: Relation = "changes with" if second.kind == "file" else "runs with"
                yield Fact(first, relation, second), Support(step.witnesses, step.of)


def _of_error(atlas: Atlas, error: Entity) -> Iterator[tuple[Fact, Support]]:
    traces = {trace.case.id: trace for trace in atlas.successes(error)}
    groups = atlas.witnesses(trace.case for trace in traces.values())[: USUAL.recent]
    heard = list(map(testimony, groups))
    for step in _proved(atlas, recovery.claims(heard), heard, ANY_SHARE):
        *fixes, fixed = entities_in(step)
        if f"{error.key}:".startswith(f"{fixed.key}:"):  # One fix may have served several errors of a kind.
            yield from ((Fact(error, "fixed by", fix), Support(step.witnesses, step.of)) for fix in fixes)
    # No kind claims a command that failed, so those that raised the error are put forward as if they had passed.
    raisers = ([Command(run=run, exit=0) for case in own for run in traces[case.id].raisers[error]] for own in groups)
    ran = command.claims([case.but(commands=tuple(own)) for case, own in zip(heard, raisers, strict=True)])
    for step in _proved(atlas, [[claim.but(trigger=error.key) for claim in own] for own in ran], heard, ANY_SHARE):
        yield from ((Fact(one, "fails with", error), Support(step.witnesses, step.of)) for one in entities_in(step))


def _proved(atlas: Atlas, claimed: Sequence[Sequence[Claim]], heard: list[Case], bar: Bar) -> Iterable[Step]:
    # Most claims are made once, and nobody asks why those are no links.
    makers = Counter(key for own in claimed for key in {claim.key for claim in own})
    repeated = [[claim for claim in own if makers[claim.key] >= MIN_WITNESSES] for own in claimed]
    steps = (step for step in judge(repeated, heard, atlas.today, bar).values() if not isinstance(step, Held))
    # No person reviews a link, so no number of witnesses passes on a command that could do harm.
    return (step for step in steps if step.path or not step.risk)
