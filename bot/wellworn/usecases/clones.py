"""Finds a clone's data in the store, also after its remote, its folder or its history has changed."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from wellworn.sources.clone_identity import Identity, birth_of, first_commit, identity_of
from wellworn.sources.git import Git, GitError
from wellworn.store import clones, receipts, repositories
from wellworn.store.clones import Clone, Users
from wellworn.store.database import Database, Store
from wellworn.store.repositories import Repository

NO_REPOSITORY = 0


class Use(NamedTuple):
    """A clone as it was last seen, and the repository whose data it used."""

    repository: Repository
    clone: Clone


def repository_of(git: Git, database: Database, warn: Callable[[str], None]) -> Repository:
    """Clones of one remote share their data. No clone takes another's away, and nothing is deleted."""
    here = identity_of(git)
    if known := _find(database, here):
        for clone in clones.get(database, known).clones:
            if clone == _as_seen(git, here, clone):
                return known
    # The repository is not known yet, so those who look for theirs take turns on one that does not exist.
    with Store(database, NO_REPOSITORY).write():
        earlier = _last_use(git, database, here)
        _vacate_folder(git, database, here, warn)
        if not (repository := _find(database, here)):
            repository = _take_along(git, database, here, earlier) if earlier else _begin(git, database, here)
        elif earlier and earlier.repository.id != repository.id:
            warn(
                f"This clone now uses the data stored for {repository.name}. What was stored for"
                f" {earlier.repository.name} is kept, and comes back with its remote."
            )
        _note_use(git, database, here, repository, earlier)
    return repository


def _find(database: Database, here: Identity) -> Repository | None:
    return next(filter(None, (repositories.find(database, key) for key in here.names)), None)


def _as_seen(git: Git, here: Identity, before: Clone | None) -> Clone:
    anchor = (before and before.anchor and git.find_commit(before.anchor)) or git.default_tip()
    return Clone(folder=here.folder, born=here.born, anchor=anchor, origin=here.origin)


def _last_use(git: Git, database: Database, here: Identity) -> Use | None:
    """This very clone: in the same folder, or else in one that it has left."""
    uses = [Use(one, clone) for one in repositories.every(database) for clone in clones.get(database, one).clones]
    in_place = [use for use in uses if use.clone.folder == here.folder]
    in_place.sort(key=lambda use: not use.repository.key.startswith("remote:"))
    moved = (use for use in uses if use.clone.folder != here.folder and _has_left(use))
    return next((use for use in (*in_place, *moved) if _is_same_clone(git, database, here, use)), None)


def _has_left(use: Use) -> bool:
    folder = Path(use.clone.folder)
    if use.repository.key.startswith("gone:") or not os.path.isdir(folder):  # noqa: PTH112 - it never raises.
        return True
    return use.clone.born is not None and birth_of(folder) != use.clone.born


def _is_same_clone(git: Git, database: Database, here: Identity, use: Use) -> bool:
    if here.born and use.clone.born:
        return here.born == use.clone.born
    holds_anchor = bool(use.clone.anchor and git.find_commit(use.clone.anchor))
    if use.clone.folder != here.folder or use.repository.key.startswith("gone:"):
        return holds_anchor and not use.repository.key.startswith("remote:")  # Every fork of a remote holds it too.
    if holds_anchor:
        return True
    # Its history was rewritten, or it had none. If wellworn has worked here since git made it, it is the same.
    if here.born and (done := receipts.load(Store(database, use.repository.id))):
        return done[-1].when > datetime.fromtimestamp(here.born / 10**9, UTC)
    return use.clone.anchor is None


def _vacate_folder(git: Git, database: Database, here: Identity, warn: Callable[[str], None]) -> None:
    """Sets aside the data that is stored under this folder's name, if it is another repository's."""
    if not (holder := repositories.find(database, f"path:{here.folder}")):
        return
    users = clones.get(database, holder)
    for clone in users.clones:
        is_restored = clone.anchor and git.find_commit(clone.anchor)
        is_cloned_again = here.origin and clone.origin == here.origin
        if is_restored or is_cloned_again or _is_same_clone(git, database, here, Use(holder, clone)):
            return
    clones.put(database, holder, users)
    repositories.change(database, holder.id, key=f"gone:{holder.id}", path=None)
    warn(f"Another repository was at {git.path} before. Its data is kept for it, and is not used here.")


def _take_along(git: Git, database: Database, here: Identity, earlier: Use) -> Repository:
    """The clone has a new key. It gets a copy of its data if another clone still has the old one, and else the data."""
    (key, name), old = [*here.names.items()][-1], earlier.repository
    users = clones.get(database, old)
    if any(_still_has(clone, old.key) for clone in users.clones if clone.folder != here.folder):
        return _copy(git, database, here, old)
    if old.key.startswith("remote:"):
        # There may be a clone that was never noted.
        users = users.but(former_keys={**users.former_keys, old.key: first_commit(git)})
    clones.put(database, old, users)
    repositories.change(database, old.id, key=key, name=name)
    return repositories.ensure(database, key, name)


def _still_has(clone: Clone, key: str) -> bool:
    try:
        return key in identity_of(Git(Path(clone.folder))).names
    except GitError:
        return False


def _begin(git: Git, database: Database, here: Identity) -> Repository:
    """A clone that is new to the store. Its remote's data may have left with a clone that seemed to be the only one."""
    for other in repositories.every(database):
        for key, root in clones.get(database, other).former_keys.items():
            if key in here.names and (root is None or git.find_commit(root) or git.is_shallow()):
                return _copy(git, database, here, other)
    return _add(git, database, here)


def _copy(git: Git, database: Database, here: Identity, source: Repository) -> Repository:
    repository = _add(git, database, here)
    repositories.copy_data(database, source.id, repository.id)
    clones.put(database, repository, Users())
    return repository


def _add(git: Git, database: Database, here: Identity) -> Repository:
    key, name = [*here.names.items()][-1]
    return repositories.ensure(database, key, name, here.folder, git.default_tip())


def _note_use(git: Git, database: Database, here: Identity, repository: Repository, earlier: Use | None) -> None:
    folders = {here.folder, earlier.clone.folder} if earlier else {here.folder}
    # A folder's own data goes on naming its clone, which has it again if it loses its remote.
    if earlier and earlier.repository.id != repository.id and earlier.repository.key.startswith("remote:"):
        _set_clones(database, earlier.repository, folders)
    _set_clones(database, repository, folders, _as_seen(git, here, earlier and earlier.clone))


def _set_clones(database: Database, repository: Repository, leaving: set[str], *coming: Clone) -> None:
    users = clones.get(database, repository)
    now = (*(clone for clone in users.clones if clone.folder not in leaving), *coming)
    clones.put(database, repository, users.but(clones=now))
    if now:
        repositories.change(database, repository.id, path=now[-1].folder, anchor=now[-1].anchor)
