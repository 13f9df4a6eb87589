"""Finds the files to ingest: under the paths that a person names, or wherever the agents keep their sessions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wellworn.errors import InputError
from wellworn.model.hashes import digest
from wellworn.sources.formats import FORMATS_READ, Remarks, UnknownFormatError, first_session, format_of
from wellworn.sources.lines import Stamp
from wellworn.sources.packed import DamagedFileError, plain_name
from wellworn.sources.transcripts import opencode_database, opencode_files
from wellworn.sources.transcripts.agents import AGENTS, storage_of
from wellworn.sources.transcripts.checkout import Checkout

SUFFIXES = (".jsonl", ".json", ".ndjson")
READERS_VERSION = "2"
"""Raise it when the readers get more from the same file, so that every session is read again."""


class Found(NamedTuple):
    path: Path
    format: str
    size: int
    named: bool = False
    """Whether a person named this very file, so that not reading it is an error."""
    state: str = ""


def named_files(paths: Sequence[Path], remarks: Remarks) -> list[Found]:
    found: list[Found] = []
    for path in dict.fromkeys(paths):
        if path.is_dir():
            found += _in_folder(path, remarks)
        elif not path.is_file():
            raise InputError(f"{path} is not a regular file." if path.exists() else f"There is no file {path}.")
        elif kind := format_of(path):
            found += (Found(one, kind, stamp.size, named=one == path) for one, stamp in _transcripts(path))
        else:
            remarks.notes.append(f"{path} is empty.")
    return found


def new_sessions(checkout: Checkout, states: Mapping[str, str], remarks: Remarks) -> tuple[list[Found], int]:
    """This repository's transcripts that are new or have grown, and how many others are as they were when read."""
    found, unchanged = [], 0
    unreadable: list[Exception] = []
    for agent in AGENTS.values():
        for path, stamp in _oldest_first(agent.files(), unreadable):
            try:
                state = f"{READERS_VERSION} {stamp.size} {stamp.changed_ns}"
                if states.get(path_digest(path)) == state:
                    unchanged += 1
                elif (kind := format_of(path)) in AGENTS and kind:
                    session = first_session(path, kind)
                    if session and checkout.located(session):
                        found.append(Found(path, kind, stamp.size, state=state))
            except (InputError, OSError) as error:
                unreadable.append(error)
    _note_unread(unreadable, remarks)
    return found, unchanged


def path_digest(path: Path) -> str:
    return digest(str(path), length=20)


def _in_folder(folder: Path, remarks: Remarks) -> Iterator[Found]:
    unknown: list[Exception] = []
    has_known = False
    for path, stamp in _oldest_first(filter(_may_hold_cases, folder.rglob("*")), unknown):
        try:
            if kind := format_of(path):
                yield Found(path, kind, stamp.size)
            has_known = True
        except (UnknownFormatError, DamagedFileError) as error:
            unknown.append(error)
    if not has_known:
        raise InputError(
            str(unknown[0]) if unknown else f"{folder} holds no {' or '.join(SUFFIXES)} file. {FORMATS_READ}"
        )
    _note_unread(unknown, remarks)


def _may_hold_cases(path: Path) -> bool:
    # Claude Code keeps a note about each sub-agent beside its transcript.
    if path.name.endswith(".meta.json") or opencode_files.is_piece(path):
        return False
    return plain_name(path).suffix.lower() in SUFFIXES or path.match(opencode_database.NAME)


def _oldest_first(files: Iterable[Path], unreadable: list[Exception]) -> list[tuple[Path, Stamp]]:
    """Their transcripts, so that a parent is read before its forks, as a rule."""
    present = {path for path in files if path.is_file() and path.suffix != ".tmp"}
    stamped = []
    for path in sorted(present):
        # Where Codex has left both forms of a rollout, it goes on writing the plain one.
        if plain_name(path) == path or plain_name(path) not in present:
            try:
                stamped += _transcripts(path)
            except (InputError, OSError) as error:
                unreadable.append(error)
    return sorted(stamped, key=lambda one: one[1].changed_ns)


def _transcripts(file: Path) -> list[tuple[Path, Stamp]]:
    if storage := storage_of(file):
        return [(path, storage.stamp(path)) for path in storage.transcripts(file)]
    details = file.stat()
    return [(file, Stamp(details.st_size, details.st_mtime_ns))]


def _note_unread(errors: Sequence[Exception], remarks: Remarks) -> None:
    if errors:
        count = "1 file was" if len(errors) == 1 else f"{len(errors)} files were"
        remarks.notes.append(f"{count} not read. {errors[0]}")
