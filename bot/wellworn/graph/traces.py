"""What one case says of the files, commands and errors in it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from wellworn.cases.independence import recency
from wellworn.cases.shell.errors import GENERAL, error_in
from wellworn.cases.shell.invocations import invocations
from wellworn.mining.claims import kind_of, recovery
from wellworn.mining.claims.command import not_failed
from wellworn.model.case import Case, Command
from wellworn.model.claim import Claim
from wellworn.model.shapes import PLACEHOLDER
from wellworn.model.trigger import ERROR, Trigger
from wellworn.safety.risk import risk_of_text
from wellworn.text.shared_words import GAP

Kind = Literal["file", "command", "error", "pattern"]

SWEEP = 40
"""A case with more files than this, such as a reformat, does not show that they belong together."""
DONE = {"add": "added", "modify": "changed", "delete": "deleted"}


class Entity(NamedTuple):
    kind: Kind
    key: str


@dataclass
class Trace:
    case: Case
    events: dict[Entity, str] = field(default_factory=dict)
    """What happened to each entity, in a word or two."""
    names: dict[Entity, str] = field(default_factory=dict)
    """How a command was spelled."""
    raisers: dict[Entity, list[str]] = field(default_factory=dict)
    """The commands that failed with each error."""

    def shows_use_of(self, entity: Entity) -> bool:
        return self.events[entity] != "failed" and len(self.case.files) <= SWEEP


def trace_of(case: Case) -> Trace:
    trace = Trace(case, {Entity("file", file.path): DONE[file.action] for file in case.files})
    for command in case.commands:
        _note_command(trace, command)
    for claim in recovery.claims([case])[0] if trace.raisers else ():
        if (error := entities_in(claim)[-1]) in trace.raisers:
            trace.events[error] = "fixed"
    return trace


def files_left_by(cases: Iterable[Case]) -> set[str]:
    """Today's files, as far as they can be known with no clone: those that no later success deleted."""
    exists: dict[str, bool] = {}
    for case in sorted((case for case in cases if case.success), key=recency):
        exists |= {path: True for command in case.commands for path in command.edited}
        exists |= {file.path: file.action != "delete" for file in case.files}
    return {path for path in exists if exists[path]}


def error_entity(output: str) -> Entity | None:
    error = error_in(output)
    if error is None or error.kind == GENERAL:
        return None
    return Entity("error", f"{error.kind}: {' '.join(error.words)}" if error.known and error.words else error.kind)


def causes_of(trigger: Trigger) -> list[Entity]:
    """A convention's files, or a lesson's error."""
    if trigger.kind == ERROR and trigger.text:
        known = error_in(trigger.text)
        return [(known and known.known and error_entity(trigger.text)) or Entity("error", trigger.text)]
    return [Entity("file", path) for path in trigger.paths]


def commands_in(line: str) -> list[Entity]:
    return [Entity("command", one.key) for one in invocations(line)]


def entities_in(claim: Claim) -> list[Entity]:
    """What a claim names, with an error last. Their keys keep the claim's placeholders."""
    # Its sentence tells which fields are a command or code, and which are only prose.
    styles = next((form.styles for form in kind_of(claim).forms if form.fits(vars(claim))), {})
    found = [Entity("file", claim.path)] if claim.path else []
    if claim.text and styles.get("text") == "command":
        # To a shell, a placeholder would be two redirections.
        plain = [] if PLACEHOLDER.search(claim.text) else commands_in(claim.text.removesuffix(f" {GAP}"))
        found += plain or [Entity("command", claim.text)]
    if claim.trigger and styles.get("trigger") == "":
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
            trace.raisers.setdefault(error, []).append(one.text)


@lru_cache(maxsize=20_000)
def _is_risky(text: str) -> bool:
    """Agents read entities' names, which pass no proof, so what could do harm is left out."""
    return risk_of_text(text) is not None
