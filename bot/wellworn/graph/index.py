"""All cases by entity: an entity's history, and what goes with it."""

from collections import defaultdict
from collections.abc import Iterable

from wellworn.graph.traces import Entity, Fact, Trace, commands_in, error_entity, trace_of
from wellworn.model.base import LONG_AGO, Model, Time
from wellworn.model.case import Case
from wellworn.model.claim import PLACEHOLDER
from wellworn.model.templates import matcher
from wellworn.wording import first_line

FEWEST_WITNESSES = 2
RECENT_CASES = 500
"""Links are counted over an entity's latest cases, which bounds the work and favours today's practice."""
MOST_PLACEHOLDERS = 4


class Event(Model):
    """One case in an entity's history."""

    case: str
    time: Time | None
    what: str
    task: str
    success: bool
    url: str | None = None


class Index:
    def __init__(self, cases: Iterable[Case]) -> None:
        self.traces: dict[Entity, list[Trace]] = defaultdict(list)
        """Newest first."""
        for case in sorted(cases, key=lambda case: case.time or LONG_AGO, reverse=True):
            trace = trace_of(case)
            for entity in trace.events:
                self.traces[entity].append(trace)
        self.traces = dict(self.traces)

    def count(self, entity: Entity) -> int:
        return len(self.traces.get(entity, ()))

    def name(self, entity: Entity) -> str:
        return self.traces[entity][0].names.get(entity, entity.key) if entity in self.traces else entity.key

    def is_gone(self, entity: Entity) -> bool:
        successes = (trace for trace in self.traces.get(entity, ()) if trace.case.success)
        return next((trace.events[entity] == "deleted" for trace in successes), False)

    def events(self, entity: Entity) -> list[tuple[Case, str]]:
        """Each case and what happened in it, newest first. Placeholders stand for all that they match."""
        like = [entity] if entity in self.traces else [e for e in self.traces if stands_for(entity, e, [self.name(e)])]
        found = {trace.case.id: (trace.case, trace.events[one]) for one in like for trace in self.traces[one]}
        return sorted(found.values(), key=lambda event: event[0].time or LONG_AGO, reverse=True)

    def facts(self, entity: Entity) -> tuple[dict[Fact, int], int]:
        """How many witnesses each repeated fact about the entity has, and how many it could have."""
        traces = self.traces.get(entity, [])[:RECENT_CASES]
        witnesses: dict[Fact, set[str]] = defaultdict(set)
        for trace in traces:
            for fact in trace.facts_about(entity):
                witnesses[fact].add(trace.witness)
        repeated = {fact: len(found) for fact, found in witnesses.items() if len(found) >= FEWEST_WITNESSES}
        current = {fact: count for fact, count in repeated.items() if not self.is_gone(other_end(fact, entity))}
        return current, len({trace.witness for trace in traces})

    def search(self, text: str) -> list[Entity]:
        """The entities that a person may mean by a path, a command or an error's output, likeliest first."""
        path = as_path(text)
        exact = [Entity("file", path), *reversed(commands_in(text)), error_entity(text) or Entity("error", text)]
        if known := [entity for entity in exact if entity in self.traces]:
            return known
        wanted = path.casefold()
        near = {entity: _nearness(self.name(entity).casefold(), wanted) for entity in self.traces}
        return sorted(filter(near.__getitem__, near), key=lambda entity: (-near[entity], -self.count(entity), entity))


def other_end(fact: Fact, entity: Entity) -> Entity:
    return fact.target if fact.source == entity else fact.source


def as_path(text: str) -> str:
    return text.strip().replace("\\", "/").removeprefix("./")


def event_of(case: Case, what: str) -> Event:
    task = first_line(case.task)
    return Event(case=case.id, time=case.time, what=what, task=task, success=case.success, url=case.url)


def stands_for(template: Entity, entity: Entity, spellings: Iterable[str]) -> bool:
    if template.kind != entity.kind or template == entity:
        return template == entity
    placeholders = len(PLACEHOLDER.findall(template.key))
    return 0 < placeholders <= MOST_PLACEHOLDERS and any(map(matcher(template.key).fullmatch, spellings))


def _nearness(name: str, wanted: str) -> int:
    if name == wanted or ("/" in name and wanted.endswith(f"/{name}")):
        return 3
    if name.endswith(f"/{wanted}") or name.startswith((f"{wanted} ", f"{wanted}:")):
        return 2
    return int(len(wanted) >= 3 and wanted in name)
