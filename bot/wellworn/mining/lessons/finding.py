"""All lessons of a repository's sessions, best first."""

from collections.abc import Sequence

from wellworn.mining.lessons.asides import aside_of
from wellworn.mining.lessons.errors import error_lessons
from wellworn.mining.lessons.facts import Branch, with_facts
from wellworn.mining.lessons.habits import habit_lessons
from wellworn.mining.lessons.lesson import School
from wellworn.mining.lessons.reminders import reminder_lessons
from wellworn.mining.lessons.runs import sessions_of
from wellworn.mining.thresholds import MOST_LESSONS
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status


def find_lessons(cases: Sequence[Case], school: School, recipes: Sequence[Pattern], branch: Branch) -> list[Pattern]:
    """A task that failed as a whole still shows what got past an error, so every case is heard."""
    work = [case for case in cases if case.origin not in ("history", "pull_request")]
    sessions = sessions_of(work)
    found = [*error_lessons(sessions, school), *habit_lessons(sessions, school), *reminder_lessons(work, school)]
    people = len({case.actor for case in work if case.actor})
    new = [
        one.but(aside=one.aside or aside_of(one, people))
        for one in (with_facts(one, branch) for one in found)
        if not any(_only_repeats(one, recipe) for recipe in recipes)
    ]
    return sorted(new, key=lambda one: (one.status is Status.CANDIDATE, -one.rank, one.title))[:MOST_LESSONS]


def _only_repeats(lesson: Pattern, recipe: Pattern) -> bool:
    """What came up in one kind of task alone is a part of its recipe."""
    claims = (*recipe.steps, *recipe.held)
    is_said = all(any(step.text == own.text for own in claims) for step in lesson.steps or lesson.held)
    return recipe.status is Status.DETECTED and is_said and set(lesson.cases) <= set(recipe.cases)
