"""Finds the files to ingest: under the paths that a person names, or wherever the agents keep their sessions."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wellworn.errors import InputError
from wellworn.model.hashes import digest
from wellworn.sources.formats import FORMATS_READ, Remarks, UnknownFormatError, first_session, format_of
from wellworn.sources.transcripts.agents import AGENTS
from wellworn.sources.transcripts.checkout import Checkout

SUFFIXES = (".jsonl", ".json", ".ndjson")
READERS_VERSION = "2"
"""Raise it when the readers get more from the same file, so that every session is read again."""


class Found(NamedTuple):
    path: Path
    format: str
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
            found.append(Found(path, kind, named=True))
        else:
            remarks.notes.append(f"{path} is empty.")
    return found


def new_sessions(checkout: Checkout, states: Mapping[str, str], remarks: Remarks) -> tuple[list[Found], int]:
    """This repository's transcripts that are new or have grown, and how many others are as they were when read."""
    found, unchanged, unreadable = [], 0, []
    for agent in AGENTS.values():
        for path in _oldest_first([path for path in agent.files() if path.is_file()]):
            try:
                details = path.stat()
                state = f"{READERS_VERSION} {details.st_size} {details.st_mtime_ns}"
                if states.get(path_digest(path)) == state:
                    unchanged += 1
                elif (kind := format_of(path)) in AGENTS and kind:
                    session = first_session(path, kind)
                    if session and checkout.located(session):
                        found.append(Found(path, kind, state=state))
            except (InputError, OSError) as error:
                unreadable.append(error)
    _note_unread(unreadable, remarks)
    return found, unchanged


def path_digest(path: Path) -> str:
    return digest(str(path), length=20)


def _in_folder(folder: Path, remarks: Remarks) -> Iterator[Found]:
    files = [path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES and path.is_file()]
    # Claude Code keeps a note about each sub-agent beside its transcript.
    files = _oldest_first([path for path in files if not path.name.endswith(".meta.json")])
    unknown: list[Exception] = []
    for path in files:
        try:
            if kind := format_of(path):
                yield Found(path, kind)
        except UnknownFormatError as error:
            unknown.append(error)
    if len(unknown) == len(files):
        raise InputError(
            str(unknown[0]) if unknown else f"{folder} holds no {' or '.join(SUFFIXES)} file. {FORMATS_READ}"
        )
    _note_unread(unknown, remarks)


def _oldest_first(files: list[Path]) -> list[Path]:
    """So that a parent is read before its forks, as a rule."""
    return sorted(files, key=lambda path: (path.stat().st_mtime_ns, path))


def _note_unread(errors: Sequence[Exception], remarks: Remarks) -> None:
    if errors:
        count = "1 file was" if len(errors) == 1 else f"{len(errors)} files were"
        remarks.notes.append(f"{count} not read. {errors[0]}")
