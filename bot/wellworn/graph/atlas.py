"""All cases and patterns, by the files, commands and errors in them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from wellworn.cases.evidence import Sessions
from wellworn.cases.independence import Group, group, lineages
from wellworn.cases.shell.signs import shows
from wellworn.graph.sequences import successions
from wellworn.graph.traces import Entity, Trace, causes_of, commands_in, entities_in, error_entity, trace_of
from wellworn.mining.proof.judge import Today
from wellworn.model.base import LONG_AGO, Model, Time
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import PLACEHOLDER, WILDCARD, matcher
from wellworn.model.trigger import ERROR
from wellworn.wording import first_line

MOST_PLACEHOLDERS = 4


class Event(Model):
    """One case in an entity's history."""

    case: str
    time: Time | None
    what: str
    task: str
    success: bool
    url: str | None = None


class Atlas:
    def __init__(self, cases: Sequence[Case], patterns: Sequence[Pattern], today: Today, min_reward: float) -> None:
        """`patterns` come best first."""
        self.cases = {case.id: case for case in cases}
        self.patterns = {pattern.id: pattern for pattern in patterns}
        self.today, self._min_reward = today, min_reward
        self._lineage, self._sessions = lineages(cases), Sessions(cases)
        self.successions = successions(cases, [one for one in patterns if one.is_recipe], self._lineage)
        traces: dict[Entity, list[Trace]] = defaultdict(list)
        for trace in map(trace_of, sorted(cases, key=lambda case: case.time or LONG_AGO, reverse=True)):
            for entity in trace.events:
                traces[entity].append(trace)
        self.traces = dict(traces)
        """Newest first."""

    def count(self, entity: Entity) -> int:
        return len(self.traces.get(entity, ()))

    def name(self, entity: Entity) -> str:
        if entity.kind == "pattern":
            return self.patterns[entity.key].title
        return self.traces[entity][0].names.get(entity, entity.key) if entity in self.traces else entity.key

    def successes(self, entity: Entity) -> list[Trace]:
        return [one for one in self.traces.get(entity, ()) if one.case.success and one.case.reward >= self._min_reward]

    def witnesses(self, cases: Iterable[Case]) -> list[Group]:
        return group(list(map(self._sessions.behind, cases)), self._lineage)

    def history(self, entity: Entity, most: int) -> tuple[int, tuple[Event, ...]]:
        """How many cases have it, and the latest of them. Placeholders stand for all that they match."""
        if entity.kind == "pattern":
            ids = self.patterns[entity.key].cases
            return len(ids), tuple(_event(self.cases[one], "followed") for one in ids[:most] if one in self.cases)
        lessons = self.naming(entity) if entity.kind == "error" and entity not in self.traces else []
        if lesson := next((one for one in lessons if one.is_lesson), None):
            met = [self.cases[one] for one in lesson.cases if one in self.cases]
            return len(met), tuple(_event(case, "seen") for case in met[:most])
        like = [entity] if entity in self.traces else [one for one in self.traces if self.stands_for(entity, one)]
        found = {trace.case.id: (trace.case, trace.events[one]) for one in like for trace in self.traces[one]}
        latest = sorted(found.values(), key=lambda event: event[0].time or LONG_AGO, reverse=True)[:most]
        return len(found), tuple(_event(*event) for event in latest)

    def stands_for(self, template: Entity, entity: Entity) -> bool:
        if template.kind != entity.kind or template == entity:
            return template == entity
        # In a command, a star is the shell's.
        slots = WILDCARD if template.kind == "file" else PLACEHOLDER
        is_open = 0 < len(slots.findall(template.key)) <= MOST_PLACEHOLDERS
        return is_open and any(map(matcher(template.key).fullmatch, {entity.key, self.name(entity)}))

    def naming(self, entity: Entity) -> list[Pattern]:
        return [
            pattern
            for pattern in self.patterns.values()
            if any(self.stands_for(named, entity) for step in pattern.steps for named in entities_in(step))
            or any(self.stands_for(cause, entity) for cause in causes_of(pattern.trigger))
        ]

    def search(self, text: str) -> list[Entity]:
        """The entities that a person may mean by a path, a command or an error's output, likeliest first."""
        file = Entity("file", text.strip().replace("\\", "/").removeprefix("./"))
        exact = [file, *reversed(commands_in(text)), error_entity(text) or Entity("error", text)]
        triggers = (one.trigger for one in self.patterns.values() if one.trigger.kind == ERROR)
        taught = [cause for one in triggers if shows(text, one.text or "") for cause in causes_of(one)]
        if not (found := list(dict.fromkeys([*taught, *(entity for entity in exact if entity in self.traces)]))):
            near = {entity: _nearness(self.name(entity).casefold(), file.key.casefold()) for entity in self.traces}
            found = sorted(filter(near.__getitem__, near), key=lambda one: (-near[one], -self.count(one), one))
        # A file that is yet to be written is known by the pattern that would add it.
        return [file, *found] if file not in found and self.naming(file) else found


def _event(case: Case, what: str) -> Event:
    task = first_line(case.task)
    return Event(case=case.id, time=case.time, what=what, task=task, success=case.success, url=case.url)


def _nearness(name: str, wanted: str) -> int:
    if name == wanted or ("/" in name and wanted.endswith(f"/{name}")):
        return 3
    if name.endswith(f"/{wanted}") or name.startswith((f"{wanted} ", f"{wanted}:")):
        return 2
    return int(len(wanted) >= 3 and wanted in name)
