"""Runs the pipeline from cases to patterns. It stores only what saves work next time."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from wellworn import __version__
from wellworn.cases.commits import mostly_commits
from wellworn.cases.evidence import Sessions
from wellworn.cases.independence import group, lineages
from wellworn.mining.selection.distinct import Cluster, Miner, distinct
from wellworn.mining.selection.worth import Vetting
from wellworn.mining.triggers.task_clusters import find_clusters
from wellworn.model.base import digest
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.settings.mining import MiningSettings
from wellworn.sources.revision import revision_at
from wellworn.store import proofs
from wellworn.store.cases import digests
from wellworn.store.damage import read_cache
from wellworn.text.tasks import case_text
from wellworn.usecases.embed import embed
from wellworn.usecases.patterns.cluster import cut_kept_tree
from wellworn.usecases.workspace import Workspace

MINER = f"{__version__} 2"
"""Part of each cache's key. Raise the number when results that are stored may be wrong."""


def successes(cases: Sequence[Case], settings: MiningSettings) -> list[Case]:
    return [case for case in cases if case.success and case.reward >= settings.min_reward]


def smallest_cluster(settings: MiningSettings, cases: int) -> int:
    size = settings.min_cluster
    return size if isinstance(size, int) else max(1, math.ceil(float(size.removesuffix("%")) / 100 * cases))


def find_patterns(
    workspace: Workspace, cases: Sequence[Case], commit: str, claims_of: Mapping[str, Collection[str]] | None = None
) -> list[Pattern]:
    """Best first, candidates last, and still without ids. `claims_of` holds the patterns that cases were shown."""
    settings = workspace.settings.mining
    selected = successes(cases, settings)
    min_cases = smallest_cluster(settings, len(selected))
    vectors = embed(workspace, [case_text(case) for case in selected])
    with workspace.progress.stage("Clustering"):
        indexes = find_clusters(selected, vectors, min_cases, settings.distance, partial(cut_kept_tree, workspace))
        lineage = lineages(cases)
        clusters = [group([selected[index] for index in cluster], lineage) for cluster in indexes]
    # The proof looks into these one by one, which would cost a partial clone a fetch each.
    workspace.git.fetch_files({f"{commit}:{file.path}" for i in set(chain(*indexes)) for file in selected[i].files})
    revision = replace(revision_at(workspace.git, commit, settings.exclude), claims_of=claims_of or {})
    miner = Miner(revision, Vetting(selected, vectors, min_cases).vetted, Sessions(cases))
    of_commits: list[Cluster] = []
    others: list[Cluster] = []
    for cluster in clusters:
        (of_commits if mostly_commits(chain(*cluster)) else others).append(cluster)
    with workspace.progress.stage("Comparing commits"):
        shortlisted, candidates = miner.shortlist(of_commits)
        found = [*candidates, *miner.patterns(shortlisted)]
    return distinct(filter(None, [*found, *_proved_once(workspace, miner, others, commit, lineage)]))


def _proved_once(
    workspace: Workspace, miner: Miner, clusters: list[Cluster], commit: str, lineage: Mapping[str, Hashable]
) -> Iterator[Pattern]:
    """A cluster whose cases are as they were, at the same commit, is not proved again."""
    if not clusters:
        return
    shown = sorted((pattern_id, sorted(claims)) for pattern_id, claims in miner.revision.claims_of.items())
    context = digest(MINER, commit, str(workspace.settings.mining.exclude), str(shown))
    # A case is heard with what the rest of its session read, so a change to any of them counts.
    contents: dict[Hashable, list[str]] = defaultdict(list)
    for case_id, content in sorted(digests(workspace.store).items()):
        contents[lineage.get(case_id)].append(content)
    content_of = {label: digest(*found) if len(found) > 1 else found[0] for label, found in contents.items()}

    def key_of(cluster: Cluster) -> str:
        witnesses = (" ".join(f"{c.id} {content_of.get(lineage[c.id])} {c.shown}" for c in own) for own in cluster)
        return digest(context, *witnesses, length=24)

    by_key, kept = {key_of(cluster): cluster for cluster in clusters}, proofs.load(workspace.store)
    proved = {key: read_cache(kept.get(key), Pattern.model_validate_json) for key in by_key}
    new, added = [key for key in by_key if not proved[key] and kept.get(key) != ""], {}
    with workspace.progress.stage("Proving", len(new)) as advance:
        for key, pattern in zip(new, miner.patterns([by_key[key] for key in new]), strict=True):
            added[key] = pattern.model_dump_json(exclude_defaults=True) if pattern else ""
            proved[key] = read_cache(added[key], Pattern.model_validate_json)  # Just as a later run will have it.
            advance(1)
    proofs.update(workspace.store, added, kept.keys() - by_key.keys())
    yield from filter(None, proved.values())
