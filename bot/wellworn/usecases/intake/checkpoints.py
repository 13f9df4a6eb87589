"""Stores the sessions in Entire's checkpoints that are new or have grown."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wellworn.errors import InputError
from wellworn.model.case import Case
from wellworn.model.hashes import digest
from wellworn.model.proposal import BRANCH_PREFIX, names_a_proposal
from wellworn.safety.redact import pseudonym
from wellworn.sources.checkpoints.authors import Authors
from wellworn.sources.checkpoints.carriers import with_checkpoints
from wellworn.sources.checkpoints.copies import MAX_TRANSCRIPT_BYTES, Copy, Saved, newest
from wellworn.sources.checkpoints.listing import Tip, checkpoint_tips, saved_sessions, sizes_here
from wellworn.sources.checkpoints.reading import CommittedCheckout, as_file
from wellworn.sources.discovery import READERS_VERSION
from wellworn.sources.formats import Remarks, first_session, format_of, read_cases
from wellworn.sources.git import GitError
from wellworn.sources.partial_clone import PartialCloneError
from wellworn.sources.transcripts.agents import AGENTS
from wellworn.sources.transcripts.sessions import Surroundings
from wellworn.store import forgotten, transcripts
from wellworn.usecases.intake.outcome import Ingested
from wellworn.usecases.intake.saving import prepared, save_cases
from wellworn.usecases.workspace import Workspace
from wellworn.wording import counted

ALL = "checkpoints"
"""Among the transcripts' states, that of all the refs together."""


class _Unread(NamedTuple):
    saved: Saved
    copy: Copy
    size: int

    @property
    def key(self) -> str:
        return digest(ALL, self.saved.name, length=20)

    @property
    def state(self) -> str:
        checkpoints = (copy.place.checkpoint for copy in self.saved.copies)
        return f"{READERS_VERSION} {self.size} {digest(*self.copy.blobs, *sorted(set(checkpoints)))}"

    def is_news(self, state: str) -> bool:
        """A session gets shorter when its last checkpoint is deleted, and its cases outlive that."""
        version, size, _ = state.split(" ") if state.count(" ") == 2 else ("", "", "")
        return state != self.state and not (version == READERS_VERSION and size.isdecimal() and int(size) > self.size)


def take_in_checkpoints(workspace: Workspace) -> Ingested:
    """Each session is stored once it is read, so a run that is cut off carries on where it stopped."""
    try:
        tips = checkpoint_tips(workspace.git) if workspace.settings.mining.checkpoints else []
        return _take_in(workspace, tips) if tips else Ingested()
    except (GitError, PartialCloneError) as error:
        return Ingested(notes=[f"Entire's checkpoints could not be read. {error}"])


def _take_in(workspace: Workspace, tips: Sequence[Tip]) -> Ingested:
    git, states = workspace.git, transcripts.states(workspace.store)
    refs = digest(READERS_VERSION, *(f"{tip.ref} {tip.commit}" for tip in tips))
    last_refs, _, count = states.get(ALL, "").partition(" ")
    if last_refs == refs and count.isdecimal():
        return Ingested(unchanged_files=int(count))

    sessions = saved_sessions(git, tips)
    git.fetch_files([blob for saved in newest(sessions, {}) for blob in saved.latest_blobs()])
    sizes = sizes_here(git, {blob for saved in sessions for copy in saved.copies for blob in copy.blobs})
    wanted = set(newest(sessions, sizes))
    here = [_Unread(s, copy, copy.size(sizes) or 0) for s in sessions if s in wanted and (copy := s.longest(sizes))]
    unread = [one for one in here if one.is_news(states.get(one.key, ""))]

    with (
        tempfile.TemporaryDirectory() as folder,
        workspace.progress.stage("Reading checkpoints", sum(one.size for one in unread)) as advance,
    ):
        reader = _Reader(workspace, Authors(git, tips), Path(folder), advance)
        reader.read_all(unread)
    if not reader.worth_retrying:
        transcripts.save_states(workspace.store, {ALL: f"{refs} {len(here)}"})
    notes = _left_out(len(sessions), len(wanted), len(here))
    return reader.outcome() + Ingested(unchanged_files=len(here) - len(unread), notes=notes)


def _left_out(found: int, wanted: int, here: int) -> list[str]:
    notes = [] if found else ["Entire's checkpoints hold no session in a layout that wellworn knows."]
    if wanted < found:
        notes.append(f"Of the {found:,} sessions in Entire's checkpoints, only the newest {wanted:,} are read.")
    if here < wanted:
        notes.append(
            f"Not read: {counted(wanted - here, 'session')} in Entire's checkpoints whose transcript is empty, "
            f"is not in this clone, or is over {MAX_TRANSCRIPT_BYTES >> 20} MB."
        )
    return notes


class _Reader:
    def __init__(self, workspace: Workspace, authors: Authors, folder: Path, advance: Callable[[int], None]) -> None:
        self.workspace, self.authors, self.folder, self.advance = workspace, authors, folder, advance
        owners, prefix = transcripts.owners(workspace.store), workspace.settings.proposals.branch_prefix
        self.surroundings = Surroundings(CommittedCheckout(workspace.git), "", owners, prefix)
        self.done = Ingested()
        self.failures: list[str] = []
        self.worth_retrying = False
        self.forgotten = 0

    def read_all(self, unread: Sequence[_Unread]) -> None:
        waiting = {one.saved.name: one for one in unread}
        turn: list[_Unread] = []
        while waiting or turn:
            turn = turn or [waiting.pop(next(iter(waiting)))]
            if parent := self._read(turn[-1], waiting):
                turn.append(waiting.pop(parent))
            else:
                turn.pop()

    def outcome(self) -> Ingested:
        notes = self.done.notes[:3]
        if self.failures:
            notes.append(f"Not read: {counted(len(self.failures), 'transcript')} in checkpoints. {self.failures[0]}")
        if self.forgotten:
            notes.append(f"Cases in checkpoints left out because they were forgotten: {self.forgotten}.")
        self.done.notes = notes
        return self.done

    def _read(self, one: _Unread, waiting: Mapping[str, _Unread]) -> str | None:
        """Or returns the waiting session that must be read first, since a fork repeats its parent's prompts."""
        remarks, known = Remarks(), len(self.surroundings.owners)
        name = f"session {one.saved.name[:60]!r} in checkpoint {one.copy.place.checkpoint}"
        try:
            with as_file(self.workspace.git, one.saved, one.copy, self.folder) as path:
                try:
                    kind = format_of(path)
                    # A file of cases here could claim any reward, and replace any stored case.
                    if kind is None or kind not in AGENTS:
                        raise InputError(f"{path} is no agent's transcript.")
                    if (session := first_session(path, kind)) and session.parent in waiting:
                        return session.parent
                    cases = list(read_cases(path, kind, self.surroundings, remarks, self.advance))
                    self.done += Ingested({kind: 1})
                except InputError as error:
                    self.failures.append(str(error).replace(str(path), name.capitalize()))
                    cases = []
        except (InputError, OSError) as error:
            self.failures.append(f"The {name} could not be copied to {tempfile.gettempdir()}: {error}")
            self.worth_retrying = True
            return None
        places, notes = ([text.replace(str(path), name) for text in said] for said in (remarks.places, remarks.notes))
        self.done += Ingested(skipped=remarks.skipped, skipped_at=places[: 20 - len(self.done.skipped_at)], notes=notes)
        self._store(one, cases, dict(islice(self.surroundings.owners.items(), known, None)))
        return None

    def _store(self, one: _Unread, read: Sequence[Case], owners: Mapping[str, str]) -> None:
        store, names = self.workspace.store, self.authors.names_of(one.saved)
        actor, prefixes = next(iter(names), None), (BRANCH_PREFIX, self.surroundings.branch_prefix)
        cases = [
            prepared(case.but(actor=actor, unverified=True))
            for case in with_checkpoints(read, one.saved.copies)
            if not (case.branch and case.branch.startswith(prefixes) and names_a_proposal(case.branch))
        ]
        with store.write():
            kept = forgotten.without(store, cases)
            if not all(forgotten.without(store, [c.but(actor=pseudonym(name))]) for name in names for c in kept[:1]):
                kept = []
            changed = save_cases(store, kept)
            transcripts.save_states(store, {one.key: one.state})
            transcripts.save_owners(store, owners)
        self.done += Ingested(cases=len(kept), successes=sum(case.success for case in kept), changed=changed)
        self.forgotten += len(cases) - len(kept)
