"""wellworn for Python programs. Only the names in `__all__` are kept stable from one release to the next."""

import os
from pathlib import Path
from typing import Self

from wellworn.checking.findings import Finding
from wellworn.errors import InputError, ProposeError, WellwornError
from wellworn.model.claim import Held, Step
from wellworn.model.pattern import Pattern
from wellworn.model.proposal import Proposal
from wellworn.model.status import Status
from wellworn.store.database import Database
from wellworn.usecases.agents.recall import recall
from wellworn.usecases.checks.check import Question, check
from wellworn.usecases.opening import OpenClone
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.patterns.explain import explain, list_patterns
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.sessions.ingest import ingest

__all__ = [
    "Finding",
    "Held",
    "InputError",
    "Pattern",
    "Proposal",
    "ProposeError",
    "Repository",
    "Status",
    "Step",
    "WellwornError",
]


class Repository:
    """A git repository and its part of the store. Close it, or use it in a `with` block."""

    def __init__(self, path: str | os.PathLike[str] = ".", *, database_url: str | None = None) -> None:
        self._database = Database(database_url)
        try:
            self._clone = OpenClone(Path(path), self._database)
        except WellwornError:
            self.close()
            raise

    def ingest(self, *paths: str | os.PathLike[str]) -> int:
        """Stores the cases in these files or folders, or else this repository's sessions. Returns how many changed."""
        return ingest(self._clone.workspace(needs_patterns=False), [Path(path) for path in paths]).changed

    def detect(self, rev: str = "HEAD") -> list[Pattern]:
        """Mines up to this commit. Returns the patterns that passed the proof, best first."""
        return detect(self._clone.workspace(), rev).patterns

    def patterns(self, *statuses: Status) -> list[Pattern]:
        """The stored patterns with these statuses, or all of them, best first."""
        return list_patterns(self._clone.workspace(), [Status(status) for status in statuses])

    def pattern(self, pattern_id: str) -> Pattern:
        """One pattern, with its gates as they stand now."""
        return explain(self._clone.workspace(), pattern_id).pattern

    def recall(self, task: str, *, unreviewed: bool = False) -> list[Pattern]:
        """The merged patterns that fit a task, best first. With `unreviewed`, the detected and proposed ones too."""
        return list(recall(self._clone.workspace(), task, unreviewed=unreviewed))

    def propose(
        self, pattern_id: str, *, target_skill: str | None = None, alone: bool = False, dry_run: bool = False
    ) -> Proposal:
        """Opens the pattern's draft pull request. A dry run needs no token or network."""
        return propose(self._clone.workspace(), pattern_id, target_skill=target_skill, alone=alone, dry_run=dry_run)

    def check(
        self, *, staged: bool = False, base: str | None = None, title: str | None = None, unreviewed: bool = False
    ) -> list[Finding]:
        """What the working tree lacks, or the staged change, or all since `base`. Warnings come first."""
        workspace = self._clone.workspace(needs_patterns=unreviewed)
        return check(workspace.git, Question(staged, base, title=title, unreviewed=unreviewed), workspace).findings

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()
