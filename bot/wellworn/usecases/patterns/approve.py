"""A person releases a held claim, or a whole procedure: the only way for unreproduced text to reach a skill."""

from collections.abc import Sequence

from wellworn.entries.render import render, written
from wellworn.errors import InputError
from wellworn.mining.claims import command, describe, in_order, risk_of
from wellworn.mining.claims.alignment import consensus_order
from wellworn.mining.selection.worth import OBVIOUS, news
from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.model.claim import Cause, Held, Step, hold
from wellworn.model.pattern import Pattern
from wellworn.model.status import UNPROPOSED, Status
from wellworn.safety.loaders import loader_syntax
from wellworn.safety.redact import has_redaction, redact
from wellworn.safety.screen import screen
from wellworn.store import approvals, cases, patterns, receipts
from wellworn.store.patterns import SHORTEST_PREFIX
from wellworn.usecases.workspace import Workspace


def unproved_claims(workspace: Workspace, pattern_id: str) -> dict[str, Step]:
    """By claim id: those already approved, then those held."""
    pattern = patterns.get(workspace.store, pattern_id)
    unproved = [*(step for step in pattern.steps if step.approved_by), *pattern.held]
    return {claim.digest: claim.but(risk=risk_of(claim)) for claim in unproved}


def releasable(workspace: Workspace, pattern_id: str, claim: str) -> Held:
    """The held claim that a person means. Approval stands in for witnesses, and never for the last screen."""
    pattern = _unreviewed(workspace, pattern_id)
    held = pattern.held[_index(pattern, pattern.held, claim, "held")]
    _refuse_unfit(f"Claim {held.digest}", held.whole_text, describe(held))
    return held.but(risk=risk_of(held))


def approve(workspace: Workspace, pattern_id: str, claim: str, why: str = "") -> Pattern:
    store = workspace.store
    with store.write():
        pattern, held = patterns.get(store, pattern_id), releasable(workspace, pattern_id, claim)
        step = _released(held, redact(workspace.actor))
        approvals.add(store, pattern.id, step)
        note = f"claim {step.digest}, held as {held.reason}" + (f". {why}" if why else "")
        receipts.add(store, pattern.id, "approved", who=workspace.actor, why=note)
        return _save(workspace, with_approved(workspace, pattern, [step]), f"claim {step.digest} was approved")


def awaiting_approval(workspace: Workspace, pattern_id: str) -> Pattern | None:
    pattern = patterns.get(workspace.store, pattern_id)
    return pattern if pattern.status is Status.CANDIDATE and pattern.origin in ("taught", "imported") else None


def approve_whole(workspace: Workspace, pattern_id: str, why: str = "") -> Pattern:
    """Its title and words too. Its pull request says who approved each step, and that none was reproduced."""
    store, who = workspace.store, redact(workspace.actor)
    with store.write():
        if not (pattern := awaiting_approval(workspace, pattern_id)):
            raise InputError(f"Pattern {pattern_id} is no taught or imported candidate, so name one of its claims.")
        claims = (*pattern.steps, *pattern.held)
        as_entry = render(pattern.id, pattern.title, pattern.when, claims, pattern.checked)
        _refuse_unfit(f"Pattern {pattern.id}", pattern.markdown, as_entry)
        if not claims:
            raise InputError(f"Pattern {pattern.id} has no steps to approve: {pattern.lacks}.")
        steps = tuple(_released(claim, who) for claim in claims)
        for step in steps:
            approvals.add(store, pattern.id, step)
        note = f"the whole {pattern.origin} procedure, by {pattern.author}" + (f". {why}" if why else "")
        receipts.add(store, pattern.id, "approved", who=who, why=note)
        markdown = render(pattern.id, pattern.title, pattern.when, steps, pattern.checked)
        patterns.change(store, pattern.id, steps=steps, held=(), markdown=markdown, lacks=None)
        return patterns.move(store, pattern.id, Status.DETECTED, who=who, why="approved, not reproduced")


def revoke(workspace: Workspace, pattern_id: str, claim: str, why: str = "") -> Pattern:
    store = workspace.store
    with store.write():
        pattern = _unreviewed(workspace, pattern_id)
        approved = [step for step in pattern.steps if step.approved_by]
        step = approved[_index(pattern, approved, claim, "approved")]
        approvals.remove(store, pattern.id, step.digest)
        note = f"claim {step.digest}" + (f". {why}" if why else "")
        receipts.add(store, pattern.id, "revoked", who=workspace.actor, why=note)
        held = hold(step.but(approved_by=None), Cause.REVOKED)
        steps = tuple(other for other in pattern.steps if other != step)
        pattern = written(pattern.but(steps=steps, held=(held, *pattern.held)), pattern.id)
        if len(approved) == 1 and not news(steps):
            pattern = pattern.but(status=Status.CANDIDATE, lacks=OBVIOUS if steps else "no claim passed")
        return _save(workspace, pattern, f"the approval of claim {step.digest} was revoked")


def with_approved(workspace: Workspace, pattern: Pattern, approved: Sequence[Step]) -> Pattern:
    """The pattern with these steps in their places, and its text written again. One since proved stays as proved."""
    proved = {step.digest for step in pattern.steps}
    added = {step.digest: step for step in approved if step.digest not in proved}
    if not added:
        return pattern
    steps = _commands_in_order(workspace, pattern, [*pattern.steps, *added.values()])
    pattern = pattern.but(steps=steps, held=tuple(held for held in pattern.held if held.digest not in added))
    # Nobody approved the title, so it still needs its witnesses.
    if pattern.status is Status.CANDIDATE and len(pattern.witnesses) >= MIN_WITNESSES:
        pattern = pattern.but(status=Status.DETECTED, lacks=None)
    return written(pattern, pattern.id)


def _refuse_unfit(what: str, text: str, as_written: str) -> None:
    faults = ["a secret or personal data was removed from it"] if has_redaction(text) else screen(text)
    if faults := faults or loader_syntax(as_written):
        raise InputError(f"{what} cannot be published, even with approval: {'; '.join(faults)}.")


def _released(claim: Step, who: str) -> Step:
    return Step(**claim.model_dump(exclude={"cause", "reason"})).but(approved_by=who)


def _commands_in_order(workspace: Workspace, pattern: Pattern, steps: list[Step]) -> tuple[Step, ...]:
    commands = {step.key: step for step in command.KIND.of(steps)}
    ran = cases.find(workspace.store, {case for step in commands.values() for case in step.cases})
    runs = [[claim.key for claim in own if claim.key in commands] for own in command.claims(list(ran.values()))]
    known = [step.key for step in command.KIND.of(pattern.steps)]
    ordered = [commands[key] for key in dict.fromkeys([*consensus_order([known, *runs]), *commands])]
    return tuple(in_order([*(step for step in steps if step not in ordered), *ordered]))


def _unreviewed(workspace: Workspace, pattern_id: str) -> Pattern:
    pattern = patterns.get(workspace.store, pattern_id)
    if pattern.status not in UNPROPOSED:
        raise InputError(
            f"Pattern {pattern.id} is {pattern.status}, so its text is fixed. "
            "Claims are approved before a pattern is proposed. After that, edit the pull request or the skill."
        )
    return pattern


def _index(pattern: Pattern, steps: Sequence[Step], claim: str, which: str) -> int:
    wanted = claim.strip().lower()
    found = [at for at, step in enumerate(steps) if len(wanted) >= SHORTEST_PREFIX and step.digest.startswith(wanted)]
    if len(found) != 1:
        problem = f"several {which} claims that start with" if found else f"no {which} claim"
        hint = f"`wellworn approve {pattern.id}` lists them"
        raise InputError(f"Pattern {pattern.id} has {problem} '{claim}'. {hint}.")
    return found[0]


def _save(workspace: Workspace, pattern: Pattern, why: str) -> Pattern:
    patterns.change(workspace.store, pattern.id, **vars(pattern))
    return patterns.move(workspace.store, pattern.id, pattern.status, who=workspace.actor, why=why)
