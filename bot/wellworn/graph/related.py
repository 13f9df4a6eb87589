"""What goes with one file, command or error."""

from collections.abc import Sequence

from wellworn.graph.index import Event, Index, as_path, event_of, other_end, stands_for
from wellworn.graph.sequences import Succession
from wellworn.graph.traces import OF_FAILURES, Entity, Fact, Kind, entities_in
from wellworn.model.base import Model
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status

MOST_LINKS = 10
MOST_EVENTS = 5
MOST_OTHERS = 5
LEAST_SHARE = 0.15
SEEN_FROM_TARGET = {"fails with": "raised by", "fixed by": "fixes"}


class Link(Model):
    relation: str
    kind: Kind
    name: str
    witnesses: int
    of: int


class PatternLink(Model):
    id: str
    title: str
    status: Status
    followed_by: tuple[str, ...] = ()
    """The ids of the patterns that regularly come next."""


class Related(Model):
    name: str
    kind: Kind | None = None
    """None when no case and no pattern knows of it."""
    cases: int = 0
    links: tuple[Link, ...] = ()
    patterns: tuple[PatternLink, ...] = ()
    history: tuple[Event, ...] = ()
    """Its latest cases, newest first."""
    other_matches: tuple[str, ...] = ()


def resolve(index: Index, patterns: Sequence[Pattern], text: str) -> list[Entity]:
    """What the text means. A file that is yet to be written is known by the pattern that would add it."""
    found, new_file = index.search(text), Entity("file", as_path(text))
    if new_file not in found and naming(patterns, new_file, index):
        return [new_file, *found]
    return found


def naming(patterns: Sequence[Pattern], entity: Entity, index: Index) -> list[Pattern]:
    spellings = (entity.key, index.name(entity))
    return [
        pattern
        for pattern in patterns
        if any(stands_for(named, entity, spellings) for step in pattern.steps for named in entities_in(step))
    ]


def related_to(index: Index, patterns: Sequence[Pattern], successions: Sequence[Succession], text: str) -> Related:
    if not (matches := resolve(index, patterns, text)):
        return Related(name=text)
    entity = matches[0]
    events = index.events(entity)
    facts, of = index.facts(entity)
    usual = [fact for fact in facts if facts[fact] >= LEAST_SHARE * of or fact.relation in OF_FAILURES]
    strongest = sorted(usual, key=lambda fact: (fact.relation not in OF_FAILURES, -facts[fact], fact))
    return Related(
        name=index.name(entity),
        kind=entity.kind,
        cases=len(events),
        links=tuple(_link(index, entity, fact, facts[fact], of) for fact in strongest[:MOST_LINKS]),
        patterns=tuple(
            PatternLink(
                id=pattern.id,
                title=pattern.title,
                status=pattern.status,
                followed_by=tuple(link.then for link in successions if link.first == pattern.id),
            )
            for pattern in naming(patterns, entity, index)[:MOST_LINKS]
        ),
        history=tuple(event_of(case, what) for case, what in events[:MOST_EVENTS]),
        other_matches=tuple(map(index.name, matches[1 : 1 + MOST_OTHERS])),
    )


def _link(index: Index, entity: Entity, fact: Fact, witnesses: int, of: int) -> Link:
    other = other_end(fact, entity)
    relation = SEEN_FROM_TARGET.get(fact.relation, fact.relation) if fact.target == entity else fact.relation
    return Link(relation=relation, kind=other.kind, name=index.name(other), witnesses=witnesses, of=of)
