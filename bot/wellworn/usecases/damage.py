"""Finds damaged rows anywhere in the store, and takes them out."""

import json
import os
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter
from sqlalchemy.exc import SQLAlchemyError

from wellworn.errors import WellwornError
from wellworn.model.rule import Rule
from wellworn.model.settings import Settings
from wellworn.recall.precedent import Past
from wellworn.skills.snapshot import Snapshot
from wellworn.store import cases, clones, damage, marks, patterns, transcripts, upkeep_notes, usage
from wellworn.store.damage import Damage, Reader
from wellworn.store.database import Database, Store, data_folder
from wellworn.usecases import rules
from wellworn.usecases.app import merges, tokens
from wellworn.usecases.default_branch import copies
from wellworn.usecases.default_branch.seen import Seen
from wellworn.usecases.patterns import backtest, detect, options, precedents
from wellworn.usecases.proposals import withholding
from wellworn.usecases.sessions import push

MARK_READERS: dict[str, Reader] = {
    backtest.LAST_BACKTEST: backtest.Backtest.model_validate_json,
    clones.MARK: clones.Users.model_validate_json,
    copies.GRANT: copies.Grant.model_validate_json,
    copies.ORIGINS: withholding.Origins.model_validate_json,
    copies.ENTRIES: Seen.model_validate_json,
    copies.PULLS: datetime.fromisoformat,
    copies.SKILLS: TypeAdapter(Snapshot).validate_json,
    detect.LAST_RUN: detect.Run.model_validate_json,
    merges.MARK: merges.Reading.model_validate_json,
    options.LAST_OPTIONS: options.AS_JSON.validate_json,
    precedents.MARK: Past.model_validate_json,
    push.MARK: push.read_sent,
    rules.MARK: TypeAdapter(list[Rule]).validate_json,
    tokens.SETTINGS_MARK: Settings.model_validate_json,
    upkeep_notes.MARK: upkeep_notes.Note.model_validate_json,
    usage.MARK: usage.Days.model_validate_json,
}
"""By the start of a mark's name. Any other mark that starts like JSON must be JSON."""


def damaged_rows(database: Database) -> list[Damage]:
    return damage.find(database, MARK_READERS)


def damage_in_store() -> WellwornError | None:
    """For an entry point that has met an error which nothing explains."""
    try:
        with closing(Database()) as database:
            return damage.error_for(database, found) if (found := damaged_rows(database)) else None
    except (WellwornError, SQLAlchemyError):
        return None


def repair(database: Database) -> Path | None:
    """Moves damaged rows into a new file, and returns it. What has a source elsewhere is then read again."""
    if not (found := damaged_rows(database)):
        return None
    saved = _save(found, Path(database.url.database or "").parent if database.is_sqlite else data_folder())
    with database.write():
        for one in found:
            damage.remove(database, one)
        for repository, table in {(one.row.get("repository"), one.table.name) for one in found}:
            if isinstance(repository, int):
                _read_again(Store(database, repository), table)
    return saved


def _save(found: list[Damage], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(".jsonl", "damaged-rows-", folder)
    with os.fdopen(descriptor, "w") as file:
        file.writelines(json.dumps({"table": one.table.name, "row": one.row}, default=str) + "\n" for one in found)
        file.flush()
        os.fsync(descriptor)
    return Path(name)


def _read_again(store: Store, table: str) -> None:
    marks.touch(store, cases.CHANGED)
    marks.touch(store, patterns.CHANGED)
    if table == cases.table.name:
        transcripts.clear_states(store)
    if table in ("patterns", "proposals"):
        marks.remove(store, marks.names(store, copies.ENTRIES, copies.PULLS))
