"""Keeps what each gathering of sessions proved, so that one new case costs one proof."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

from wellworn import __version__
from wellworn.cases.commits import mostly_commits
from wellworn.mining.pool import Pool
from wellworn.mining.proof.judge import Today
from wellworn.mining.triggers import Gathering
from wellworn.model.hashes import digest
from wellworn.model.pattern import Pattern
from wellworn.store import cases, proofs
from wellworn.store.damage import read_cache
from wellworn.store.database import Store

MINER = f"{__version__} 16"
"""Part of each cache's key. Raise the number when results that are stored may be wrong."""


class KeptDrafts:
    """A gathering whose cases are as they were, at the same commit, is not proved again."""

    def __init__(self, store: Store, gatherings: Sequence[Gathering], pool: Pool, commit: str, today: Today) -> None:
        shown = sorted((pattern_id, sorted(claims)) for pattern_id, claims in today.claims_of.items())
        context, contents = digest(MINER, commit, str(today.exclude), str(shown)), _contents(store, pool)

        def key(gathering: Gathering) -> str:
            groups = (" ".join(f"{c.id} {contents.get(c.id)} {c.shown}" for c in own) for own in gathering.groups)
            return digest(context, str(gathering.trigger), *groups, length=24)

        self._store, self._gatherings, self._kept = store, {key(one): one for one in gatherings}, proofs.load(store)
        self._drafts: dict[str, Pattern | None] = {}
        for name in self._gatherings.keys() & self._kept.keys():
            if (pattern := read_cache(self._kept[name], Pattern.model_validate_json)) or not self._kept[name]:
                self._drafts[name] = pattern
        self._lacking = [name for name in self._gatherings if name not in self._drafts]
        self.lacking = [self._gatherings[name] for name in self._lacking]

    def add(self, drafts: Sequence[Pattern | None]) -> None:
        """One for each of those `lacking`. A commit is heard with sessions that no key names, so is never kept."""
        self._drafts |= zip(self._lacking, drafts, strict=True)
        keep = (name for name in self._lacking if not mostly_commits(chain(*self._gatherings[name].groups)))
        added = {
            name: one.model_dump_json(exclude_defaults=True) if (one := self._drafts[name]) else "" for name in keep
        }
        if added:
            proofs.update(self._store, added, self._kept.keys() - self._gatherings.keys())

    def __iter__(self) -> Iterator[tuple[Gathering, Pattern | None]]:
        return ((gathering, self._drafts[name]) for name, gathering in self._gatherings.items())


def _contents(store: Store, pool: Pool) -> dict[str, str]:
    """By case id. A case is heard with what the rest of its session read, so a change to any of them counts."""
    digests, of_lineage = cases.digests(store), defaultdict[Hashable, list[str]](list)
    for case_id in sorted(digests):
        of_lineage[pool.lineage.get(case_id)].append(digests[case_id])
    joined = {label: digest(*found) if len(found) > 1 else found[0] for label, found in of_lineage.items()}
    return {case_id: joined.get(label, "") for case_id, label in pool.lineage.items()}
