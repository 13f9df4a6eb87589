"""What a pattern from elsewhere becomes here: a candidate with no witnesses, unless it is known already."""

from wellworn.entries.parse import parse
from wellworn.entries.render import render
from wellworn.mining.claims import risk_of, written_step
from wellworn.mining.triggers import read_trigger
from wellworn.model.claim import Cause, Step, hold
from wellworn.model.hashes import digest
from wellworn.model.pattern import Fingerprint, Pattern
from wellworn.model.status import Status
from wellworn.model.trigger import PATH, Trigger
from wellworn.skills.entry import ENTRY_LEVEL, unwrap, wrap
from wellworn.text.conditions import condition, read_conditions
from wellworn.text.outline import outline
from wellworn.transfer.bundle import MAX_STEPS, SharedPattern, SharedStep

LACKS = "it was imported, and needs 3 independent cases here that reproduce it, or a person's `wellworn approve`"
LACKS_CLAIMS = "it was imported as free text, which cannot be proved. A person can copy it into a skill"


def as_candidate(arrival: SharedPattern) -> Pattern:
    """Its claims are all held, so each reaches a skill only by the proof here or by a person's approval."""
    trigger = read_trigger(arrival.when)
    steps = [*map(_step, arrival.steps), *(_quoted_steps(arrival) if trigger.family == "lesson" else ())]
    held = {step.digest: hold(step.but(risk=risk_of(step)), Cause.IMPORTED, "no witness here") for step in steps}
    text = "" if held else arrival.text
    checked = next(map(Trigger.of, read_conditions(arrival.checked or "")), None)
    # Two conventions may ask for the same files, and two errors may have one fix.
    cause = [condition(*trigger.whens)] if trigger.kind == PATH and held else []
    cause += [arrival.when] if trigger.family == "lesson" and held else []
    pattern_id = digest("imported", text, *cause, *sorted(held), length=8)
    markdown = render(pattern_id, arrival.title, arrival.when, list(held.values()), checked)
    return Pattern(
        id=pattern_id,
        status=Status.CANDIDATE,
        origin="imported",
        lacks=LACKS if held else LACKS_CLAIMS,
        held=tuple(held.values()),
        trigger=trigger,
        checked=checked,
        lineage=(Fingerprint(claims=tuple(sorted(held)), trigger=trigger),),
        markdown=wrap(pattern_id, f"{unwrap(markdown)}\n\n{text}", ()) if text else markdown,
        **arrival.model_dump(include={"title", "when", "agents", "tools", "tags"}),
    )


def markup_faults(text: str) -> list[str]:
    """Free text must stay inside its entry, and in sight of whoever reviews it."""
    if not text:
        return []
    page = outline(f"\n{text}")
    faults = {
        "its text holds an HTML comment": "<!--" in text,
        "its text leaves a code block open": bool(page.open_fence),
        "its text holds a heading that would end its entry": any(one.level <= ENTRY_LEVEL for one in page.headings),
    }
    return [fault for fault, found in faults.items() if found]


def _step(shared: SharedStep) -> Step:
    step = written_step(**dict(shared))
    return step.but(text=f"edit {step.path}") if step.trigger and step.path else step


def _quoted_steps(lesson: SharedPattern) -> list[Step]:
    """A lesson travels as text, which every reader of version 1 takes. It has steps if they are all that it says."""
    steps = [step for step in parse(lesson.text)[:MAX_STEPS] if not step.path]
    return steps if unwrap(render("", "", "", steps)).partition("\n")[2].strip() == lesson.text.strip() else []
