"""Patterns as JSON, both ways."""

import json
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from wellworn.errors import InputError
from wellworn.transfer.bundle import FORMAT, MAX_PATTERNS, VERSION, SharedPattern


def write_json(patterns: Sequence[SharedPattern]) -> str:
    written = [pattern.model_dump(exclude_defaults=True) for pattern in patterns]
    return json.dumps({"format": FORMAT, "version": VERSION, "patterns": written}, indent=2, ensure_ascii=False) + "\n"


def read_json(text: str, name: str) -> list[SharedPattern]:
    """Keys that this version does not know are ignored, so that a later one can add some."""
    try:
        bundle = json.loads(text, object_pairs_hook=_without_nulls)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: this is not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be an export.") from None
    except ValueError as error:
        raise InputError(f"{name}: {error}.") from None
    if not isinstance(bundle, dict) or bundle.get("format") != FORMAT:
        raise InputError(f'{name} is not from `wellworn export`: it has no "format": "{FORMAT}".')
    check_version(bundle.get("version"), name)
    patterns = bundle.get("patterns")
    if not isinstance(patterns, list):
        raise InputError(f"{name}: `patterns` must be a list.")
    check_count(len(patterns), name)
    return [validated(fields, f"{name}, pattern {number}") for number, fields in enumerate(patterns, 1)]


def check_version(version: object, name: str) -> None:
    if str(version) not in (f"{VERSION}", f"{VERSION}.0"):
        found = "no version" if version is None else f"version {str(version)[:20]}"
        raise InputError(f"{name} has {found}, and this wellworn reads version {VERSION}. Is there a newer wellworn?")


def check_count(count: int, name: str) -> None:
    if count > MAX_PATTERNS:
        raise InputError(f"{name} has more than {MAX_PATTERNS:,} patterns. Split it.")


def validated(fields: Any, place: str) -> SharedPattern:
    try:
        return SharedPattern.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{place}: {first_fault(error)}.") from None


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    parts = [f"{part + 1}" if isinstance(part, int) else part for part in fault["loc"]]
    message = "it must be an object" if fault["type"] == "model_type" else fault["msg"].removeprefix("Value error, ")
    place = " ".join(parts).replace("steps ", "step ")
    return f"{place}{': ' * bool(place)}{message[0].lower()}{message[1:]}"


def _without_nulls(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key `{key[:40]}` is given twice in one object")
        found[key] = value
    return {key: value for key, value in found.items() if value is not None}
