"""Finds the sessions' lessons, and holds each against the mined commit: its files, its tasks and its guides."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from datetime import datetime
from functools import cache

from wellworn.cases.independence import recency
from wellworn.cases.shell.errors import missing_program
from wellworn.cases.shell.respelling import Part
from wellworn.gates.lessons import causing
from wellworn.gates.passages import Passage
from wellworn.mining.cited.files import Files
from wellworn.mining.claims import rewrite
from wellworn.mining.lessons.facts import Branch, stating
from wellworn.mining.lessons.finding import find_lessons
from wellworn.mining.lessons.lesson import School
from wellworn.mining.lessons.losses import Commit, losses
from wellworn.model.case import Case
from wellworn.model.claim import Citation
from wellworn.model.pattern import Pattern
from wellworn.skills.entry import blanking_entries
from wellworn.sources.generators import Generators
from wellworn.sources.git import Git, TreeEntry
from wellworn.sources.instructions import instructions_at
from wellworn.sources.partial_clone import PartialCloneError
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
    now = _commit(revision.files, revision.generators)

    @cache
    def at(earlier: str) -> Commit:
        tree = git.tree(earlier)
        return _commit(tree, Generators(git, earlier, tree))

    def lost(command: str, since: datetime) -> str | None:
        then = next((case.id for case in changes if case.time and case.time <= since), commit)
        try:
            return next(losses(command, lambda: at(then), now), None) if then != commit else None
        except PartialCloneError:
            return None

    branch = Branch(now.files, changes)
    found = find_lessons(cases, School(revision.today, lineage, lost), recipes, branch)
    if not any(rewrite.KIND.of(lesson.steps) for lesson in found):
        return found
    rules = [rule for rule in instructions_at(git, [commit])[commit] if rule.holds_for(())]
    guides = [Passage(rule.path, 1, blanking_entries(rule.text)) for rule in rules]
    return [_as_an_exception(lesson, guides) for lesson in found]


def _commit(tree: Mapping[str, TreeEntry], generators: Generators) -> Commit:
    def starts(paths: Collection[str]) -> Mapping[str, bytes]:
        try:
            return generators.starts(paths)
        except PartialCloneError:
            return {}  # A lesson stands without its facts.

    return Commit(Files(tree, starts), generators.started_by)


def _as_an_exception(lesson: Pattern, guides: Sequence[Passage]) -> Pattern:
    """Agents load both, so the lesson must say which holds. A guide is right for anyone who has the program."""
    changes = filter(None, map(rewrite.respelling_of, lesson.steps))
    ruled_out = next((change.old for change in changes if change.old and change.part is not Part.ARGUMENTS), None)
    if not ruled_out or missing_program(lesson.trigger.text or "") or not (cause := causing(lesson, guides)):
        return lesson
    return stating(lesson, EXCEPTION, Citation(path=cause.path, line=cause.line), subject=" ".join(ruled_out))
