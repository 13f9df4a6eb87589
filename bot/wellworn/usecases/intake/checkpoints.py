"""Stores the sessions in Entire's checkpoints that are new or have grown."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from wellworn.model.hashes import digest
from wellworn.sources.checkpoints.authors import Authors
from wellworn.sources.checkpoints.copies import MAX_PARTS, MAX_TRANSCRIPT_BYTES, newest
from wellworn.sources.checkpoints.fetching import BY_HAND, uses_entire
from wellworn.sources.checkpoints.listing import Tip, checkpoint_tips, saved_sessions, sizes_here
from wellworn.sources.discovery import READERS_VERSION
from wellworn.sources.git import GitError
from wellworn.sources.partial_clone import PartialCloneError
from wellworn.store import transcripts
from wellworn.store.database import Store
from wellworn.usecases.intake.outcome import Ingested
from wellworn.usecases.intake.saved_sessions import SessionReader, Unread
from wellworn.usecases.workspace import Workspace
from wellworn.wording import counted

ALL = "checkpoints"
"""Among the transcripts' states, that of all the refs together: their hash, the sessions read, the blobs missed."""


def take_in_checkpoints(workspace: Workspace, *, asked: bool = False) -> Ingested:
    """Each session is stored once it is read, so a run that is cut off carries on where it stopped."""
    if not workspace.settings.mining.checkpoints:
        return Ingested()
    try:
        if tips := checkpoint_tips(workspace.git):
            return _take_in(workspace, tips)
    except (GitError, PartialCloneError) as error:
        return Ingested(notes=[f"Entire's checkpoints could not be read. {error}"])
    if asked and uses_entire(workspace.git):
        return Ingested(notes=[f"This repository uses Entire, and the clone has no checkpoints. Try: {BY_HAND}"])
    return Ingested()


def were_read(store: Store, tips: Mapping[str, str]) -> bool:
    """`tips` has each commit by its ref."""
    return transcripts.state(store, ALL).startswith(f"{_state_of(tips)} ")


def _state_of(tips: Mapping[str, str]) -> str:
    return digest(READERS_VERSION, *(f"{ref} {commit}" for ref, commit in sorted(tips.items())))


def _take_in(workspace: Workspace, tips: Sequence[Tip]) -> Ingested:
    git, refs = workspace.git, _state_of({tip.ref: tip.commit for tip in tips})
    if (state := transcripts.state(workspace.store, ALL)).startswith(f"{refs} "):
        _, count, *missed = state.split()
        # A clone that was damaged or half fetched can be mended with no ref moving.
        if count.isdecimal() and not (missed and sizes_here(git, missed)):
            return Ingested(unchanged_files=int(count))

    sessions, states = saved_sessions(git, tips), transcripts.states(workspace.store)
    git.fetch_files([blob for saved in newest(sessions, {}) for blob in saved.latest_blobs()])
    sizes = sizes_here(git, {blob for saved in sessions for copy in saved.copies for blob in copy.blobs})
    wanted = set(newest(sessions, sizes))
    here = [one for saved in sessions if saved in wanted and (one := Unread.of(saved, sizes))]
    unread = [one for one in here if one.is_news(states.get(one.key, ""))]

    with (
        tempfile.TemporaryDirectory() as folder,
        workspace.progress.stage("Reading checkpoints", sum(one.size for one in unread)) as advance,
    ):
        reader = SessionReader(workspace, Authors(git, tips), Path(folder), advance)
        done = reader.read_all(unread)
    if not reader.worth_retrying:
        missed = sorted({blob for saved in wanted for blob in saved.latest_blobs()[:MAX_PARTS]} - sizes.keys())
        transcripts.save_states(workspace.store, {ALL: " ".join([refs, str(len(here)), *missed])})
    notes = _left_out(len(sessions), len(wanted), len(here))
    return done + Ingested(unchanged_files=len(here) - len(unread), notes=notes)


def _left_out(found: int, wanted: int, here: int) -> list[str]:
    notes = [] if found else ["Entire's checkpoints hold no session in a layout that wellworn knows."]
    if wanted < found:
        notes.append(f"Of the {found:,} sessions in Entire's checkpoints, only the newest {wanted:,} are read.")
    if here < wanted:
        notes.append(
            f"Not read: {counted(wanted - here, 'session')} in Entire's checkpoints whose transcript is empty, "
            f"is not in this clone, or is over {MAX_TRANSCRIPT_BYTES >> 20} MB or {MAX_PARTS} parts."
        )
    return notes
