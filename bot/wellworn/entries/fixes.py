"""A lesson's chances: the sessions that met its error or its moment, and those that had no need of its fix.

An error that stops coming, because agents follow the lesson, says nothing against it. What does is that the command
now works as it used to be typed.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from wellworn.cases.independence import group, lineages
from wellworn.cases.reward import changes_code
from wellworn.cases.shell.calls import Call, calls
from wellworn.cases.shell.respelling import Part
from wellworn.entries.chances import Chance, chance_of
from wellworn.entries.parse import steps_of
from wellworn.mining.claims import command, rewrite
from wellworn.mining.match import Match
from wellworn.mining.triggers import fires
from wellworn.model.case import Case
from wellworn.model.claim import NAMED_PLACEHOLDER, Step
from wellworn.model.pattern import Pattern
from wellworn.model.trigger import ERROR
from wellworn.text.mentions import includes
from wellworn.text.shared_words import GAP


def fixed_words(text: str | None) -> str:
    """A command, up to its first gap or placeholder."""
    words = (text or "").split()
    return " ".join(takewhile(lambda word: word != GAP and not NAMED_PLACEHOLDER.fullmatch(word), words))


def command_of(step: Step) -> str:
    """Its fixed words, without the `cd` or the like that comes first."""
    return fixed_words(step.text).rpartition("&& ")[2]


def is_spelt_wrongly(call: Call, step: Step) -> bool:
    """Whether it is the step's command, in the way that fails. A wrapper may work with other programs."""
    if not (change := rewrite.respelling_of(step)):
        return False
    is_wrapped = change.part is Part.START and not change.new
    start = tuple(fixed_words(step.trigger).split()[: len(change.old) + 1]) if is_wrapped else ()
    return change.is_needed_by(call) and call.words[: len(start)] == start


def lesson_chances(lessons: Sequence[Pattern], cases: Sequence[Case]) -> dict[str, list[Chance]]:
    """By pattern id, oldest first."""
    witnesses = group([case for case in cases if case.commands], lineages(cases))
    found = {}
    for lesson in lessons:
        seen = (_on_error if lesson.trigger.kind == ERROR else _at_its_moment)(lesson, witnesses)
        found[lesson.id] = sorted(seen, key=lambda chance: (chance.time, chance.case))
    return found


def _on_error(lesson: Pattern, witnesses: Sequence[Sequence[Case]]) -> Iterator[Chance]:
    steps, met = steps_of(lesson), [_meets(lesson, cases) for cases in witnesses]
    # It may be about some people's machines, so only they can show that it has passed.
    people = {case.actor for cases, has_met in zip(witnesses, met, strict=True) if has_met for case in cases}
    for cases, has_met in zip(witnesses, met, strict=True):
        may_refute = not has_met and (not people or any(case.actor in people for case in cases))
        needless = tuple(step for step in steps if may_refute and _worked_without(step, cases))
        done = tuple(step for step in steps if step not in needless and _ran(step, cases))
        if has_met or needless or done:
            yield chance_of(cases, Match(done, needless))


def _at_its_moment(lesson: Pattern, witnesses: Sequence[Sequence[Case]]) -> Iterator[Chance]:
    steps = command.KIND.of(steps_of(lesson))
    for cases in (cases for cases in witnesses if _meets(lesson, cases)):
        has_code = changes_code([file.path for case in cases for file in case.files])
        done = tuple(step for step in steps if _ran(step, cases))
        yield chance_of(cases, Match(done, tuple(step for step in steps if has_code and step not in done)))


def _meets(lesson: Pattern, cases: Sequence[Case]) -> bool:
    return any(fires(lesson.trigger, case, by_default=False) for case in cases)


def _ran(step: Step, cases: Sequence[Case]) -> bool:
    wanted = command_of(step)
    lines = (one.run for case in cases for one in case.commands if wanted.partition(" ")[0] in one.run)
    typed = (call for line in lines for call in calls(line) if not is_spelt_wrongly(call, step))
    # A wrapper or a variable may stand before it.
    return any(
        includes(" ".join(words[at:]), wanted)
        for words in ((*call.variables, *call.words) for call in typed)
        for at in range(min(len(words), 3))
    )


def _worked_without(step: Step, cases: Sequence[Case]) -> bool:
    """A flag or a variable that is added may be needed only now and then."""
    change = rewrite.respelling_of(step)
    if not change or not (change.old or change.part is Part.START):
        return False
    passed = (one.run for case in cases for one in case.commands if one.exit == 0 and "|" not in one.run)
    return any(is_spelt_wrongly(call, step) for line in passed for call in calls(line)[-1:])
