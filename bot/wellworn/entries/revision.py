"""What a merged entry would say today, where that differs enough to be worth a person's review."""

from collections.abc import Collection
from statistics import mean

from wellworn.entries.render import written
from wellworn.mining.claims import line
from wellworn.mining.claims.alignment import consensus_order
from wellworn.mining.selection.worth import news
from wellworn.mining.thresholds import CLEARLY_GONE, CLEARLY_NEW
from wellworn.model.claim import Cause, Step
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import covers
from wellworn.model.status import Status
from wellworn.model.trigger import ERROR
from wellworn.text.sentences import CHECKED


def revision(known: Pattern, claims: Collection[str], found: Pattern) -> Pattern | None:
    """`claims` are those that the entry was written from."""
    if found.is_lesson:
        return _of_lesson(known, claims, found)
    return _of_convention(known, found) if found.is_convention else _of_recipe(known, claims, found)


def _of_lesson(known: Pattern, claims: Collection[str], found: Pattern) -> Pattern | None:
    """An error's words drift with its witnesses. And a fix is seldom seen once agents know it, so none is dropped."""
    has_new = any(step.digest not in claims and step.share >= CLEARLY_NEW for step in found.steps)
    drops_a_fix = found.trigger.kind == ERROR and not set(claims) <= set(found.fingerprint.claims)
    return written(found, known.id) if has_new and not drops_a_fix else None


def _of_convention(known: Pattern, found: Pattern) -> Pattern | None:
    """History draws the same paths a little wider or narrower from month to month, and that is no news."""
    if not known.steps:
        return None
    pairs = [(new, old) for new in found.steps for old in known.steps if _are_kin(new, old)]
    has_new = any(not step.usually and all(step is not new for new, _ in pairs) for step in found.steps)
    has_command = any((new.generated, new.made_with) != (old.generated, old.made_with) for new, old in pairs)
    return written(found.but(title=known.title), known.id) if has_new or has_command else None


def _are_kin(new: Step, old: Step) -> bool:
    return covers(new.path or "", old.path or "") or covers(old.path or "", new.path or "")


def _of_recipe(known: Pattern, claims: Collection[str], found: Pattern) -> Pattern | None:
    """With the steps that the practice has gained, and without those that it has clearly lost."""
    lingering = [held for held in found.held if held.share > CLEARLY_GONE or held.cause is Cause.ONE_ORIGIN]
    alive = {step.digest for step in (*found.steps, *(h for h in lingering if h.cause is not Cause.OUT_OF_DATE))}
    kinds = {step.kind for step in (*found.steps, *found.held)}
    gone = {s.digest for s in known.steps if s.kind in kinds and s.digest not in alive and not s.approved_by}
    new = [step for step in found.steps if step.digest not in claims and step.share >= CLEARLY_NEW]
    changed = [*new, *(step for step in known.steps if step.digest in gone)]
    if changed == line.KIND.of(changed) and not _tells_more(found, known):
        return None
    today = {step.digest: step for step in found.steps}
    kept = {step.digest: _as_of_today(step, today.get(step.digest), found) for step in known.steps}
    steps = {claim: step for claim, step in (today | kept).items() if claim not in gone}
    order = consensus_order([[s.digest for s in own if s.digest in steps] for own in (found.steps, known.steps)])
    revised = tuple(steps[claim] for claim in order)
    if not news(revised):
        return None
    confidence = round(mean(step.share for step in revised), 3)
    wording = {"title": known.title, "when": known.when or found.when}
    return written(
        found.but(steps=revised, confidence=confidence, status=Status.DETECTED, lacks=None, **wording), known.id
    )


def _tells_more(found: Pattern, known: Pattern) -> bool:
    """Whether it can now be checked, or names a command that the entry does not."""
    commands = (step.made_with for step in found.steps if step.made_with)
    has_check = found.checked and f"\n{CHECKED}:" not in known.markdown
    return bool(known.steps) and bool(has_check or any(command not in known.markdown for command in commands))


def _as_of_today(step: Step, today: Step | None, found: Pattern) -> Step:
    """Its proof stays frozen. One that recent cases no longer prove must not give warnings."""
    if today is None:
        return step.but(usually=bool(found.checked))
    return step.but(**{name: getattr(today, name) for name in ("usually", "generated", "made_with", "cited")})
