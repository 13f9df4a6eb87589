"""The App's bare clones. They are only a cache: any of them may be deleted between two jobs."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from wellworn.model.hashes import digest
from wellworn.sources.git import Git, GitError, config_variables
from wellworn.sources.partial_clone import FETCH_SECONDS

KEEP_SECONDS = 6 * 3600
KEEP_COUNT = 32
# A stalled transfer ends, no credential helper is asked or told, and no process outlives the job.
SETTINGS = {
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "120",
    "credential.helper": "",
    "gc.autoDetach": "false",
    "maintenance.autoDetach": "false",
}


@dataclass(frozen=True)
class Remote:
    id: int
    url: str
    branch: str
    authorization: str = field(repr=False)


@dataclass(frozen=True)
class Clones:
    folder: Path

    @classmethod
    def of(cls, database: object) -> Self:
        """Apps with different databases may share a machine, and must not sweep away each other's clones."""
        return cls(user_cache_path("wellworn", appauthor=False) / "clones" / digest(str(database)))

    @contextmanager
    def fresh(self, remote: Remote) -> Iterator[Git]:
        """A clone whose HEAD is the remote's default branch as it is now. It has no commit if the remote has none."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.folder / f"{remote.id}.git"
        with self._lock(remote.id):
            header = (f"http.{remote.url}.extraHeader", remote.authorization)
            git = Git(path, config_variables([*SETTINGS.items(), header]))
            try:
                _fetch(git, remote)
            except GitError:
                # It may be what a killed worker left: half made, or locked.
                shutil.rmtree(path, ignore_errors=True)
                raise
            path.touch()
            yield git

    def sweep(self, is_installed: Callable[[int], bool]) -> None:
        """Deletes the clones of repositories that have left, and all but the most recently used of the rest."""
        used = {}
        for path in self.folder.glob("*.git"):
            with suppress(FileNotFoundError):
                used[path] = path.stat().st_mtime
        for place, path in enumerate(sorted(used, key=used.__getitem__, reverse=True)):
            if place >= KEEP_COUNT or used[path] < time.time() - KEEP_SECONDS or not is_installed(int(path.stem)):
                with suppress(Timeout), self._lock(int(path.stem)).acquire(timeout=0):
                    shutil.rmtree(path, ignore_errors=True)

    def _lock(self, repository: int) -> FileLock:
        return FileLock(self.folder / f"{repository}.lock")


def _fetch(git: Git, remote: Remote) -> None:
    branch = f"refs/heads/{remote.branch}"
    with suppress(OSError):
        if (git.path / "HEAD").read_bytes() != f"ref: {branch}\n".encode():
            shutil.rmtree(git.path)
    if not (git.path / "HEAD").exists():
        git.path.mkdir(exist_ok=True)
        git.run("init", "--quiet", "--bare", "--template=", f"--initial-branch={remote.branch}")
    try:
        git.run("fetch", "--quiet", "--no-tags", "--", remote.url, f"+{branch}:{branch}", timeout=FETCH_SECONDS)
    except GitError as error:
        if "couldn't find remote ref" not in str(error) or git.find_commit("HEAD"):
            raise
