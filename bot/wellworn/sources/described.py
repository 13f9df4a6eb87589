"""Reads changes that somebody describes: cases in a file, or an agent's paths and diff."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from wellworn.cases.diffs import files_of
from wellworn.errors import InputError
from wellworn.sources.agent_input import read_cases
from wellworn.sources.casefile import case_from_json
from wellworn.sources.lines import read_records
from wellworn.sources.pending import Pending


def read_batch(path: Path) -> Iterator[Pending]:
    """A case's task is its commit message. It needs no outcome."""
    for place, record in _records(path):
        try:
            case = case_from_json({"success": True, **record} if isinstance(record, Mapping) else record)
            yield Pending(None, files_in(case.diff or ""), [case.task])
        except InputError as error:
            raise InputError(f"{place}: {str(error).removesuffix('.')}.") from None


def files_in(diff: str) -> dict[str, str]:
    """Text that is no diff is refused, since it would seem to lack nothing."""
    files: dict[str, str] = {file.path: file.action for file in files_of(diff)}
    if diff.strip() and not files:
        raise InputError('"diff" names no file. Give a unified diff, as `git diff` prints it.')
    return files


def _records(path: Path) -> Iterator[tuple[str, Any]]:
    if str(path) == "-" or path.is_fifo():
        yield from ((f"Case {number}", record) for number, record in enumerate(read_cases(path), 1))
        return
    for line in read_records(path):
        if line.record is None:
            raise InputError(f"{path}, line {line.number}: {line.fault}.")
        yield f"{path}, line {line.number}", line.record
