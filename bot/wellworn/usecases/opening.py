"""The one way from a clone to its workspace. It reads in what was merged, so no use case has to."""

import math
import threading
import time
from pathlib import Path

from wellworn.sources.git import Git
from wellworn.sources.refs import refs_stamp
from wellworn.sources.settings_file import read_settings
from wellworn.store.database import Database, Store
from wellworn.usecases.clones import repository_of
from wellworn.usecases.default_branch.entries import refresh_entries
from wellworn.usecases.workspace import Progress, Workspace

LOOK_AGAIN_SECONDS = 30
"""How long a merge can go unseen that `refs_stamp` misses."""


class OpenClone:
    """A clone, for the person who is running wellworn. Keep this, and ask it for the workspace at each request."""

    def __init__(self, path: Path, database: Database | None = None, progress: Progress | None = None) -> None:
        git = Git.open(path)
        settings = read_settings(git)
        self.database, progress = database or Database(), progress or Progress()
        known = repository_of(git, self.database, progress.warn)
        actor = git.maybe("config", "--get", "user.name") or "local user"
        self._workspace = Workspace(Store(self.database, known.id), known.name, git, settings, actor, progress)
        self._common_dir, self._turn = git.common_dir(), threading.Lock()
        self._refs: tuple[int, ...] = ()
        self._looked_at = -math.inf

    def workspace(self, needs_patterns: bool = True) -> Workspace:
        """Its patterns agree with the default branch. Work that needs none is spared the wait, and any failure."""
        if needs_patterns:
            with self._turn:
                # Asking git takes longer than all the rest of a recall, so it is not asked while no branch has moved.
                refs = refs_stamp(self._common_dir)
                if refs != self._refs or time.monotonic() - self._looked_at > LOOK_AGAIN_SECONDS:
                    refresh_entries(self._workspace)
                    self._refs, self._looked_at = refs, time.monotonic()
        return self._workspace


def open_workspace(path: Path, database: Database | None = None, progress: Progress | None = None) -> Workspace:
    """For one piece of work."""
    return OpenClone(path, database, progress).workspace()
