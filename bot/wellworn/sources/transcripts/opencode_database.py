"""OpenCode's SQLite database, which holds every session of a machine. `DATABASE/SESSION` is the path of one."""

import os
import sqlite3
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from wellworn.sources.lines import MAX_RECORD_BYTES, Line, Record, Stamp, parse_line, starts_with
from wellworn.sources.packed import DamagedFileError
from wellworn.sources.transcripts.values import embedded, whole_number

NAME = "opencode*.db"
SQLITE = b"SQLite format 3\0"
SECONDS_TO_WAIT = 5
# As bytes, since text that is not UTF-8 would end the whole query.
DATA = f"CASE WHEN length(CAST(data AS BLOB)) <= {MAX_RECORD_BYTES} THEN CAST(data AS BLOB) END"


def holds(path: Path) -> bool:
    return starts_with(path if path.exists() else path.parent, SQLITE)


def transcripts(path: Path) -> list[Path]:
    with _opened(path) as database:
        return [path / str(name) for (name,) in database.execute("SELECT id FROM session ORDER BY time_created, id")]


def stamp(path: Path) -> Stamp:
    """Its size is its number of parts."""
    with _opened(path.parent) as database:
        rows = database.execute(
            "SELECT count(*), max(time_updated) FROM part WHERE session_id = :id "
            "UNION ALL SELECT 0, time_updated FROM session WHERE id = :id",
            {"id": path.name},
        ).fetchall()
    return Stamp(rows[0][0], max(whole_number(changed) or 0 for _, changed in rows) * 10**6)


def records(path: Path, advance: Callable[[int], None]) -> Generator[Line, None, None]:
    """Each session as an export with no messages, then each message, then what was undone. Rows count as lines."""
    file, sessions = (path, transcripts(path)) if path.exists() else (path.parent, [path])
    with _opened(file) as database:
        for session in sessions:
            yield from _session(database, session.name, advance)


def _session(database: sqlite3.Connection, name: str, advance: Callable[[int], None]) -> Iterator[Line]:
    numbers = count(1)
    found = database.execute("SELECT * FROM session WHERE id = ?", [name]).fetchone()
    row: Record = dict(found or {})
    rules = embedded(f'{{"permission": {row.get("permission") or "null"}}}')
    about = {"id": name, "directory": row.get("directory"), "parentID": row.get("parent_id"), **rules}
    yield Line(next(numbers), {"info": about, "messages": []})
    in_order = f"SELECT id, {DATA} FROM message WHERE session_id = ? ORDER BY time_created, id"
    message = None
    for message_id, content in database.execute(in_order, [name]):
        message = parse_line(next(numbers), content)
        rows = database.execute(f"SELECT {DATA} FROM part WHERE message_id = ? ORDER BY id", [message_id])
        parts = [parse_line(next(numbers), part) for (part,) in rows]
        advance(len(parts))
        yield from (line for line in (message, *parts) if line.record is None)
        if message.record is not None:
            whole = [part.record for part in parts]
            yield Line(message.number, {"info": {**message.record, "id": message_id}, "parts": whole})
    if message is None and _is_in_a_later_form(database, name):
        yield Line(next(numbers), {"type": "session_message"})
    yield Line(next(numbers), {"revert": embedded(row.get("revert"))})


def _is_in_a_later_form(database: sqlite3.Connection, name: str) -> bool:
    has_table = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'session_message'").fetchone()
    said = "SELECT 1 FROM session_message WHERE session_id = ? AND type = 'user'"
    return bool(has_table and database.execute(said, [name]).fetchone())


@contextmanager
def _opened(file: Path) -> Iterator[sqlite3.Connection]:
    # To read beside a writer, SQLite makes files of its own. Where it cannot, and there are none, nobody is writing.
    is_frozen = not os.access(file.parent, os.W_OK) and not Path(f"{file}-wal").exists()
    address = f"{file.absolute().as_uri()}?mode=ro&immutable={is_frozen:d}"
    try:
        with closing(sqlite3.connect(address, SECONDS_TO_WAIT, uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.set_authorizer(_only_tables)
            yield database
    except sqlite3.Error as error:
        raise DamagedFileError(f"Cannot read {file} as OpenCode's database: {error}.") from None


def _only_tables(action: int, _first: object, _second: object, _database: object, view: str | None) -> int:
    """The file may be anybody's, and a view can be a query that never ends."""
    return sqlite3.SQLITE_DENY if view or action == sqlite3.SQLITE_RECURSIVE else sqlite3.SQLITE_OK
