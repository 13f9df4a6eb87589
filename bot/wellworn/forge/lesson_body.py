"""What a pull request says of each lesson that it adds. Of a session it shows only what the entry itself says."""

import re
from collections.abc import Iterator

from wellworn.forge.evidence import Evidence, cited_line, risks
from wellworn.mining.claims import correction, describe
from wellworn.model.claim import Step
from wellworn.model.pattern import Pattern
from wellworn.model.trigger import ERROR
from wellworn.text.lesson_facts import EXCEPTION, states
from wellworn.text.markdown import plain, quoting
from wellworn.wording import counted, first_line

MAX_QUOTED = 240


def lessons_opening(count: int, place: str, loaded: str) -> str:
    return (
        f"This adds {counted(count, 'lesson')} from coding agents' sessions in this repository to {place}, "
        f"so that the next agent need not find {'them' if count > 1 else 'it'} out again. {loaded}"
    )


def lesson_blocks(evidence: Evidence, rows: int) -> Iterator[str]:
    pattern = evidence.pattern
    yield f"When {quoting(pattern.when).removesuffix('.')}:"
    yield "\n".join(f"- {describe(step)}. {_proof(step, pattern)}" for step in pattern.steps)
    yield from risks(pattern, rows)
    # The guide that a lesson is an exception to is quoted below.
    facts = (fact for fact in pattern.facts if not (evidence.caused_in and states(fact.text, EXCEPTION)))
    yield from (f"{fact.text} This is from {cited_line(fact.cited, evidence)}." for fact in facts)
    if evidence.caused_in:
        yield f"**{evidence.caused_in} tells agents to type it the way that fails:**"
        words = re.sub(r"\*\*|^[-*+] ", "", first_line(evidence.cause, MAX_QUOTED))
        yield f"> {quoting(words)}" if words else ""
        yield cure(can_mend=evidence.can_mend_cause)
    stated = f"{evidence.stated_in} says this already." if evidence.stated_in else ""
    yield " ".join(filter(None, [one_persons(pattern), stated]))


def cure(*, can_mend: bool) -> str:
    """For the line of a guide that causes a lesson's error."""
    if can_mend:
        return "If you would rather mend that line, this lesson is not needed."
    return "That line is in a block that is marked as a tool's, so an edit to it may be overwritten."


def one_persons(pattern: Pattern) -> str:
    """The caution for a lesson that no second person is known to share."""
    if not (pattern.is_lesson and pattern.is_one_persons):
        return ""
    if pattern.trigger.kind == ERROR:
        return "Only one person met this, so check that it is not just their machine."
    who = "one person asked for" if correction.KIND.of(pattern.steps) else "one person's sessions did"
    return f"Only {who} this, so it may be just their way."


def _proof(step: Step, pattern: Pattern) -> str:
    if step.approved_by:
        return f"**Approved by {plain(step.approved_by)}, not reproduced.**"
    if step.kind == correction.KIND.name:
        return f"Reproduced in **{step.witnesses} independent cases**, in each of which a person asked for it."
    met = "met this error" if pattern.trigger.kind == ERROR else "committed code"
    return f"Reproduced in **{step.witnesses} independent cases**, of {step.of} recent ones that {met}."
