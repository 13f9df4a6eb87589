"""Reads `.github/wellworn.yml`."""

import difflib
from typing import TYPE_CHECKING, cast

from pydantic import BaseModel, ValidationError

from wellworn.encoding import decode
from wellworn.errors import InputError
from wellworn.model.settings import SETTINGS_PATH, Settings
from wellworn.sources.git import Git

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails
    from yaml import Node

MAX_BYTES = 64 * 1024
MAX_DEPTH = 20


class SettingsError(InputError):
    """The settings file is broken."""


def read_settings(git: Git) -> Settings:
    """The work tree's file, so that an edit can be tried before it is committed. A bare clone has only HEAD's."""
    path = git.path / SETTINGS_PATH
    if path.is_file():
        with path.open("rb") as file:
            return parse_settings(file.read(MAX_BYTES + 1))
    return parse_settings(None if (git.path / ".git").exists() else git.read("HEAD", SETTINGS_PATH))


def parse_settings(content: bytes | None) -> Settings:
    if content is None:
        return Settings()
    if len(content) > MAX_BYTES:
        raise SettingsError(f"{SETTINGS_PATH} is larger than {MAX_BYTES // 1024} KB.")
    values, lines = _load(content)
    if not isinstance(values, dict):
        raise SettingsError(f"{SETTINGS_PATH}, line 1: expected sections such as `mining:` and `proposals:`.")
    try:
        return Settings.model_validate(_without_blanks(values, (), _known_keys(Settings, ())))
    except ValidationError as error:
        raise SettingsError(_explain(error.errors()[0], lines)) from None


def _without_blanks(value: object, place: tuple[str, ...], known: list[tuple[str, ...]]) -> object:
    """A key or an item with no value, perhaps commented out, is not given. An unknown key stays, to be refused."""
    if isinstance(value, dict):
        given = {key: item for key, item in value.items() if item is not None or (*place, key) not in known}
        return {key: _without_blanks(item, (*place, key), known) for key, item in given.items()}
    return [item for item in value if item is not None] if isinstance(value, list) else value


def _load(content: bytes) -> tuple[object, dict[tuple[str, ...], int]]:
    """The file's values, and the line of each key."""
    import yaml

    try:
        text = decode(content, SETTINGS_PATH)
        depth = 0
        for event in yaml.parse(text, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                problem = 'deep nesting and aliases are not supported. Quote a glob that starts with a star: "*.lock"'
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=cast(yaml.Mark, event.start_mark))
        values = yaml.safe_load(text)
        return {} if values is None else values, _key_lines(yaml.compose(text, yaml.SafeLoader), ())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SettingsError(f"{SETTINGS_PATH}, line {line}: {error.problem}.") from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:  # A bad `!!tag` value raises these.
        raise SettingsError(f"{SETTINGS_PATH} is not valid YAML: {error}") from None
    except InputError as error:
        raise SettingsError(str(error)) from None


def _key_lines(node: "Node | None", parents: tuple[str, ...]) -> dict[tuple[str, ...], int]:
    import yaml

    lines: dict[tuple[str, ...], int] = {}
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        place = (*parents, str(key.value))
        if place in lines:
            raise yaml.MarkedYAMLError(problem=f"`{'.'.join(place)}` is given twice", problem_mark=key.start_mark)
        lines |= {place: key.start_mark.line + 1} | _key_lines(value, place)
    return lines


def _explain(error: "ErrorDetails", lines: dict[tuple[str, ...], int]) -> str:
    place = tuple(map(str, error["loc"]))
    while len(place) > 1 and place not in lines:
        place = place[:-1]
    where = f"{SETTINGS_PATH}, line {lines.get(place, 1)}"
    if error["type"] != "extra_forbidden":
        return f"{where}: `{'.'.join(place)}`: {error['msg'][0].lower()}{error['msg'][1:]}."
    known = _known_keys(Settings, ())
    siblings_first = sorted(known, key=lambda key: key[:-1] == place[:-1])
    by_name = {key[-1]: ".".join(key) for key in siblings_first}
    near = difflib.get_close_matches(place[-1].lower(), by_name, n=1)
    hint = f" Did you mean `{by_name[near[0]]}`?" if near else ""
    return f"{where}: unknown key `{'.'.join(place)}`.{hint}"


def _known_keys(section: type[BaseModel], parents: tuple[str, ...]) -> list[tuple[str, ...]]:
    keys = []
    for name, field in section.model_fields.items():
        keys.append((*parents, name))
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            keys += _known_keys(field.annotation, (*parents, name))
    return keys
