"""What goes with one file, command or error."""

from wellworn.graph.atlas import Atlas, Event
from wellworn.graph.links import Fact, Links, Support
from wellworn.graph.traces import Entity, Kind
from wellworn.model.base import Model
from wellworn.model.status import Status

MOST_LINKS = 10
MOST_EVENTS = 5
MOST_OTHERS = 5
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


def related_to(atlas: Atlas, text: str) -> Related:
    if not (matches := atlas.search(text)):
        return Related(name=text)
    entity = matches[0]
    cases, history = atlas.history(entity, MOST_EVENTS)
    return Related(
        name=atlas.name(entity),
        kind=entity.kind,
        cases=cases,
        links=tuple(_link(atlas, entity, *link) for link in Links(atlas).of(entity).items())[:MOST_LINKS],
        patterns=tuple(
            PatternLink(
                id=pattern.id,
                title=pattern.title,
                status=pattern.status,
                followed_by=tuple(link.then for link in atlas.successions if link.first == pattern.id),
            )
            for pattern in atlas.naming(entity)[:MOST_LINKS]
        ),
        history=history,
        other_matches=tuple(map(atlas.name, matches[1 : 1 + MOST_OTHERS])),
    )


def _link(atlas: Atlas, entity: Entity, fact: Fact, support: Support) -> Link:
    other = fact.other_end(entity)
    relation = SEEN_FROM_TARGET.get(fact.relation, fact.relation) if fact.target == entity else fact.relation
    return Link(relation=relation, kind=other.kind, name=atlas.name(other), **support._asdict())
