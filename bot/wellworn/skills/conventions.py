"""The skill that holds conventions. Agents choose a skill by its description, so that names their triggers' paths.

    description: >-
      Use when editing or adding these files, to see what else must change too:
      proto/**/*.proto
      store/db/sqlite/*.go

Each path has a line to itself, so a proposal that adds an entry still only adds lines.
"""

import re

from wellworn.model.shapes import ANY_DEPTH, fixed_folder, unnamed
from wellworn.skills.entry import find_entries
from wellworn.skills.skill import MAX_DESCRIPTION, heading_for
from wellworn.text.conditions import read_conditions
from wellworn.text.outline import BOM, newline_of

CONVENTIONS = "conventions"
LEAD = "Use when editing or adding these files, to see what else must change too:"
INTRODUCTION = "Each entry says what a change needs. Where it is installed, `wellworn check` lists what is missing."
OWN_DESCRIPTION = re.compile(
    rf"{BOM}?---\r?\n(?:(?!---).*\n)*?description: >-\r?\n  {re.escape(LEAD)}\r?\n(?P<paths>(?:  \S+\r?\n)*)(?=\S)"
)
NOT_INERT = re.compile(r"(?:[^\w./*+()\[\]-]|-{3,})+")
"""Loaders act on some signs and refuse others, and three hyphens end Claude Code's front matter."""
MAX_PATH = 100


def new_conventions_skill(name: str) -> str:
    """A valid `SKILL.md` with no entries."""
    import yaml

    named = yaml.safe_dump({"name": name}, allow_unicode=True)
    return f"---\n{named}description: >-\n  {LEAD}\n---\n\n# {heading_for(name)}\n\n{INTRODUCTION}\n"


def has_own_description(text: str) -> bool:
    """False once a person has reworded it."""
    return OWN_DESCRIPTION.match(text) is not None


def trigger_paths(text: str) -> list[str]:
    """Of the conventions in this text, as a description names them."""
    conditions = (entry.when for entry in find_entries(text) if entry.when.lower().startswith("a change"))
    return list(dict.fromkeys(_as_named(when.path) for words in conditions for when in read_conditions(words)))


def described_paths(text: str) -> list[str]:
    return found["paths"].split() if (found := OWN_DESCRIPTION.match(text)) else []


def redescribed(before: str, after: str) -> str:
    """`after`, with a line for each path that its entries have gained, and none for those that they have lost."""
    if not (found := OWN_DESCRIPTION.match(after)):
        return after
    had, has = trigger_paths(before), trigger_paths(after)
    paths = [path for path in found["paths"].split() if path in has or path not in had]
    for path in has:
        if path not in (*had, *paths) and len(" ".join([LEAD, *paths, path])) <= MAX_DESCRIPTION:
            paths.append(path)
    lines = "".join(f"  {path}{newline_of(after)}" for path in paths)
    return after[: found.start("paths")] + lines + after[found.end("paths") :]


def _as_named(shape: str) -> str:
    """A description only has to be found, so it may name more files than the trigger does."""
    path = NOT_INERT.sub("*", unnamed(shape))
    return path if len(path) <= MAX_PATH else f"{fixed_folder(path[:MAX_PATH])}/{ANY_DEPTH}".lstrip("/")
