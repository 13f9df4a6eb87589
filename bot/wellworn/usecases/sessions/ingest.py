"""Reads case files, outcome events and agents' transcripts into the store."""

import errno
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wellworn.errors import InputError, WellwornError
from wellworn.model.case import Case
from wellworn.sources.discovery import Found, named_files, new_sessions, path_digest
from wellworn.sources.formats import Remarks, read_cases
from wellworn.sources.transcripts.agents import AGENTS
from wellworn.sources.transcripts.checkout import Checkout
from wellworn.sources.transcripts.sessions import Surroundings
from wellworn.store import cases as stored_cases
from wellworn.store import forgotten, transcripts
from wellworn.usecases.intake.checkpoints import take_in_checkpoints
from wellworn.usecases.intake.outcome import Ingested
from wellworn.usecases.intake.saving import prepared, save_cases
from wellworn.usecases.workspace import Workspace

BATCH_BYTES = 2 * 2**20


def ingest(workspace: Workspace, paths: Sequence[Path] = ()) -> Ingested:
    """With no paths, reads what is new in this repository's sessions on this machine, and in its checkpoints."""
    done = _ingest_files(workspace, paths)
    return done if paths else done + take_in_checkpoints(workspace, asked=True)


def _ingest_files(workspace: Workspace, paths: Sequence[Path]) -> Ingested:
    """Stores all or nothing."""
    store, remarks = workspace.store, Remarks()
    checkout = Checkout(workspace.git, [agent.personal_instructions() for agent in AGENTS.values()])
    if paths:
        found, unchanged = named_files(paths, remarks), 0
    else:
        found, unchanged = new_sessions(checkout, transcripts.states(store), remarks)
    known_owners = transcripts.owners(store)
    surroundings = Surroundings(
        checkout, workspace.actor, dict(known_owners), workspace.settings.proposals.branch_prefix
    )
    done = Ingested(dict(Counter(file.format for file in found)), unchanged)

    # Cases wait in a file, redacted, so that neither memory nor the store's write lock is held while reading.
    with _scratch_file() as waiting:
        spool = _Spool(waiting)
        with workspace.progress.stage("Reading", sum(file.size for file in found)) as advance:
            for file in found:
                spool.add(map(prepared, _cases_in(file, surroundings, remarks, advance)))
        with store.write():
            tally: Counter[str] = Counter()
            for batch in spool.batches():
                kept = forgotten.without(store, batch)
                done.changed += save_cases(store, kept)
                done.cases += len(kept)
                done.successes += sum(case.success for case in kept)
                tally.update(forgotten=len(batch) - len(kept), sessionless=sum(not case.session for case in kept))
            transcripts.save_states(store, {path_digest(file.path): file.state for file in found if file.state})
            transcripts.save_owners(store, dict(surroundings.owners.items() - known_owners.items()))

    done.skipped, done.skipped_at = remarks.skipped, remarks.places
    done.notes = [*remarks.notes, *_notes(tally["sessionless"], tally["forgotten"], spool.replaced)]
    return done


def store_cases(workspace: Workspace, cases: Iterable[Case]) -> int:
    """The one door for every case that is not from history. Returns how many were new or different."""
    ready = list(map(prepared, cases))
    with workspace.store.write():
        return save_cases(workspace.store, forgotten.without(workspace.store, ready))


def ingested_cases(workspace: Workspace, name: str | None = None) -> list[Case]:
    """Oldest first. `name` keeps only the case or the session with that id."""
    cases = [
        case
        for case in stored_cases.load(workspace.store, history=False)
        if not name or name in (case.id, case.session)
    ]
    if name and not cases:
        raise InputError(
            f"There is no case or session '{name}' in this repository's store. `wellworn cases` lists them."
        )
    return cases


@contextmanager
def _scratch_file() -> Iterator[IO[bytes]]:
    try:
        with tempfile.TemporaryFile() as file:
            yield file
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise WellwornError(
            f"Cannot write in {tempfile.gettempdir()}: {error.strerror}. Nothing was stored. "
            "Make room, or set TMPDIR to another folder."
        ) from None


class _Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.places: dict[str, tuple[int, int]] = {}
        """By id, the offset and the hash of its latest line."""
        self.replaced = 0

    def add(self, cases: Iterable[Case]) -> None:
        for case in cases:
            line = case.model_dump_json(exclude_defaults=True).encode() + b"\n"
            earlier = self.places.get(case.id)
            self.replaced += bool(earlier and earlier[1] != hash(line) and case.origin != "session")
            self.places[case.id] = (self.file.tell(), hash(line))
            self.file.write(line)

    def batches(self) -> Iterator[list[Case]]:
        batch, size = [], 0
        for offset, _ in self.places.values():
            self.file.seek(offset)
            batch.append(Case.model_validate_json(line := self.file.readline()))
            if (size := size + len(line)) > BATCH_BYTES:
                yield batch
                batch, size = [], 0
        yield batch


def _cases_in(file: Found, around: Surroundings, remarks: Remarks, advance: Callable[[int], None]) -> Iterator[Case]:
    count = 0
    try:
        for case in read_cases(file.path, file.format, around, remarks, advance):
            count += 1
            yield case
    except InputError as error:
        if file.named or file.format not in AGENTS:
            raise
        remarks.notes.append(str(error))
    if file.named and not count and file.format in AGENTS:
        remarks.notes.append(f"{file.path} gave no case: no tool call of its own session has a result.")


def _notes(sessionless: int, left_out: int, replaced: int) -> Iterator[str]:
    if sessionless:
        yield (
            f'Cases with no "session": {sessionless}. Nothing shows that they are independent, '
            "so those of one actor, or of none, count as one witness."
        )
    if left_out:
        yield f"Cases left out because they were forgotten: {left_out}."
    if replaced:
        yield f"Cases replaced by a later one with the same id: {replaced}."
