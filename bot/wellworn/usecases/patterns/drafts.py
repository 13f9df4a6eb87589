"""Keeps what each gathering proved, so that one new case costs only the proofs that it changes."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from wellworn import __version__
from wellworn.embedding.choice import chosen_model
from wellworn.mining.pool import Pool
from wellworn.mining.proof.judge import Today
from wellworn.mining.triggers import Gathering
from wellworn.mining.watched_tree import Question, answer
from wellworn.model.base import Model
from wellworn.model.case import Case
from wellworn.model.hashes import digest
from wellworn.model.pattern import Pattern
from wellworn.model.tree import FileTree
from wellworn.sources.generators import Generators
from wellworn.sources.git import TreeEntry
from wellworn.store import cases, proofs
from wellworn.store.damage import read_cache
from wellworn.store.database import Store

MINER = f"{__version__} 28"
"""Part of each cache's key. Raise the number when results that are stored may be wrong."""


class Grounds(Model):
    """All that a draft took from the mined commit."""

    asked: tuple[Question, ...] = ()
    read: tuple[str, ...] = ()
    """The files whose text was read."""
    named: tuple[str, ...] = ()
    """The files of which it mattered whether a tool writes them."""


class Draft(NamedTuple):
    pattern: Pattern | None
    grounds: Grounds | None
    """None if it must not be kept."""


class _Kept(Model):
    pattern: Pattern | None = None
    grounds: Grounds
    answers: str


class Revision(NamedTuple):
    files: Mapping[str, TreeEntry]
    today: Today
    generators: Generators


class KeptDrafts:
    """A gathering is not proved again while its cases are as they were, and the tree gives the same answers."""

    def __init__(
        self, store: Store, gatherings: Sequence[Gathering], known: Sequence[Case], pool: Pool, revision: Revision
    ) -> None:
        self._store, self._revision, self._stored = store, revision, proofs.load(store)
        self._gatherings = dict(zip(_keys(store, gatherings, known, pool, revision), gatherings, strict=True))
        read = {name: read_cache(self._stored.get(name), _Kept.model_validate_json) for name in self._gatherings}
        kept = {name: one for name, one in read.items() if one}
        answers = dict(zip(kept, self._answers([one.grounds for one in kept.values()]), strict=True))
        self._drafts = {name: one.pattern for name, one in kept.items() if one.answers == answers[name]}
        self._lacking = [name for name in self._gatherings if name not in self._drafts]
        self.lacking = [self._gatherings[name] for name in self._lacking]

    def add(self, drafts: Sequence[Draft]) -> None:
        """One for each of those `lacking`."""
        self._drafts |= zip(self._lacking, (one.pattern for one in drafts), strict=True)
        keep = {name: one.grounds for name, one in zip(self._lacking, drafts, strict=True) if one.grounds is not None}
        added = {
            name: _Kept(pattern=self._drafts[name], grounds=own, answers=answers).model_dump_json(exclude_defaults=True)
            for (name, own), answers in zip(keep.items(), self._answers(keep.values()), strict=True)
        }
        if (outdated := self._stored.keys() - self._gatherings.keys()) or added:
            proofs.update(self._store, added, outdated)

    def __iter__(self) -> Iterator[tuple[Gathering, Pattern | None]]:
        return ((gathering, self._drafts[name]) for name, gathering in self._gatherings.items())

    def _answers(self, grounds: Collection[Grounds]) -> list[str]:
        files, today, generators = self._revision
        generated = generators.generated({path for own in grounds for path in own.named})
        return [_answers(own, today.tree, files, generated) for own in grounds]


def _answers(grounds: Grounds, tree: FileTree, files: Mapping[str, TreeEntry], generated: Collection[str]) -> str:
    return digest(
        str([answer(question, tree) for question in grounds.asked]),
        str([files.get(path) for path in grounds.read]),
        str([path in generated for path in grounds.named]),
        length=24,
    )


def _keys(
    store: Store, gatherings: Sequence[Gathering], known: Sequence[Case], pool: Pool, revision: Revision
) -> Iterator[str]:
    files, today, _ = revision
    shown = sorted((pattern_id, sorted(claims)) for pattern_id, claims in today.claims_of.items())
    attributes = [(path, file.blob) for path, file in files.items() if path.endswith(".gitattributes")]  # Shape diffs.
    context = digest(MINER, chosen_model().identity, str(today.exclude), str(shown), str(attributes))
    sessions = _sessions(store, known, pool)
    # A commit is heard with any session that has its patch, and which those are is known only from its diff.
    every_session = digest(*sorted(sessions.values()))

    def content(case: Case) -> str:
        own = digest(case.model_dump_json(), every_session) if case.origin == "history" else sessions[case.id]
        return f"{case.id} {own} {[commit in pool.commits for commit in case.commits]}"

    # Rules gather cases too: some from behind a merge, which the pool lacks, and some with their sessions' readings.
    gathered = {id(case): case for gathering in gatherings for own in gathering.groups for case in own}
    contents = {place: content(case) for place, case in gathered.items()}
    for gathering in gatherings:
        groups = (" ".join(contents[id(case)] for case in own) for own in gathering.groups)
        yield digest(context, str(gathering.trigger), *groups, length=24)


def _sessions(store: Store, known: Sequence[Case], pool: Pool) -> dict[str, str]:
    """By the id of each case that is no commit. It is heard with what the rest of its session read, so all count."""
    digests, of_lineage = cases.digests(store), defaultdict[Hashable, list[str]](list)
    others = [case for case in known if case.origin != "history"]
    for case in others:
        of_lineage[pool.lineage[case.id]].append(f"{digests.get(case.id)} {case.shown}")
    joined = {label: digest(*sorted(found)) for label, found in of_lineage.items()}
    return {case.id: joined[pool.lineage[case.id]] for case in others}
