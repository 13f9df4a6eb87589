"""From clusters to patterns: hear each cluster's witnesses, prove their claims, and keep each recipe once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from wellworn.cases.evidence import Sessions
from wellworn.cases.independence import Group, join_same_patches, testimony
from wellworn.mining.claims import KINDS, ClaimKind, file
from wellworn.mining.proof.judge import prove
from wellworn.mining.revision import Revision
from wellworn.mining.selection.draft import draft
from wellworn.mining.selection.procedure import lesson, teaches_nothing
from wellworn.mining.selection.worth import demoted
from wellworn.mining.thresholds import recent
from wellworn.mining.triggers.task_titles import word
from wellworn.model.pattern import SAME_PATTERN_SHARE, Fingerprint, Pattern
from wellworn.model.status import Status

CASES_HEARD_PER_ORIGIN = 4

Cluster = list[Group]
"""Its witnesses, newest first."""


@dataclass(frozen=True)
class Miner:
    revision: Revision
    vet: Callable[[Pattern], Pattern]
    sessions: Sessions

    def shortlist(self, clusters: Iterable[Cluster]) -> tuple[list[Cluster], list[Pattern]]:
        """The clusters of commits that are worth reading diffs for, and the candidates that the others make."""
        alike: dict[tuple[str, ...], list[tuple[Pattern, Cluster]]] = defaultdict(list)
        candidates = []
        for cluster in clusters:
            witnesses = [testimony(cases) for cases in _to_hear(cluster)]
            proof = word(witnesses) and prove(witnesses, self.revision, [file])
            if proof and (pattern := draft(proof, witnesses, cluster, self.revision)):
                pattern = self.vet(pattern)
                if pattern.lacks:
                    candidates.append(pattern)
                else:
                    alike[pattern.fingerprint.claims].append((pattern, cluster))
        # Of clusters with the same files, the best, and the tightest, which may prove more lines.
        chosen = [
            cluster
            for same in alike.values()
            for cluster in (max(same, key=lambda one: one[0].rank)[1], min(same, key=lambda one: len(one[1]))[1])
        ]
        return list({id(cluster): cluster for cluster in chosen}.values()), candidates

    def patterns(self, clusters: Sequence[Cluster]) -> Iterable[Pattern | None]:
        """One for each cluster, or None where its tasks have nothing in common."""
        samples = [_to_hear(cluster) for cluster in clusters]
        heard = {case.id: case for sample in samples for cases in sample for case in cases}
        full = {case.id: self.sessions.behind(case) for case in self.revision.in_full(list(heard.values()))}
        for cluster, sample in zip(clusters, samples, strict=True):
            joined = join_same_patches([[full[case.id] for case in cases] for cases in sample])
            witnesses = [testimony(cases) for cases in joined]
            pattern = draft(prove(witnesses, self.revision), witnesses, _merged(cluster, joined), self.revision)
            if pattern and not pattern.lacks and (trivial := teaches_nothing(pattern.steps)):
                pattern = demoted(pattern, trivial)
            yield pattern and self.vet(pattern)


def distinct(patterns: Iterable[Pattern]) -> list[Pattern]:
    """Best first, without those that tell again what a better one does, or tell it of the same cases."""
    kept: list[tuple[Pattern, Fingerprint]] = []
    owners: dict[str, list[int]] = defaultdict(list)
    told: set[str] = set()
    for pattern in sorted(patterns, key=lambda p: (p.status is Status.CANDIDATE, -p.rank, p.title, p.cases)):
        own = Fingerprint(claims=tuple(step.digest for step in pattern.steps), witnesses=pattern.cases)
        routine = pattern.routine
        marks = own.telling(routine)
        rivals = (kept[owner][1] for owner in {owner for mark in marks for owner in owners.get(mark, ())})
        from_commits = any(witness.commit == witness.case for witness in pattern.witnesses)
        names = {pattern.title.lower(), lesson(pattern.steps)} - {""} if from_commits else set()
        if told.isdisjoint(names) and all(rival.overlap(own, routine) < SAME_PATTERN_SHARE for rival in rivals):
            for mark in marks:
                owners[mark].append(len(kept))
            kept.append((pattern, own))
            told |= names
    return [pattern for pattern, _ in kept]


def _merged(cluster: Cluster, joined: list[Group]) -> Cluster:
    """The cluster with the witnesses as one that their diffs have shown to be one."""
    first = {case.id: cases[0].id for cases in joined for case in cases}
    merged: dict[str, Group] = defaultdict(list)
    for cases in cluster:
        merged[first.get(cases[0].id, cases[0].id)] += cases
    return list(merged.values())


def _to_hear(cluster: Cluster) -> list[Group]:
    """The recent witnesses that record each kind of claim, each with a few of its cases."""

    def recording(kind: ClaimKind) -> list[int]:
        return recent(cluster, lambda cases: any(map(kind.records, cases)), lambda cases: any(c.shown for c in cases))

    chosen = sorted({index for kind in KINDS for index in recording(kind)}) or recent(cluster, bool, lambda _: False)
    return [_newest_of_each_origin(cluster[index]) for index in chosen]


def _newest_of_each_origin(cases: Group) -> Group:
    """So that a session is heard beside its commit."""
    by_origin: dict[str, Group] = defaultdict(list)
    for case in cases:
        by_origin[case.origin].append(case)
    return [case for same in by_origin.values() for case in same[:CASES_HEARD_PER_ORIGIN]]
