"""Finds, for each pattern, the cases of its kind of task and what came of giving it to agents."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from wellworn.cases.independence import group, lineages
from wellworn.cases.stints import off_default_branch
from wellworn.entries.chances import Chance, chances
from wellworn.entries.fixes import lesson_chances
from wellworn.entries.observance import observed
from wellworn.entries.parse import steps_of
from wellworn.mining.match import match
from wellworn.mining.thresholds import RECENT
from wellworn.mining.triggers import fires
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.model.delivery import Outcome
from wellworn.model.hashes import digest
from wellworn.model.pattern import Pattern
from wellworn.model.tree import FileTree
from wellworn.skills.layout import is_part_of_a_skill
from wellworn.store import deliveries
from wellworn.text.tasks import case_text, task_text
from wellworn.text.words import stems
from wellworn.usecases.embed import embed
from wellworn.usecases.workspace import Workspace

SAME_KIND = 0.8
NEAR_THE_TITLE = 0.5
NEAREST_THE_TITLE = 200


@dataclass(frozen=True)
class Experience:
    """All that has been seen of one pattern."""

    chances: Sequence[Chance]
    feedback: Sequence[Outcome]
    given_to: Mapping[str, Sequence[Case]]
    """The sessions that were given it, each with its cases."""

    def failures_since(self, time: datetime) -> set[str]:
        """Hashes of the sessions that were given it and then failed."""
        failed = {outcome.session for outcome in self.feedback if not outcome.success and outcome.time >= time}
        for session, cases in self.given_to.items():
            if any(not case.success and (case.time or LONG_AGO) >= time for case in cases):
                failed.add(session)
        return set(map(digest, failed))


def experience_of(workspace: Workspace, patterns: Sequence[Pattern], cases: Sequence[Case]) -> dict[str, Experience]:
    shown, by_session = deliveries.shown(workspace.store), defaultdict[str, list[Case]](list)
    for case in cases:
        if case.session:
            by_session[case.session].append(case)
            shown.setdefault(case.session, set()).update(case.shown)
    return {
        pattern_id: Experience(
            known,
            deliveries.load_outcomes(workspace.store, pattern_id),
            {session: by_session[session] for session, ids in shown.items() if pattern_id in ids},
        )
        for pattern_id, known in chances_for(workspace, patterns, cases).items()
    }


def chances_for(
    workspace: Workspace, patterns: Sequence[Pattern], cases: Sequence[Case], tree: FileTree | None = None
) -> dict[str, list[Chance]]:
    """By pattern id. `tree` is the default branch's, unless it is given."""
    found: dict[str, list[Chance]] = {pattern.id: [] for pattern in patterns}
    cases = off_default_branch(cases, workspace.clone.default_branch() if workspace.clone else None)
    if cases and (conventions := [pattern for pattern in patterns if pattern.is_convention]):
        found |= observed(conventions, cases, tree or default_tree(workspace) or FileTree())
    if cases and (lessons := [pattern for pattern in patterns if pattern.is_lesson]):
        found |= lesson_chances(lessons, cases)
    cases = [case for case in cases if not _only_changed_skills(case)]
    if cases and (others := [pattern for pattern in patterns if pattern.is_recipe]):
        found |= _by_task(workspace, others, cases)
    return found


def default_tree(workspace: Workspace) -> FileTree | None:
    git = workspace.clone
    return FileTree(git.tree(tip)) if git and (tip := git.default_tip()) else None


def _by_task(workspace: Workspace, patterns: Sequence[Pattern], cases: Sequence[Case]) -> dict[str, list[Chance]]:
    """The task's words alone decide the kind: what a case did is the thing being measured."""
    vectors = embed(workspace, [case_text(case) for case in cases])
    titles = embed(workspace, [task_text(pattern.title) for pattern in patterns])
    row_of = {case.id: row for row, case in enumerate(cases)}
    lineage, found = lineages(cases), {}
    for pattern, title in zip(patterns, titles, strict=True):
        own = [row_of[case] for case in pattern.cases if case in row_of]
        examples = own[:RECENT] or _followers(pattern, cases, vectors @ title)
        # It takes two examples to vouch for a case, since one may have had an odd title.
        nearness = np.sort(vectors @ np.vstack([vectors[examples], title]).T)[:, -2 if len(examples) > 1 else -1]
        near = np.flatnonzero(nearness >= NEAR_THE_TITLE).tolist()
        rows = {*own, *(row for row in near if nearness[row] >= SAME_KIND or _names(cases[row], pattern))}
        alike = [case for row, case in enumerate(cases) if fires(pattern.trigger, case, by_default=row in rows)]
        found[pattern.id] = chances(steps_of(pattern), group(alike, lineage))
    return found


def _only_changed_skills(case: Case) -> bool:
    """The commit that merged an entry reads just like its task."""
    return bool(case.files) and all(is_part_of_a_skill(file.path) for file in case.files)


def _names(case: Case, pattern: Pattern) -> bool:
    """A session's task is freer than a commit's title and has no names masked, so having the title's words will do."""
    return case.origin in ("session", "file") and set(stems(pattern.title)) <= set(stems(task_text(case.task)))


def _followers(pattern: Pattern, cases: Sequence[Case], to_title: NDArray[np.float32]) -> list[int]:
    """An entry that is known only from its skill has no cases. Those that read like it and did its steps stand in."""
    asked = steps_of(pattern)
    near = [row for row in np.argsort(-to_title)[:NEAREST_THE_TITLE].tolist() if to_title[row] >= NEAR_THE_TITLE]
    return [row for row in near if match(asked, cases[row]).followed][:RECENT]
