"""The pipeline from cases to patterns. Each stage is pure, and what it needs is read just before it."""

import math
from collections.abc import Collection, Mapping, Sequence

from wellworn.cases.independence import lineages
from wellworn.mining.conventions.commands import with_each_command_once
from wellworn.mining.pool import Pool
from wellworn.mining.proof.judge import Today
from wellworn.mining.recipes.together import anchored, together, whole
from wellworn.mining.selection.shortlist import shortlist
from wellworn.mining.selection.worth import judged
from wellworn.mining.triggers import gather
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.settings.mining import MiningSettings
from wellworn.model.status import Status
from wellworn.model.tree import FileTree
from wellworn.sources.generators import Generators
from wellworn.text.tasks import case_text
from wellworn.usecases.embed import embed
from wellworn.usecases.measures.similarity import similarity_in
from wellworn.usecases.patterns.commands import with_commands, with_todays_places
from wellworn.usecases.patterns.conventions import find_rules
from wellworn.usecases.patterns.drafts import KeptDrafts, Revision
from wellworn.usecases.patterns.fragments import with_fragments_to_copy
from wellworn.usecases.patterns.lessons import lessons_at
from wellworn.usecases.patterns.proving import drafts_of
from wellworn.usecases.workspace import Workspace


def successes(cases: Sequence[Case], settings: MiningSettings) -> list[Case]:
    return [case for case in cases if case.success and case.reward >= settings.min_reward]


def smallest_cluster(settings: MiningSettings, cases: int) -> int:
    size = settings.min_cluster
    return size if isinstance(size, int) else max(1, math.ceil(float(size.removesuffix("%")) / 100 * cases))


def find_patterns(
    workspace: Workspace, cases: Sequence[Case], commit: str, claims_of: Mapping[str, Collection[str]] | None = None
) -> list[Pattern]:
    """Best first, candidates last, and still without ids. `claims_of` holds the patterns that cases were shown."""
    git, store, settings = workspace.git, workspace.store, workspace.settings.mining

    # 1. History shows which files go with which.
    files = git.tree(commit)
    today = Today(FileTree(files.keys()), settings.exclude, claims_of or {}, similarity_in(workspace))
    generators = Generators(git, commit, files)
    with workspace.progress.stage("Finding conventions"):
        court, rules = find_rules(workspace, cases, commit, today, generators)

    # 2. Each kind of trigger gathers its cases, and they are grouped into witnesses.
    selected = successes(cases, settings)
    vectors, least = embed(workspace, list(map(case_text, selected))), smallest_cluster(settings, len(selected))
    pool = Pool(selected, vectors, lineages(cases), least, settings.distance)
    with workspace.progress.stage("Clustering"):
        gatherings = [*shortlist(gather(pool), pool), *anchored(rules, court, least)]

    # 3. Each gathering is proved, unless the last run proved just the same.
    revision = Revision(files, today, generators)
    drafts = KeptDrafts(store, gatherings, cases, pool, revision)
    drafts.add(drafts_of(workspace, drafts.lacking, cases, revision, pool.commits))

    # 4. Each is weighed, and of those that say the same the best stays. The rules that are left become conventions.
    recipes = ((one, judged(whole(pattern, one, rules, court), one, pool)) for one, pattern in drafts if pattern)
    found = together(recipes, rules, court, least)
    found = with_todays_places(with_commands(found, generators, today.tree), generators, today.tree)
    found = with_fragments_to_copy(with_each_command_once(found), court.ledger, git)

    # 5. Sessions teach lessons too, whatever their tasks.
    with workspace.progress.stage("Finding lessons"):
        lessons = lessons_at(git, commit, revision, cases, pool.lineage, found)
    return sorted([*found, *lessons], key=lambda one: (one.status is Status.CANDIDATE, -one.rank))
