"""Our hooks in the text of a client's settings. All three clients list hooks in the same way."""

import json
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from wellworn.encoding import decode
from wellworn.errors import InputError
from wellworn.text import jsonc

HOOKS = "hooks"
IsOurs = Callable[[str], bool]
"""By a hook's command."""


class Place(NamedTuple):
    event: str
    group: int
    place: int
    command: str


def read_settings_text(path: Path) -> str:
    """Refuses what the functions below could not edit safely."""
    text = (decode(path.read_bytes(), str(path)) if path.exists() else "").lstrip("\ufeff")
    text = text if text.strip() else "{}\n"
    try:
        settings = jsonc.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: this is not JSON ({error.msg}). It was left as it is."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path} is nested too deeply, or holds too long a number. It was left as it is.") from None
    events = settings.get(HOOKS, {}) if isinstance(settings, dict) else None
    # Gemini CLI keeps switches beside the events. Only an event's name starts with a capital.
    if not isinstance(events, dict) or not all(_are_groups(own) for key, own in events.items() if key[:1].isupper()):
        raise InputError(f'{path} does not hold settings with "hooks" as agents write them. It was left as it is.')
    return text


def places_of(text: str, is_ours: IsOurs) -> list[Place]:
    return [
        Place(event, number, place, hook["command"])
        for event, groups in _events(text).items()
        for number, group in enumerate(groups)
        for place, hook in enumerate(group.get(HOOKS, ()))
        if isinstance(hook, dict) and isinstance(hook.get("command"), str) and is_ours(hook["command"])
    ]


def empty_holders(text: str) -> list[str]:
    empty = [event for event, groups in _events(text).items() if not groups]
    return [HOOKS] if jsonc.loads(text).get(HOOKS) == {} else empty


def with_hooks(text: str, wanted: Mapping[str, Any], is_ours: IsOurs, kept: Collection[str] = ()) -> str:
    """With just these groups of ours, by event. A list that this empties goes too, unless `kept` names it."""
    missing = dict(wanted)
    for event, number, place, _ in reversed(places_of(text, is_ours)):
        groups = _events(text)[event]
        if len(groups[number][HOOKS]) > 1:
            text = jsonc.removed(text, (HOOKS, event, number, HOOKS, place))
        elif group := missing.pop(event, None):
            # In its place, since Codex knows the hooks that a person trusts by their places.
            text = text if groups[number] == group else jsonc.replaced(text, (HOOKS, event, number), group)
        elif len(groups) > 1 or event in kept:
            text = jsonc.removed(text, (HOOKS, event, number))
        elif len(jsonc.loads(text)[HOOKS]) > 1 or HOOKS in kept:
            text = jsonc.removed(text, (HOOKS, event))
        else:
            text = jsonc.removed(text, (HOOKS,))
    for event, group in missing.items():
        if HOOKS not in jsonc.loads(text):
            text = jsonc.appended(text, (), {event: [group]}, HOOKS)
        elif event in _events(text):
            text = jsonc.appended(text, (HOOKS, event), group)
        else:
            text = jsonc.appended(text, (HOOKS,), [group], event)
    return text


def _events(text: str) -> dict[str, list[dict[str, Any]]]:
    return {event: groups for event, groups in jsonc.loads(text).get(HOOKS, {}).items() if event[:1].isupper()}


def _are_groups(groups: object) -> bool:
    return isinstance(groups, list) and all(isinstance(g, dict) and isinstance(g.get(HOOKS, []), list) for g in groups)
