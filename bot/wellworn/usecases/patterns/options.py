"""Options that override the mining settings. The report keeps to those of the last `detect`."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from wellworn.errors import InputError
from wellworn.store import marks
from wellworn.store.damage import read_cache
from wellworn.usecases.workspace import Workspace

Options = Mapping[str, str | int | float | None]
LAST_OPTIONS = "last options"
AS_JSON = TypeAdapter[Options](Options)


def with_options(workspace: Workspace, options: Options) -> Workspace:
    mining, given = workspace.settings.mining, _given(options)
    try:
        mining = mining.model_validate(mining.model_dump() | given)
    except ValidationError as error:
        name, problem = str(error.errors()[0]["loc"][0]), error.errors()[0]["msg"].removeprefix("Input")
        problem = " should be a whole number from 1, or a share such as 1%" if name == "min_cluster" else problem
        raise InputError(f"{_flag(name)}{problem}, not {given[name]}.") from None
    return replace(workspace, settings=workspace.settings.but(mining=mining))


def remember_options(workspace: Workspace, options: Options) -> None:
    if (given := _given(options)) != last_options(workspace):
        marks.put(workspace.store, LAST_OPTIONS, AS_JSON.dump_json(given).decode())


def last_options(workspace: Workspace) -> Options:
    return read_cache(marks.get(workspace.store, LAST_OPTIONS), AS_JSON.validate_json) or {}


def as_typed(options: Options) -> str:
    return " ".join(f"{_flag(name)} {value}" for name, value in options.items())


def _given(options: Options) -> dict[str, str | int | float | None]:
    return {name: value for name, value in options.items() if value is not None}


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
