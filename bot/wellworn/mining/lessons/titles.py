"""A lesson's title says what to do, so that a list of them can be read without the rest."""

from wellworn.cases.shell.respelling import Part
from wellworn.mining.claims import rewrite
from wellworn.model.claim import Claim
from wellworn.model.trigger import Trigger
from wellworn.text.shared_words import GAP


def title_of_fix(claim: Claim, trigger: Trigger) -> str:
    fix = (claim.text or "").removesuffix(f" {GAP}")
    if not (change := rewrite.respelling_of(claim)):
        return f"Run {fix} when {trigger.command} fails" if trigger.command else f"Run {fix} on “{trigger.text}”"
    old, new, of = (" ".join(words) for words in (change.old, change.new, change.of))
    if change.part is Part.ARGUMENTS:
        return f"Give {of} one name at a time"
    if change.part is Part.FOLDER:
        return f"Run {of} in {new}"
    if old and new:
        return f"Use {new} instead of {old}"
    if old:
        return f"Run {of or fix.split()[0] if fix else 'commands'} without {change.old[0]}"
    return f"Run {of} through {change.new[0]}" if change.part is Part.START else f"Run {of} with {new}"
