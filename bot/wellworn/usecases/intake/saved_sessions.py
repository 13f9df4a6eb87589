"""Reads sessions out of checkpoints, one at a time, and stores each."""

import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from wellworn.errors import InputError
from wellworn.model.case import Case
from wellworn.model.hashes import digest
from wellworn.model.proposal import BRANCH_PREFIX, names_a_proposal
from wellworn.safety.redact import pseudonym, redact
from wellworn.sources.checkpoints.authors import Authors
from wellworn.sources.checkpoints.carriers import with_checkpoints
from wellworn.sources.checkpoints.copies import Copy, Saved
from wellworn.sources.checkpoints.reading import CommittedCheckout, agent_of, as_file, parent_in
from wellworn.sources.discovery import READERS_VERSION
from wellworn.sources.formats import MOST_PLACES, Remarks, read_cases
from wellworn.sources.git import GitError
from wellworn.sources.transcripts.sessions import Surroundings
from wellworn.store import forgotten, transcripts
from wellworn.usecases.intake.outcome import Ingested
from wellworn.usecases.intake.saving import prepared, save_cases
from wellworn.usecases.workspace import Workspace
from wellworn.wording import counted

MOST_NOTES = 3
MOST_SPARES = 2


class Unread(NamedTuple):
    saved: Saved
    copy: Copy
    size: int
    spares: Sequence[Copy]
    """Shorter copies, for when that one cannot be read."""

    @classmethod
    def of(cls, saved: Saved, sizes: Mapping[str, int]) -> Self | None:
        if not (copies := saved.longest_first(sizes)):
            return None
        return cls(saved, copies[0], copies[0].size(sizes) or 0, copies[1 : 1 + MOST_SPARES])

    @property
    def name(self) -> str:
        return f"Session {redact(self.saved.name)[:60]!r} in checkpoint {self.copy.place.checkpoint}"

    @property
    def key(self) -> str:
        return digest("checkpoints", self.saved.name, length=20)

    @property
    def state(self) -> str:
        checkpoints = (copy.place.checkpoint for copy in self.saved.copies)
        return f"{READERS_VERSION} {self.size} {digest(*self.copy.blobs, *sorted(set(checkpoints)))}"

    def is_news(self, state: str) -> bool:
        """A session gets shorter when its last checkpoint is deleted, and its cases outlive that."""
        version, size, _ = state.split(" ") if state.count(" ") == 2 else ("", "", "")
        return state != self.state and not (version == READERS_VERSION and size.isdecimal() and int(size) > self.size)


class SessionReader:
    def __init__(self, workspace: Workspace, authors: Authors, folder: Path, advance: Callable[[int], None]) -> None:
        self.workspace, self.authors, self.folder, self.advance = workspace, authors, folder, advance
        owners, prefix = transcripts.owners(workspace.store), workspace.settings.proposals.branch_prefix
        self.surroundings = Surroundings(CommittedCheckout(workspace.git), "", owners, prefix, keeps_talk=True)
        self.done = Ingested()
        self.failures: dict[str, str] = {}
        """By session, the first."""
        self.worth_retrying = False
        self.forgotten = self.idle = 0

    def read_all(self, unread: Sequence[Unread]) -> Ingested:
        waiting = {one.saved.name: one for one in unread}
        turn: list[Unread] = []
        while waiting or turn:
            turn = turn or [waiting.pop(next(iter(waiting)))]
            if parent := self._try(turn[-1], waiting):
                turn.append(waiting.pop(parent))
            else:
                turn.pop()
        notes = self.done.notes[:MOST_NOTES]
        if self.failures:
            first = next(iter(self.failures.values()))
            notes.append(f"Not read: {counted(len(self.failures), 'transcript')} in checkpoints. {first}")
        if self.idle:
            notes.append(f"Sessions in checkpoints that only repeat others, or hold nothing: {self.idle}.")
        if self.forgotten:
            notes.append(f"Cases in checkpoints left out because they were forgotten: {self.forgotten}.")
        # They quote transcripts, and the Action and the App publish them.
        return replace(self.done, notes=list(map(redact, notes)), skipped_at=self.done.skipped_at[:MOST_PLACES])

    def _try(self, one: Unread, waiting: Collection[str]) -> str | None:
        """Returns the waiting session that must be read first, if this is its fork and repeats its prompts."""
        known = len(self.surroundings.owners)
        try:
            for copy in (one.copy, *one.spares):
                with as_file(self.workspace.git, one.saved, copy, self.folder) as path:
                    if (parent := parent_in(path)) in waiting:
                        return parent
                    if (cases := self._cases(one._replace(copy=copy), path)) is not None:
                        break
        except (GitError, OSError) as error:
            self.failures.setdefault(one.key, f"{one.name} could not be copied to {tempfile.gettempdir()}: {error}")
            self.worth_retrying = True
        else:
            self._store(one, cases or [], dict(islice(self.surroundings.owners.items(), known, None)))
        return None

    def _cases(self, one: Unread, path: Path) -> list[Case] | None:
        """None if it cannot be read."""
        remarks = Remarks()
        try:
            agent = agent_of(path)
            cases = list(read_cases(path, agent, self.surroundings, remarks, self.advance))
        except InputError as error:
            self.failures.setdefault(one.key, str(error).replace(str(path), one.name))
            return None
        except Exception as error:  # Nobody can mend a pushed transcript, and it would stop every later `detect`.
            self.failures.setdefault(one.key, f"{one.name} met a fault in wellworn ({type(error).__name__}).")
            return None
        places, notes = (
            [text.replace(str(path), one.name) for text in said] for said in (remarks.places, remarks.notes)
        )
        self.done += Ingested({agent: 1}, skipped=remarks.skipped, skipped_at=places, notes=notes)
        self.idle += not cases
        return cases

    def _store(self, one: Unread, read: Sequence[Case], owners: Mapping[str, str]) -> None:
        store, names = self.workspace.store, self.authors.names_of(one.saved)
        actor, prefixes = next(iter(names), None), (BRANCH_PREFIX, self.surroundings.branch_prefix)
        cases = [
            prepared(case.but(actor=actor, unverified=True))
            for case in with_checkpoints(read, one.saved.copies)
            if not (case.branch and case.branch.startswith(prefixes) and names_a_proposal(case.branch))
        ]
        with store.write():
            is_forgotten = any(forgotten.has(store, "actor", pseudonym(name)) for name in names)
            kept = [] if is_forgotten else forgotten.without(store, cases)
            changed = save_cases(store, kept)
            transcripts.save_states(store, {one.key: one.state})
            transcripts.save_owners(store, owners)
        self.done += Ingested(cases=len(kept), successes=sum(case.success for case in kept), changed=changed)
        self.forgotten += len(cases) - len(kept)
