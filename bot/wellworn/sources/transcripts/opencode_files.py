"""OpenCode's storage before it had a database: `storage/session/PROJECT/ID.json`, and a file a message and a part."""

from collections.abc import Callable, Generator
from itertools import chain
from pathlib import Path

from wellworn.sources.lines import Line, Stamp, read_records


def holds(path: Path) -> bool:
    return path.absolute().match("storage/session/*/ses_*.json")


def is_piece(path: Path) -> bool:
    """It is read with its session."""
    return any(map(path.absolute().match, ("storage/message/ses_*/*.json", "storage/part/msg_*/*.json")))


def transcripts(path: Path) -> list[Path]:
    return [path]


def stamp(path: Path) -> Stamp:
    """Its size is its number of messages. Each is written again when its parts are complete."""
    messages = _pieces(path, "message", path)
    return Stamp(len(messages), max(file.stat().st_mtime_ns for file in (path, *messages)))


def records(path: Path, advance: Callable[[int], None]) -> Generator[Line, None, None]:
    """The session as an export with no messages, then each message, then what was undone. Messages count as lines."""
    about = _content(path, 1)
    yield about if about.record is None else Line(1, {"info": about.record, "messages": []})
    number = 1
    for number, file in enumerate(_pieces(path, "message", path), 2):
        message, parts = _content(file, number), [_content(part, number) for part in _pieces(path, "part", file)]
        advance(1)
        yield from (line for line in chain([message], parts) if line.record is None)
        if message.record is not None:
            yield Line(number, {"info": message.record, "parts": [part.record for part in parts]})
    if about.record:
        yield Line(number + 1, {"revert": about.record.get("revert")})


def _pieces(session: Path, kind: str, owner: Path) -> list[Path]:
    """Their names sort by time."""
    return sorted((session.absolute().parents[2] / kind / owner.stem).glob("*.json"))


def _content(file: Path, number: int) -> Line:
    first, *_ = *read_records(file), Line(number, fault="it is empty")
    return Line(number, first.record, first.fault and f"{file.name}: {first.fault}")
