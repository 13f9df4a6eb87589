"""What hooks remember from one call to the next. It is in the git folder, where every installation finds the same."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

FOLDER = "wellworn-hooks"
KEPT_SECONDS = 30 * 24 * 3600
SAME_EVENT_SECONDS = 3


class Marks:
    """One session's. Each is an empty file, since two hooks may run at once and only one of them can make it."""

    def __init__(self, git_folder: Path, session: str) -> None:
        self.folder = git_folder / FOLDER / "sessions" / _file_name(session)

    def claim(self, name: str) -> bool:
        """True only for the first to ask."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            self._file(name).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    def claim_anew(self, name: str) -> bool:
        """For what can happen again: true only for the first to ask each time."""
        last = self.time_of(name)
        if (last and 0 <= time.time() - last < SAME_EVENT_SECONDS) or not self.claim(f"{name} after {last}"):
            return False
        self.set(name)
        return True

    def set(self, name: str) -> None:
        if not self.claim(name):
            self._file(name).touch()

    def drop(self, name: str) -> None:
        self._file(name).unlink(missing_ok=True)

    def time_of(self, name: str) -> float:
        """0 if it was never set."""
        try:
            return self._file(name).stat().st_mtime
        except FileNotFoundError:
            return 0

    def _file(self, name: str) -> Path:
        return self.folder / _file_name(name)


def forget_old_sessions(git_folder: Path) -> None:
    for folder in (git_folder / FOLDER).glob("sessions/*"):
        with suppress(OSError):  # Another hook is at it too.
            if time.time() - folder.stat().st_mtime > KEPT_SECONDS:
                for mark in folder.iterdir():
                    mark.unlink()
                folder.rmdir()


def read_note(git_folder: Path, name: str) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    try:
        note = json.loads((git_folder / FOLDER / f"{name}.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return note if isinstance(note, dict) else {}


def write_note(git_folder: Path, name: str, note: dict[str, Any]) -> None:
    from wellworn.sources.whole_file import write_whole

    (git_folder / FOLDER).mkdir(exist_ok=True)
    write_whole(git_folder / FOLDER / f"{name}.json", json.dumps(note))


def checkout_at(folder: str) -> tuple[Path, Path] | None:
    """The work tree that holds the folder, and the git folder that it shares with the others. Starting git is slow."""
    here = Path(folder).resolve()
    if not (top := next((one for one in (here, *here.parents) if (one / ".git").exists()), None)):
        return None
    own = top / ".git"
    if own.is_file():
        own = top / _line_of(own).removeprefix("gitdir: ")
    return top, (own / _line_of(own / "commondir") if (own / "commondir").is_file() else own).resolve()


def _line_of(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).rstrip("\r\n")


def _file_name(name: str) -> str:
    plain = "".join(one for one in name[:60] if one.isascii() and one.isalnum())
    return f"{plain}-{crc32(name.encode(errors='replace')):08x}"
