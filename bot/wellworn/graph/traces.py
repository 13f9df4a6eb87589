"""What one case says of the files, commands and errors in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from wellworn.cases.shell.errors import GENERAL, error_in
from wellworn.cases.shell.invocations import invocations
from wellworn.mining.claims import recovery
from wellworn.mining.claims.command import not_failed
from wellworn.model.case import Case, Command
from wellworn.model.claim import PLACEHOLDER, Claim
from wellworn.safety.risk import risk_of_text

Kind = Literal["file", "command", "error", "pattern"]
Relation = Literal["changes with", "runs with", "fails with", "fixed by", "has step", "followed by"]
OF_FAILURES = ("fails with", "fixed by")

SWEEP = 40
"""A case with more files than this, such as a reformat, does not show that they belong together."""
DONE = {"add": "added", "modify": "changed", "delete": "deleted"}


class Entity(NamedTuple):
    kind: Kind
    key: str


class Fact(NamedTuple):
    source: Entity
    relation: Relation
    target: Entity


@dataclass
class Trace:
    case: Case
    events: dict[Entity, str] = field(default_factory=dict)
    """What happened to each entity, in a word or two."""
    names: dict[Entity, str] = field(default_factory=dict)
    """How a command was spelled."""
    failures: set[Fact] = field(default_factory=set)

    @property
    def witness(self) -> str:
        """Equal for cases of one session, whose links count once."""
        return self.case.parent_session or self.case.session or self.case.id

    def facts_about(self, entity: Entity) -> Iterator[Fact]:
        yield from (fact for fact in self.failures if entity in (fact.source, fact.target))
        if entity.kind == "error" or not self.case.success or len(self.case.files) > SWEEP or self._failed(entity):
            return
        for other in self.events:
            if other != entity and other.kind != "error" and not self._failed(other):
                first, second = sorted((entity, other), key=lambda end: (end.kind != "file", end.key))
                yield Fact(first, "changes with" if second.kind == "file" else "runs with", second)

    def _failed(self, entity: Entity) -> bool:
        return self.events[entity] == "failed"


def trace_of(case: Case) -> Trace:
    trace = Trace(case, {Entity("file", file.path): DONE[file.action] for file in case.files})
    for command in case.commands:
        _note_command(trace, command)
    for claim in recovery.claims([case])[0] if trace.failures else ():
        *fixes, error = entities_in(claim)
        if error in trace.events:
            trace.events[error] = "fixed"
            trace.failures.update(Fact(error, "fixed by", fix) for fix in fixes if fix in trace.events or claim.path)
    return trace


def error_entity(output: str) -> Entity | None:
    error = error_in(output)
    if error is None or error.kind == GENERAL:
        return None
    return Entity("error", f"{error.kind}: {' '.join(error.words)}" if error.known and error.words else error.kind)


def commands_in(line: str) -> list[Entity]:
    return [Entity("command", one.key) for one in invocations(line)]


def entities_in(claim: Claim) -> list[Entity]:
    """What a claim names, with a recovery's error last. Their keys keep the claim's placeholders."""
    found = [Entity("file", claim.path)] if claim.path else []
    if claim.kind in ("command", "recovery") and claim.text and not claim.path:
        # To a shell, a placeholder would be two redirections.
        plain = [] if PLACEHOLDER.search(claim.text) else commands_in(claim.text)
        found += plain or [Entity("command", claim.text)]
    if claim.kind == "recovery" and claim.trigger:
        kind = claim.key.partition(" => ")[0]
        found.append(Entity("error", claim.trigger if claim.trigger.startswith(f"{kind}: ") else kind))
    return found


def _note_command(trace: Trace, command: Command) -> None:
    passed = not_failed(command)
    for one in invocations(command.run):
        if _is_risky(one.text):
            continue
        entity = Entity("command", one.key)
        trace.names.setdefault(entity, one.text)
        if one in passed:
            had_failed = trace.events.get(entity, "").startswith("failed")
            trace.events[entity] = "failed, then passed" if had_failed else "passed"
            continue
        trace.events[entity] = "failed"
        if (error := error_entity(command.output)) and not _is_risky(error.key):
            trace.events[error] = "seen"
            trace.failures.add(Fact(entity, "fails with", error))


@lru_cache(maxsize=20_000)
def _is_risky(text: str) -> bool:
    """Agents read the graph, and nothing in it has passed the proof, so what could do harm is left out."""
    return risk_of_text(text) is not None
