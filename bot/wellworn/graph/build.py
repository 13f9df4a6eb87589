"""A graph small enough to read, however large the repository: the patterns, and the strongest links."""

import heapq
from collections.abc import Iterable, Iterator
from typing import Literal

from wellworn.graph.atlas import Atlas, Event
from wellworn.graph.links import OF_FAILURES, USUAL, Fact, Links, Relation
from wellworn.graph.sequences import Succession, procedures
from wellworn.graph.traces import Entity, Kind, causes_of, entities_in
from wellworn.model.base import Model
from wellworn.model.hashes import digest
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


def build_graph(atlas: Atlas, limit: int = NODES, around: Entity | None = None) -> Graph:
    """The best patterns take up to two thirds of the nodes, and the strongest links take the rest."""
    drawn: dict[Entity, None] = {around: None} if around else {}
    facts: dict[Fact, int] = {}
    links = Links(atlas)

    def draw(found: Iterable[tuple[Fact, int]]) -> None:
        for fact, witnesses in found:
            if len(drawn) + len({fact.source, fact.target} - drawn.keys()) <= limit:
                drawn.update({fact.source: None, fact.target: None})
                facts[fact] = witnesses

    for pattern in atlas.naming(around) if around else atlas.patterns.values():
        steps = dict(_steps(pattern, atlas, around))
        if not drawn or len(drawn.keys() | {fact.target for fact in steps}) < limit * 2 // 3:
            draw(steps.items())
    chained = {Fact(_pattern(link.first), "followed by", _pattern(link.then)): link for link in atlas.successions}
    draw([(fact, link.times) for fact, link in chained.items() if not around or drawn.keys() & fact[::2]])
    if around:
        draw([(fact, support.witnesses) for fact, support in links.of(around).items()][: limit // 3])
    frequent = [] if around else heapq.nlargest(limit * CANDIDATES_PER_NODE, sorted(atlas.traces), key=atlas.count)
    # That two steps of one pattern go together needs no link of its own.
    parts = [fact[::2] for fact in facts if fact.relation == "has step"]
    parts += [fact[::-2] for fact in facts if fact.relation == "sets off"]
    explained = {(one, other) for pattern, one in parts for same, other in parts if pattern == same}
    strongest = _strongest(atlas, links, [*drawn, *frequent])
    draw([(fact, n) for fact, n in strongest if fact.relation in OF_FAILURES or fact[::2] not in explained])

    kept = tuple(link for fact, link in chained.items() if fact in facts)
    return Graph(
        entities=len(atlas.traces),
        nodes=tuple(_node(atlas, one) for one in drawn),
        edges=tuple(
            Edge(source=_id(fact.source), relation=fact.relation, target=_id(fact.target), witnesses=witnesses)
            for fact, witnesses in facts.items()
        ),
        successions=kept,
        procedures=tuple(procedures(kept)),
    )


def _steps(pattern: Pattern, atlas: Atlas, around: Entity | None) -> Iterator[tuple[Fact, int]]:
    for cause in causes_of(pattern.trigger)[:STEPS_PER_PATTERN]:
        cause = around if around and atlas.stands_for(cause, around) else cause
        yield Fact(cause, "sets off", _pattern(pattern.id)), max((step.of for step in pattern.steps), default=0)
    named: dict[Entity, int] = {}
    for step in sorted(pattern.steps, key=lambda step: (step.optional, step.generated)):
        for entity in entities_in(step):
            named.setdefault(around if around and atlas.stands_for(entity, around) else entity, step.witnesses)
    # The first of each kind come before the second of any, so that many files do not crowd out a command.
    places = {one: sum(other.kind == one.kind for other in list(named)[:at]) for at, one in enumerate(named)}
    chosen = sorted(named, key=lambda entity: (entity != around, places[entity]))[:STEPS_PER_PATTERN]
    yield from ((Fact(_pattern(pattern.id), "has step", one), named[one]) for one in named if one in chosen)


def _strongest(atlas: Atlas, links: Links, entities: Iterable[Entity]) -> list[tuple[Fact, int]]:
    """Each entity's best links. A file that changes with everything, such as a changelog, is tied to nothing."""
    scored: dict[Fact, tuple[float, int]] = {}
    for entity in dict.fromkeys(entities):
        if entity.kind == "file" and not atlas.today.tree.has(entity.key):
            continue
        own = {}
        for fact, (count, of) in links.of(entity).items():
            theirs = min(atlas.count(fact.other_end(entity)), USUAL.recent)
            overlap = count / (of + theirs - count) if theirs else 0  # A template has no cases of its own.
            if fact.relation in OF_FAILURES or overlap >= LEAST_OVERLAP:
                own[fact] = (count if fact.relation in OF_FAILURES else count * overlap, count)
        for fact in heapq.nlargest(LINKS_PER_NODE, own, key=own.__getitem__):
            scored.setdefault(fact, own[fact])
    return [(fact, scored[fact][1]) for fact in sorted(scored, key=lambda fact: (-scored[fact][0], fact))]


def _pattern(pattern_id: str) -> Entity:
    return Entity("pattern", pattern_id)


def _id(entity: Entity) -> str:
    return f"{entity.kind[0]}{digest(*entity, length=10)}"


def _node(atlas: Atlas, entity: Entity) -> Node:
    cases, history = atlas.history(entity, MOST_EVENTS)
    name, pattern = atlas.name(entity), entity.key if entity.kind == "pattern" else None
    return Node(id=_id(entity), kind=entity.kind, name=name, cases=cases, pattern=pattern, history=history)
