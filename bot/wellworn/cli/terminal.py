"""What every command shares: its workspace, `--json`, and printing."""

import re
import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from wellworn.encoding import well_formed

if TYPE_CHECKING:
    from wellworn.usecases.opening import OpenClone
    from wellworn.usecases.workspace import Workspace

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value, and all else on stderr.")]
PatternId = Annotated[str, typer.Argument(metavar="ID", help="A pattern's id, or the start of it.")]
Result = TypeVar("Result")

# Mined text must not be able to move the cursor, recolour the terminal or reorder a line.
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def repository_path(context: typer.Context) -> Path:
    return Path(context.find_root().params.get("directory") or ".")


def clone_of(context: typer.Context) -> "OpenClone":
    from wellworn.cli.progress import TerminalProgress
    from wellworn.usecases.opening import OpenClone

    clone = OpenClone(repository_path(context), progress=TerminalProgress())
    context.call_on_close(clone.database.close)
    return clone


def workspace_of(context: typer.Context, *, needs_patterns: bool = True) -> "Workspace":
    return clone_of(context).workspace(needs_patterns)


def emit(result: Result, as_json: bool, describe: Callable[[Result], str] | str) -> None:
    """Prints a command's result: models, dataclasses and plain data as JSON, or its description for a person."""
    if as_json:
        sys.stdout.write(_as_json(result) + "\n")
    elif description := describe if isinstance(describe, str) else describe(result):
        sys.stdout.write(printable(description).rstrip("\n") + "\n")


def _as_json(result: object) -> str:
    from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python

    try:
        return to_json(result, indent=2).decode()
    except PydanticSerializationError:  # It holds an argument or a path that is not UTF-8.
        import json

        return well_formed(json.dumps(to_jsonable_python(result), indent=2, ensure_ascii=False))


def tell(message: str) -> None:
    """Says something that is no part of the result."""
    sys.stderr.write(printable(message) + "\n")


def printable(text: str) -> str:
    return CONTROL.sub("\ufffd", well_formed(text).replace("\r\n", "\n"))


def day(time: datetime | None, missing: str = "-") -> str:
    return f"{time:%Y-%m-%d}" if time else missing


def columns(rows: Sequence[Sequence[object]]) -> str:
    """Rows as aligned text. Put the widest column last."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
