"""A case as JSON: the form that `ingest` reads, `cases` prints and `push` sends."""

import json
import math
import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from wellworn.errors import InputError
from wellworn.model.case import Case, Command, Source
from wellworn.model.hashes import digest

SUCCESS_FROM = 0.5
"""A case that gives only its reward succeeded if the reward is at least this."""
MAX_NAME_LENGTH = 500
NAMES = ("id", "session", "parent_session", "actor", "agent")
FIELDS = frozenset(Case.model_fields)
CONTRACT_FIELDS = ("id", "task", "success", "reward", "session", "actor", "agent", "time", "diff")
PARTS = {"commands": frozenset(Command.model_fields), "sources": frozenset(Source.model_fields)}


def recognises(entry: Mapping[str, Any]) -> bool:
    keys = {key.strip().lower() for key in entry}
    return "task" in keys or (not keys.isdisjoint({"success", "reward"}) and "type" not in keys)


def case_from_json(value: Mapping[str, Any]) -> Case:
    if not isinstance(value, Mapping):
        raise InputError("a case must be a JSON object")
    fields = _known(value, FIELDS)
    if not isinstance(task := fields.get("task"), str) or not task.strip():
        raise InputError('a case needs a "task", as text')
    if "success" not in fields and "reward" not in fields:
        raise InputError('a case needs "success" or "reward"')
    for part, known in PARTS.items():
        if isinstance(items := fields.get(part), list):
            fields[part] = [_known(item, known) if isinstance(item, Mapping) else item for item in items]
    for name in NAMES:
        fields[name] = _checked_name(name, fields.get(name))
    # Only git and GitHub can vouch for the other origins.
    fields["origin"] = "session" if fields.get("origin") == "session" else "file"
    case = _validated({"success": True, "reward": 1.0, **fields, "id": fields["id"] or ""})
    if not all(math.isfinite(signal.effect) for signal in case.signals):
        raise InputError('the "effect" of each of "signals" should be a finite number')
    if "reward" not in fields:
        case = case.but(reward=float(case.success))
    elif "success" not in fields:
        case = case.but(success=case.reward >= SUCCESS_FROM)
    return case if case.id else case.but(id=digest(case.model_dump_json(exclude_defaults=True)))


def case_to_json(case: Case) -> dict[str, Any]:
    """The contract's fields always, and the others where they are set."""
    whole = case.model_dump(mode="json")
    for command in whole["commands"]:
        if not command["edited"]:
            del command["edited"]
    contract = {name: whole.pop(name) for name in (*CONTRACT_FIELDS, *PARTS)}
    return contract | {name: value for name, value in whole.items() if value is not False and value not in (None, [])}


def _validated(fields: Mapping[str, Any]) -> Case:
    try:
        return Case.model_validate(fields)
    except OverflowError:
        raise InputError('"time" is out of range') from None
    except ValidationError as invalid:
        error = invalid.errors()[0]
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])[1:]
        raise InputError(f'"{place}" {_complaint(error)}') from None


def _checked_name(field: str, value: object) -> str | None:
    """An id or a name. Spreadsheets and databases often export these as numbers."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f'"{field}" must be text')
    name = unicodedata.normalize("NFC", str(value).strip())
    if len(name) > MAX_NAME_LENGTH or any(character < " " for character in name):
        raise InputError(f'"{field}" must be one line of at most {MAX_NAME_LENGTH} characters')
    return name or None


def _complaint(error: Mapping[str, Any]) -> str:
    if error["type"] == "missing":
        return "is missing"
    if error["type"].startswith("datetime"):
        wanted = "should be a time such as 2026-01-05T10:00:00Z"
    elif error["type"] in ("model_type", "tuple_type"):
        wanted = "should be an object" if error["type"] == "model_type" else "should be a list"
    else:
        wanted = error["msg"].removeprefix("Input ").partition(", ")[0]
    return f"{wanted}, not {json.dumps(error['input'], ensure_ascii=False, default=str)[:40]}"


def _known(value: Mapping[str, Any], known: frozenset[str]) -> dict[str, Any]:
    """Other tools' extra keys are ignored, but a misspelt one would lose evidence unseen."""
    fields = {key.strip().lower(): item for key, item in value.items()}
    for key in fields.keys() - known:
        if (near := _meant(key[:40], known)) and near not in fields:
            raise InputError(f'"{key}" is no field of a case, but "{near}" is')
    return {key: item for key, item in fields.items() if key in known and item is not None}


@lru_cache(maxsize=1024)
def _meant(key: str, known: frozenset[str]) -> str | None:
    return next(iter(get_close_matches(key, known, n=1, cutoff=0.85)), None)
