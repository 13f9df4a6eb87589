"""Lessons that are true, but that a maintainer would not give to everyone. They are proposed only when asked for."""

from wellworn.cases.shell.calls import ONLY_REPORTS
from wellworn.cases.shell.errors import missing_program
from wellworn.mining.claims import correction, remedy
from wellworn.model.pattern import Pattern
from wellworn.text.lesson_facts import DECLARED, states
from wellworn.text.shared_words import GAP


def aside_of(lesson: Pattern, people: int) -> str | None:
    """`people` is how many have sessions in this repository."""
    if _only_drops_the_check(lesson):
        return "anyone runs a formatter when its own check fails"
    if _is_one_machines(lesson):
        return "only one person's machine lacked the program"
    if lesson.is_one_persons and people > 1 and correction.KIND.of(lesson.steps):
        return f"only one of {people} people asked for it"
    return None


def _is_one_machines(lesson: Pattern) -> bool:
    """A program that the project declares is missing for anyone who does not start it the project's way."""
    is_declared = any(states(fact.text, DECLARED) for fact in lesson.facts)
    return lesson.is_one_persons and bool(missing_program(lesson.trigger.text or "")) and not is_declared


def _only_drops_the_check(lesson: Pattern) -> bool:
    failing = (lesson.trigger.command or "").split()
    rest = " ".join(word for word in failing if not ONLY_REPORTS.fullmatch(word))
    return [(step.text or "").removesuffix(f" {GAP}") for step in remedy.KIND.of(lesson.steps)] == [rest]
