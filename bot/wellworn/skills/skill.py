"""A skill file, its front matter, and the rules of the Agent Skills specification."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wellworn.safety.loaders import leaves_a_command_open, loader_syntax
from wellworn.skills.entry import Entry, find_entries
from wellworn.skills.layout import main_file, skill_name
from wellworn.text.markdown import one_line, plain
from wellworn.text.outline import LINE, front_matter_length

MAX_NAME = 64
MAX_DESCRIPTION = 1024
MAX_COMPATIBILITY = 500
MAX_FRONT_MATTER_DEPTH = 20
MAX_FRONT_MATTER = 32 * 1024
REGULAR_FILE, SYMLINK = "100644", "120000"
ONE_TASK = re.compile(r"^The steps that this repository follows to|\. Gives the steps that this repository follows\b")
"""How a skill that wellworn made for one task is described, by version 0.1 and since."""
NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


@dataclass(frozen=True)
class SkillFile:
    """A `SKILL.md`, or one of its references."""

    path: str
    text: str
    """Exactly as saved, with any byte order mark."""
    mode: str = REGULAR_FILE
    unwritable: str | None = None
    """Why wellworn cannot add to it without changing what is there."""

    @property
    def is_main(self) -> bool:
        return main_file(self.path) == self.path

    @property
    def name(self) -> str:
        return skill_name(self.path) or str(self.fields.get("name") or "skill")

    @property
    def description(self) -> str:
        return one_line(str(self.fields.get("description") or ""))

    @property
    def pinned(self) -> bool:
        """Whether its front matter says `pinned: true`, at the top or under `metadata`."""
        return any(str(place.get("pinned")).lower() in ("true", "yes") for place in self.settings)

    @property
    def settings(self) -> list[dict[str, Any]]:
        """The two places in front matter where tools put their own keys."""
        return [place for place in (self.fields, self.fields.get("metadata")) if isinstance(place, dict)]

    @property
    def arguments(self) -> list[str]:
        """The names that Claude Code replaces in its text, after a dollar sign."""
        return re.findall(r"[\w-]+", str(self.fields.get("arguments") or ""))

    def loader_syntax_in(self, entry: Entry) -> list[str]:
        """What an agent that loads this file would do with one of its entries but read it."""
        is_captured = leaves_a_command_open(self.text[: entry.span[0]])
        captured = ["the text before it opens a command, which would take it in"] if is_captured else []
        return [*loader_syntax(entry.markdown, self.arguments), *captured]

    @cached_property
    def fields(self) -> dict[str, Any]:
        try:
            return front_matter(self.text)
        except ValueError:
            return _key_by_key(self.text)

    @cached_property
    def entries(self) -> list[Entry]:
        return find_entries(self.text)


def front_matter(text: str) -> dict[str, Any]:
    """Every value is text, a list or a map. Raises ValueError with the reason if there is none that can be read."""
    import yaml

    lines = LINE.findall(text[:MAX_FRONT_MATTER])
    if not (length := front_matter_length(lines)):
        raise ValueError("it does not start with front matter between two `---` lines")
    source = "".join(lines[1 : length - 1])
    try:
        depth = 0
        for event in yaml.parse(source, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_FRONT_MATTER_DEPTH or isinstance(event, yaml.AliasEvent):
                raise ValueError("its front matter uses YAML aliases or deep nesting")
        fields = yaml.load(source, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(f"its front matter is not valid YAML: {getattr(error, 'problem', error)}") from None
    if not isinstance(fields, dict):
        raise ValueError("its front matter is not a list of `key: value` lines")
    return fields


def _key_by_key(text: str) -> dict[str, Any]:
    """Claude Code obeys front matter that is not YAML, such as `paths: **/*.ts` or `argument-hint: [a] [b]`."""
    lines = LINE.findall(text[:MAX_FRONT_MATTER])
    source = "".join(lines[: front_matter_length(lines)][1:-1])
    fields: dict[str, Any] = {}
    for part in re.split(r"(?m)^(?=[\w-]+:)", source)[1:]:
        key, _, value = part.partition(":")
        try:
            fields |= front_matter(f"---\n{part}---\n")
        except ValueError:
            items = [item.strip().strip("\"'") for item in re.findall(r"(?m)^[ \t]*- (.*)", value)]
            fields[key] = items if value.lstrip().startswith("- ") else value.strip()
    return fields


def is_valid_name(name: str) -> bool:
    return len(name) <= MAX_NAME and name == name.lower() and NAME.fullmatch(name) is not None


def specification_faults(skill: SkillFile) -> list[str]:
    """How a `SKILL.md` breaks the Agent Skills specification. Agents define further keys, so those are allowed."""
    if not skill.is_main:
        return []
    try:
        fields = front_matter(skill.text)
    except ValueError as error:
        return [str(error)]
    faults = []
    name, folder = fields.get("name"), skill_name(skill.path)
    if not name or not isinstance(name, str):
        faults.append("it has no `name`")
    elif not is_valid_name(name):
        faults.append(f"its name is not 1 to {MAX_NAME} lower-case letters, digits and single hyphens")
    elif folder and unicodedata.normalize("NFKC", name) != unicodedata.normalize("NFKC", folder):
        faults.append(f"its name '{name}' differs from its folder's, '{folder}'")
    if not isinstance(fields.get("description"), str) or not skill.description:
        faults.append("it has no `description`, so no agent will load it")
    for key, limit in (("description", MAX_DESCRIPTION), ("compatibility", MAX_COMPATIBILITY)):
        if len(fields.get(key, "")) > limit:
            faults.append(f"its {key} is longer than {limit} characters")
    return faults


def slug(text: str, limit: int = 48) -> str:
    """ASCII words and hyphens: valid as a skill's name and in a branch's. It may be empty."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    whole = "-".join(re.findall("[a-z0-9]+", letters))
    return whole if len(whole) <= limit else whole[: limit + 1].rpartition("-")[0] or whole[:limit]


def name_for(title: str) -> str:
    return slug(re.sub(r"<[^<>]*>|\b(?:a|an|the)\b", " ", title, flags=re.IGNORECASE)) or "learned-patterns"


def new_skill(name: str, title: str, when: str = "", folder: str = "") -> str:
    """A valid `SKILL.md` with no entries. Agents choose a skill by its description, so that says when to use it."""
    import yaml

    # How commits are titled, after ", as in", is not how a person asks.
    task, when, folder = (_described(text) for text in (title, when.partition(", as in `")[0], folder))
    task = task[:1].lower() + task[1:] if task[1:2].islower() else task
    occasion = f"Use when {when.removeprefix('When ').removeprefix('when ')}" if when else f"Use when asked to {task}"
    where = f", or before creating a file in {folder}/" if 0 < len(folder) <= 150 else ""
    what = "" if task.lower() in occasion.lower() else f" to {task[:250]}"
    description = f"{occasion[:500]}{where}. Gives the steps that this repository follows{what}."
    fields = yaml.safe_dump({"name": name, "description": description}, sort_keys=False, allow_unicode=True, width=2000)
    return f"---\n{fields}---\n\n# {plain(title) if name == name_for(title) else heading_for(name)}\n"


def heading_for(name: str) -> str:
    return plain(name.replace("-", " ").capitalize())


def _described(text: str) -> str:
    """A description only has to be found, so it can do without whatever a loader would act on."""
    words = re.sub("-{3,}", "-", one_line(re.sub("[<>]", "", text))).split()  # Three end Claude Code's front matter.
    return " ".join(word for word in words if not loader_syntax(f"{word}.")).rstrip(".")
