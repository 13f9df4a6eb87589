"""All that recall can give for a repository, kept warm between queries and rebuilt when it changes."""

import math
import threading
import time
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wellworn.model.status import PROVED, WITHDRAWN
from wellworn.recall.index import Index, description
from wellworn.recall.precedent import Precedents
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
    """Its index and precedents are made on first use, so that a repository with nothing to give loads no model."""

    workspace: Workspace
    rows: list[Sourced]

    @cached_property
    def index(self) -> Index:
        listed = [row.pattern for row in self.rows]
        return Index(listed, embed(self.workspace, [description(pattern) for pattern in listed]))

    @cached_property
    def own_rows(self) -> dict[str, int]:
        return {row.pattern.id: number for number, row in enumerate(self.rows) if row.source is None}

    @cached_property
    def precedents(self) -> Precedents:
        return load_precedents(self.workspace, [self.rows[row].pattern for row in self.own_rows.values()])

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        return np.array([row.source is None and self.precedents.knows(row.pattern.id) for row in self.rows])


@dataclass
class _Warm:
    lock: threading.Lock = field(default_factory=threading.Lock)
    looked_at: float = -math.inf
    borrowed: list[Sourced] = field(default_factory=list)
    version: str | None = None
    precedents_version: int | None = None
    catalogue: Catalogue | None = None


def catalogue_of(workspace: Workspace, *, team: bool = False) -> Catalogue:
    warm = _warm_for(workspace.store, workspace.clone.path if workspace.clone else None, team)
    with warm.lock:
        is_due = time.monotonic() - warm.looked_at > LOOK_AGAIN_SECONDS
        if is_due and (found := borrowed(workspace, team=team)) != warm.borrowed:
            warm.borrowed, warm.version = found, None
        version = marks.get(workspace.store, patterns.CHANGED) or ""
        if warm.catalogue is None or version != warm.version or is_due:
            warm.catalogue = _renewed(workspace, warm, version)
        if is_due:
            warm.looked_at = time.monotonic()
        return warm.catalogue


def _renewed(workspace: Workspace, warm: _Warm, version: str) -> Catalogue:
    earlier, precedents_version = warm.catalogue, hash(marks.get(workspace.store, PRECEDENTS))
    rows = earlier.rows if earlier and version == warm.version else _load(workspace, warm.borrowed)
    catalogue = Catalogue(workspace, rows)
    # Feedback changes only a confidence, which needs no new index.
    if earlier and len(rows) == len(earlier.rows) and all(map(_says_the_same, rows, earlier.rows)):
        kept = (
            "index",
            "own_rows",
            *(("precedents", "known") if precedents_version == warm.precedents_version else ()),
        )
        vars(catalogue).update({name: vars(earlier)[name] for name in kept if name in vars(earlier)})
    warm.version, warm.precedents_version = version, precedents_version
    return catalogue


@lru_cache(maxsize=MAX_WARM_REPOSITORIES)
def _warm_for(store: Store, clone: Path | None, team: bool) -> _Warm:
    return _Warm()


def _load(workspace: Workspace, lent: list[Sourced]) -> list[Sourced]:
    stored = patterns.load(workspace.store)
    withdrawn = {pattern.id for pattern in stored if pattern.status in WITHDRAWN}
    own = [Sourced(pattern, None) for pattern in stored if pattern.status in PROVED]
    return [*own, *(row for row in lent if row.pattern.id not in withdrawn)]


def _says_the_same(row: Sourced, earlier: Sourced) -> bool:
    return row is earlier or (row.pattern.but(confidence=earlier.pattern.confidence), row.source) == earlier
