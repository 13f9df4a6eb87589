"""A graph small enough to read, however large the repository: the patterns, and the strongest links."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from wellworn.graph.index import RECENT_CASES, Event, Index, event_of, other_end, stands_for
from wellworn.graph.related import naming
from wellworn.graph.sequences import Succession, procedures
from wellworn.graph.traces import OF_FAILURES, Entity, Fact, Kind, Relation, entities_in
from wellworn.model.base import Model, digest
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern

NODES = 60
CANDIDATES_PER_NODE = 5
LINKS_PER_NODE = 3
STEPS_PER_PATTERN = 6
MOST_EVENTS = 10
LEAST_OVERLAP = 0.25
"""Two things belong together when they share this much of the cases that have either."""


class Node(Model):
    id: str
    kind: Kind
    name: str
    cases: int
    pattern: str | None = None
    history: tuple[Event, ...] = ()
    """Its latest cases, newest first."""


class Edge(Model):
    source: str
    relation: Relation
    target: str
    witnesses: int


class Graph(Model):
    version: Literal[1] = 1
    entities: int
    """How many files, commands and errors the cases hold. The nodes are the best linked of them."""
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    successions: tuple[Succession, ...]
    procedures: tuple[tuple[str, ...], ...]
    """Chains of ids of patterns that regularly follow one another."""


def build_graph(
    index: Index,
    cases: Sequence[Case],
    patterns: Sequence[Pattern],
    successions: Sequence[Succession],
    limit: int = NODES,
    around: Entity | None = None,
) -> Graph:
    """`patterns` come best first. They take up to two thirds of the nodes, and the strongest links take the rest."""
    drawn: dict[Entity, None] = {around: None} if around else {}
    facts: dict[Fact, int] = {}

    def draw(links: Iterable[tuple[Fact, int]]) -> None:
        for fact, witnesses in links:
            if len(drawn) + len({fact.source, fact.target} - drawn.keys()) <= limit:
                drawn.update({fact.source: None, fact.target: None})
                facts[fact] = witnesses

    shown = naming(patterns, around, index) if around else patterns
    for pattern in shown:
        steps = dict(_steps(pattern, index, around))
        if not drawn or len(drawn.keys() | {fact.target for fact in steps}) < limit * 2 // 3:
            draw(steps.items())
    chained = [(Fact(_entity(link.first), "followed by", _entity(link.then)), link.times) for link in successions]
    draw([(fact, times) for fact, times in chained if not around or drawn.keys() & {fact.source, fact.target}])
    if around:
        draw(sorted(index.facts(around)[0].items(), key=lambda item: (-item[1], item[0]))[: limit // 3])
    frequent = [] if around else heapq.nlargest(limit * CANDIDATES_PER_NODE, sorted(index.traces), key=index.count)
    # That two steps of one pattern go together needs no link of its own.
    explained = {
        (a.target, b.target) for a in facts for b in facts if a.source == b.source and a.relation == "has step"
    }
    strongest = _strongest(index, [*drawn, *frequent])
    draw([(fact, n) for fact, n in strongest if fact.relation in OF_FAILURES or fact[::2] not in explained])

    by_id, by_case = {pattern.id: pattern for pattern in patterns}, {case.id: case for case in cases}
    kept = tuple(link for link in successions if Fact(_entity(link.first), "followed by", _entity(link.then)) in facts)
    return Graph(
        entities=len(index.traces),
        nodes=tuple(
            _pattern_node(by_id[one.key], by_case) if one.kind == "pattern" else _node(index, one) for one in drawn
        ),
        edges=tuple(
            Edge(source=_id(fact.source), relation=fact.relation, target=_id(fact.target), witnesses=witnesses)
            for fact, witnesses in facts.items()
        ),
        successions=kept,
        procedures=tuple(procedures(kept)),
    )


def _steps(pattern: Pattern, index: Index, around: Entity | None) -> Iterator[tuple[Fact, int]]:
    named: dict[Entity, int] = {}
    for step in sorted(pattern.steps, key=lambda step: (step.optional, step.generated)):
        for entity in entities_in(step):
            is_around = around and stands_for(entity, around, (around.key, index.name(around)))
            named.setdefault(around if around and is_around else entity, step.witnesses)
    # The first of each kind come before the second of any, so that many files do not crowd out a command.
    places = {one: sum(other.kind == one.kind for other in list(named)[:at]) for at, one in enumerate(named)}
    chosen = sorted(named, key=lambda entity: (entity != around, places[entity]))[:STEPS_PER_PATTERN]
    yield from ((Fact(_entity(pattern.id), "has step", one), named[one]) for one in named if one in chosen)


def _strongest(index: Index, entities: Iterable[Entity]) -> list[tuple[Fact, int]]:
    """Each entity's best links. A file that changes with everything, such as a changelog, is tied to nothing."""
    scored: dict[Fact, tuple[float, int]] = {}
    for entity in dict.fromkeys(entities):
        facts, own = index.facts(entity) if not index.is_gone(entity) else ({}, 0)
        overlaps = {}
        for fact, count in facts.items():
            theirs = min(index.count(other_end(fact, entity)), RECENT_CASES)
            overlaps[fact] = 1.0 if fact.relation in OF_FAILURES else count / max(own + theirs - count, 1)
        best = sorted(facts, key=lambda fact: (-overlaps[fact] * facts[fact], fact))
        for fact in [fact for fact in best if overlaps[fact] >= LEAST_OVERLAP][:LINKS_PER_NODE]:
            scored.setdefault(fact, (overlaps[fact] * facts[fact], facts[fact]))
    return [(fact, scored[fact][1]) for fact in sorted(scored, key=lambda fact: (-scored[fact][0], fact))]


def _entity(pattern_id: str) -> Entity:
    return Entity("pattern", pattern_id)


def _id(entity: Entity) -> str:
    return f"{entity.kind[0]}{digest(*entity, length=10)}"


def _node(index: Index, entity: Entity) -> Node:
    events = index.events(entity)
    history = tuple(event_of(case, what) for case, what in events[:MOST_EVENTS])
    return Node(id=_id(entity), kind=entity.kind, name=index.name(entity), cases=len(events), history=history)


def _pattern_node(pattern: Pattern, cases: dict[str, Case]) -> Node:
    history = tuple(event_of(cases[case], "followed") for case in pattern.cases[:MOST_EVENTS] if case in cases)
    node_id, count = _id(_entity(pattern.id)), len(pattern.cases)
    return Node(id=node_id, kind="pattern", name=pattern.title, cases=count, pattern=pattern.id, history=history)
