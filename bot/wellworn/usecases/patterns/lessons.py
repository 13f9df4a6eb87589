"""Finds the sessions' lessons, and holds each against the mined commit: its files, its tasks and its guides."""

from collections.abc import Hashable, Mapping, Sequence
from datetime import datetime
from functools import cache

from wellworn.cases.independence import recency
from wellworn.cases.shell.errors import missing_program
from wellworn.gates.lessons import causing
from wellworn.gates.passages import Passage
from wellworn.mining.cited.files import Files
from wellworn.mining.claims import rewrite
from wellworn.mining.lessons.facts import Branch, stating
from wellworn.mining.lessons.finding import find_lessons
from wellworn.mining.lessons.lesson import School
from wellworn.model.case import Case
from wellworn.model.claim import Citation
from wellworn.model.pattern import Pattern
from wellworn.skills.entry import blanking_entries
from wellworn.sources.generators import Generators
from wellworn.sources.git import Git
from wellworn.sources.instructions import instructions_at
from wellworn.text.lesson_facts import EXCEPTION
from wellworn.usecases.patterns.drafts import Revision


def lessons_at(
    git: Git,
    commit: str,
    revision: Revision,
    cases: Sequence[Case],
    lineage: Mapping[str, Hashable],
    recipes: Sequence[Pattern],
) -> list[Pattern]:
    changes = sorted((case for case in cases if case.origin == "history"), key=recency, reverse=True)

    @cache
    def at(earlier: str) -> Generators:
        return Generators(git, earlier, git.tree(earlier))

    def lost(command: str, since: datetime) -> str | None:
        then = next((case.id for case in changes if case.time and case.time <= since), None)
        had = at(then).needed_by(command) if then and then != commit else set()
        return min(had - revision.generators.needed_by(command), default=None) if had else None

    branch = Branch(Files(revision.files, revision.generators.starts), changes)
    found = find_lessons(cases, School(revision.today, lineage, lost), recipes, branch)
    if not any(rewrite.KIND.of(lesson.steps) for lesson in found):
        return found
    rules = [rule for rule in instructions_at(git, [commit])[commit] if rule.holds_for(())]
    guides = [Passage(rule.path, 1, blanking_entries(rule.text)) for rule in rules]
    return [_as_an_exception(lesson, guides) for lesson in found]


def _as_an_exception(lesson: Pattern, guides: Sequence[Passage]) -> Pattern:
    """Agents load both, so the lesson must say which holds. A guide is right for anyone who has the program."""
    change = next(filter(None, map(rewrite.respelling_of, lesson.steps)), None)
    if not change or missing_program(lesson.trigger.text or "") or not (cause := causing(lesson, guides)):
        return lesson
    subject = " ".join(change.of or change.old)
    return stating(lesson, EXCEPTION, Citation(path=cause.path, line=cause.line), subject=subject)
