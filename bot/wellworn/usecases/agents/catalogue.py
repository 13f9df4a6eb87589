"""All that recall can give for a repository, kept warm between queries and rebuilt when it changes."""

import math
import threading
import time
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wellworn.model.pattern import Pattern
from wellworn.model.status import PROVED, WITHDRAWN
from wellworn.recall.choice import Chooser
from wellworn.recall.cues import description
from wellworn.recall.ranking import Ranker
from wellworn.store import marks, patterns
from wellworn.store.database import Store
from wellworn.usecases.agents.borrow import Sourced, borrowed
from wellworn.usecases.embed import embed
from wellworn.usecases.patterns.precedents import MARK as PRECEDENTS
from wellworn.usecases.patterns.precedents import load_precedents
from wellworn.usecases.workspace import Workspace

LOOK_AGAIN_SECONDS = 30
"""How long a change can go unseen that does not touch the stored patterns, such as one to the shelf."""
MAX_WARM_REPOSITORIES = 64


@dataclass
class Catalogue:
    """Its ranker and chooser are made on first use, so that a repository with nothing to give loads no model."""

    workspace: Workspace
    rows: list[Sourced]

    @property
    def own(self) -> list[Pattern]:
        return [row.pattern for row in self.rows if row.source is None]

    @property
    def by_meaning(self) -> list[Sourced]:
        """The rows that the ranker knows."""
        return [row for row in self.rows if row.pattern.is_recipe]

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker([row.pattern for row in self.by_meaning], self._vectors)

    @cached_property
    def chooser(self) -> Chooser:
        borrowed_rows = {number for number, row in enumerate(self.by_meaning) if row.source}
        listed = [row.pattern for row in self.by_meaning]
        precedents = load_precedents(self.workspace, self.own)
        return Chooser(listed, self._vectors, precedents, partial(embed, self.workspace, keep=False), borrowed_rows)

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        return embed(self.workspace, [description(row.pattern) for row in self.by_meaning])


@dataclass
class _Warm:
    lock: threading.Lock = field(default_factory=threading.Lock)
    looked_at: float = -math.inf
    borrowed: list[Sourced] = field(default_factory=list)
    version: str | None = None
    made_from: object = None
    catalogue: Catalogue | None = None


def catalogue_of(workspace: Workspace, *, team: bool = False) -> Catalogue:
    warm = _warm_for(workspace.store, workspace.clone.path if workspace.clone else None, team)
    with warm.lock:
        if is_due := time.monotonic() - warm.looked_at > LOOK_AGAIN_SECONDS:
            warm.borrowed, warm.looked_at = borrowed(workspace, team=team), time.monotonic()
        version = marks.get(workspace.store, patterns.CHANGED)
        if warm.catalogue is None or is_due or version != warm.version:
            rows = _load(workspace, warm.borrowed)
            # Feedback changes only a confidence, which is no reason to load thousands of past cases again.
            said = [(row.pattern.but(confidence=0.0), row.source) for row in rows]
            made_from = (said, hash(marks.get(workspace.store, PRECEDENTS)))
            if warm.catalogue is None or made_from != warm.made_from:
                warm.catalogue = Catalogue(workspace, rows)
            warm.catalogue.workspace, warm.catalogue.rows = workspace, rows
            warm.version, warm.made_from = version, made_from
        return warm.catalogue


@lru_cache(maxsize=MAX_WARM_REPOSITORIES)
def _warm_for(store: Store, clone: Path | None, team: bool) -> _Warm:
    return _Warm()


def _load(workspace: Workspace, lent: list[Sourced]) -> list[Sourced]:
    stored = patterns.load(workspace.store)
    withdrawn = {pattern.id for pattern in stored if pattern.status in WITHDRAWN}
    own = [Sourced(pattern, None) for pattern in stored if pattern.status in PROVED]
    return [*own, *(row for row in lent if row.pattern.id not in withdrawn)]
