"""Streams the JSON records of a file of any size: one to a line, or one document that holds them."""

import codecs
import json
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from pydantic_core import from_json

from wellworn.encoding import decode, encoding_of, well_formed
from wellworn.errors import InputError
from wellworn.sources.packed import ZSTANDARD, unpacked

MAX_RECORD_BYTES = 32 * 2**20
MAX_DOCUMENT_BYTES = 64 * 2**20
CHUNK_BYTES = 2**17
DOCUMENT = re.compile(r"\s*(?:\[\s*[{\]]|\{[ \t\r]*\n)")
BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")

Record = dict[str, Any]


@dataclass(frozen=True)
class Line:
    number: int
    record: Record | None = None
    fault: str | None = None
    """Why there is no record."""


class Stamp(NamedTuple):
    """It differs once a transcript has changed."""

    size: int
    """The total of what reading it reports as progress."""
    changed_ns: int


def read_records(path: Path, advance: Callable[[int], None] = lambda size: None) -> Generator[Line, None, None]:
    """Every line that is not blank, or the objects of a JSON array, or objects that span several lines."""
    with closing(_chunks(path, advance)) as rest:
        start = next(rest, b"")
        chunks, encoding = chain([start], rest), encoding_of(start)
        if DOCUMENT.match(start[:4096].decode(encoding, "ignore")):
            yield from _document(_whole(chunks, path))
            return
        # Only `\n` ends a line: U+2028 and its like are common inside strings.
        for number, raw in enumerate(_split(_as_utf8(chunks, encoding)), 1):
            # Files joined with `cat` have a byte order mark in the middle.
            content = raw and raw.removeprefix(codecs.BOM_UTF8).strip()
            if content != b"":
                yield parse_line(number, content)


def starts_with(path: Path, mark: bytes) -> bool:
    if not path.is_file():
        return False
    with _opened(path) as file:
        return file.read(len(mark)) == mark


def parse_json(content: bytes | str) -> Any:
    """Raises ValueError. Half a surrogate pair, which JavaScript leaves where it cuts a string, is replaced."""
    try:
        return from_json(content)
    except ValueError as error:
        if "recursion" in str(error):
            raise ValueError("it is nested too deeply") from None
    try:
        value = json.loads(content if isinstance(content, str) else content.decode())
        return from_json(well_formed(json.dumps(value, ensure_ascii=False)))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except ValueError as error:
        if "int_max_str_digits" in str(error):
            raise ValueError("it holds too long a number") from None
        raise


def parse_line(number: int, content: bytes | None) -> Line:
    """None stands for a line that is too long to hold."""
    if content is None:
        return Line(number, fault=f"it is longer than {MAX_RECORD_BYTES >> 20} MB")
    try:
        value = parse_json(content)
    except UnicodeDecodeError:
        return Line(number, fault="it is not UTF-8 text")
    except json.JSONDecodeError as error:
        ends_with_cr = error.msg == "Extra data" and b"}\r{" in content
        return Line(number, fault="its lines end with CR alone, not LF" if ends_with_cr else _not_json(error))
    except ValueError as error:
        return Line(number, fault=str(error))
    return _line(number, value)


def _document(document: str) -> Iterator[Line]:
    decoder, number, position = json.JSONDecoder(), 1, 0
    is_array = document.lstrip().startswith("[")
    while gap := BETWEEN_VALUES.match(document, position):
        number += document.count("\n", position, gap.end())
        if gap.end() == len(document):
            if is_array and "]" not in gap[0]:
                yield Line(number, fault="the file ends before its array does")
            return
        try:
            # This finds the end only, so that every record is parsed under the same limits.
            position = decoder.raw_decode(document, gap.end())[1]
            value = parse_json(document[gap.end() : position])
        except json.JSONDecodeError as error:
            yield Line(error.lineno, fault=_not_json(error))
            return
        except (ValueError, RecursionError):
            yield Line(number, fault="it is nested too deeply, or holds too long a number")
            return
        yield _line(number, value)
        number += document.count("\n", gap.end(), position)


def _line(number: int, value: Any) -> Line:
    return Line(number, value) if isinstance(value, dict) else Line(number, fault="it is not a JSON object")


def _not_json(error: json.JSONDecodeError) -> str:
    return f"it is not JSON ({error.msg.removesuffix(' at').lower()} at column {error.colno})"


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _chunks(path: Path, advance: Callable[[int], None]) -> Generator[bytes, None, None]:
    """Progress is in the file's own bytes, packed or not."""
    is_packed, done = starts_with(path, ZSTANDARD), 0
    with _opened(path) as file:
        for chunk in unpacked(file, path, CHUNK_BYTES) if is_packed else iter(partial(file.read, CHUNK_BYTES), b""):
            step = file.tell() - done if is_packed else len(chunk)
            advance(step)
            done += step
            yield chunk


def _whole(chunks: Iterator[bytes], path: Path) -> str:
    content = bytearray()
    for chunk in chunks:
        content += chunk
        if len(content) > MAX_DOCUMENT_BYTES:
            raise InputError(f"{path} is one JSON document of over {MAX_DOCUMENT_BYTES >> 20} MB. Save it as JSONL.")
    return decode(bytes(content), str(path))


def _as_utf8(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    if encoding.startswith("utf-8"):
        return chunks
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    return (decoder.decode(chunk).encode() for chunk in chunks)


def _split(chunks: Iterator[bytes]) -> Iterator[bytes | None]:
    """None stands for a line that is too long to hold."""
    parts: list[bytes] = []
    size = 0
    for chunk in chunks:
        *ended, rest = chunk.split(b"\n")
        for part in ended:
            line = b"".join((*parts, part)) if size + len(part) <= MAX_RECORD_BYTES else None
            parts, size = [], 0
            yield line
        size += len(rest)
        parts = [*parts, rest] if size <= MAX_RECORD_BYTES else []
    yield b"".join(parts) if size <= MAX_RECORD_BYTES else None
