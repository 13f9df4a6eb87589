"""A person releases a taught or imported procedure whole: its title and words, as well as its steps."""

from wellworn.entries.render import render
from wellworn.errors import InputError
from wellworn.model.claim import Step
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.safety.loaders import loader_syntax
from wellworn.safety.redact import has_redaction, redact
from wellworn.safety.screen import screen
from wellworn.store import approvals, patterns, receipts
from wellworn.usecases.workspace import Workspace


def awaiting_approval(workspace: Workspace, pattern_id: str) -> Pattern | None:
    pattern = patterns.get(workspace.store, pattern_id)
    return pattern if pattern.status is Status.CANDIDATE and pattern.origin in ("taught", "imported") else None


def approve_whole(workspace: Workspace, pattern_id: str, why: str = "") -> Pattern:
    """It becomes `detected`, and its pull request says who approved each step, and that none was reproduced."""
    store, who = workspace.store, redact(workspace.actor)
    with store.write():
        if not (pattern := awaiting_approval(workspace, pattern_id)):
            raise InputError(f"Pattern {pattern_id} is no taught or imported candidate, so name one of its claims.")
        text = pattern.markdown
        faults = ["a secret or personal data was removed from it"] if has_redaction(text) else screen(text)
        claims = (*pattern.steps, *pattern.held)
        if faults := faults or loader_syntax(render(pattern.id, pattern.title, pattern.when, claims)):
            raise InputError(f"Pattern {pattern.id} cannot be published, even with approval: {'; '.join(faults)}.")
        if not claims:
            raise InputError(f"Pattern {pattern.id} has no steps to approve: {pattern.lacks}.")
        steps = tuple(Step(**claim.model_dump(exclude={"cause", "reason"})).but(approved_by=who) for claim in claims)
        for step in steps:
            approvals.add(store, pattern.id, step)
        note = f"the whole {pattern.origin} procedure, by {pattern.author}" + (f". {why}" if why else "")
        receipts.add(store, pattern.id, "approved", who=who, why=redact(note))
        markdown = render(pattern.id, pattern.title, pattern.when, steps)
        patterns.change(store, pattern.id, steps=steps, held=(), markdown=markdown, lacks=None)
        return patterns.move(store, pattern.id, Status.DETECTED, who=who, why="approved, not reproduced")
