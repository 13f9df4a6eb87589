"""Runs a command without typer's conversion of values, which imports pydantic and would double the time of `check`.

The command's definition stays the only one. Whatever is not plainly right, such as `--help`, is left to typer.
"""

from collections.abc import Callable, Sequence
from typing import Any, get_args, get_origin, get_type_hints

import typer


def run_directly(command: Any, definition: Callable[..., None], directory: str | None, args: Sequence[str]) -> bool:
    """False if nothing was run. `command` is what typer made of `definition`, which must take only options."""
    try:
        values = values_of(command, definition, args)
    except (LookupError, ValueError):
        return False
    context = typer.Context(command)
    context.params["directory"] = directory
    definition(context, **values)
    return True


def values_of(command: Any, definition: Callable[..., None], args: Sequence[str]) -> dict[str, Any]:
    names = {spelling: option.name for option in command.params for spelling in option.opts}
    hints, waiting = get_type_hints(definition), list(reversed(args))
    values: dict[str, Any] = {}
    while waiting:
        spelling, sign, attached = waiting.pop().partition("=")
        name = names[spelling]
        kind, *_ = get_args(hints[name]) or [hints[name]]  # Without its `| None`.
        if kind is bool and sign:
            raise ValueError(spelling)
        if kind is bool:
            values[name] = True
        elif get_origin(kind) is list:
            values.setdefault(name, []).append(attached if sign else waiting.pop())
        else:
            values[name] = kind(attached if sign else waiting.pop())
    return values
