"""The skills that hold conventions and lessons. Agents choose a skill by its description, so that lists their triggers.

    description: >-
      Use when editing or adding these files, to see what else must change too:
      proto/**/*.proto
      store/db/sqlite/*.go

Each cue has a line to itself, so a proposal that adds an entry still only adds lines.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from textwrap import shorten

from wellworn.model.shapes import ANY_DEPTH, fixed_folder, unnamed
from wellworn.model.trigger import Family
from wellworn.skills.entry import Entry, find_entries
from wellworn.skills.skill import MAX_DESCRIPTION, heading_for
from wellworn.text.conditions import read_conditions
from wellworn.text.lesson_facts import EXCEPTION, states
from wellworn.text.outline import BOM, newline_of
from wellworn.text.shared_words import GAP

NOT_INERT = re.compile(r"(?:[^\w./*+()\[\]-]|-{3,})+")
"""Loaders act on some signs and refuse others, and three hyphens end Claude Code's front matter."""
MAX_PATH = 100
MAX_QUOTED = 60
A_LESSONS = re.compile(r"(?:`[^`]+`|a command) fails with `|you (?:are about to|open a pull request|work on any task)")


@dataclass(frozen=True)
class Listing:
    name: str
    lead: str
    introduction: str
    cues_of: Callable[[Entry], Iterable[str]]
    """Empty for an entry of another family."""
    cue: str
    """What a line of the description looks like, for as long as nobody has reworded it."""

    def new_skill(self, name: str) -> str:
        """A valid `SKILL.md` with no entries."""
        import yaml

        named = yaml.safe_dump({"name": name}, allow_unicode=True)
        return f"---\n{named}description: >-\n  {self.lead}\n---\n\n# {heading_for(name)}\n\n{self.introduction}\n"

    def description(self, text: str) -> re.Match[str] | None:
        start = rf"{BOM}?---\r?\n(?:(?!---).*\n)*?description: >-\r?\n  {re.escape(self.lead)}\r?\n"
        return re.match(rf"{start}(?P<cues>(?:  {self.cue}\r?\n)*)(?=\S)", text)

    def cues(self, text: str) -> list[str]:
        """Of the entries in this text, as a description names them."""
        return list(dict.fromkeys(cue for entry in find_entries(text) for cue in self.cues_of(entry)))

    def described(self, text: str) -> list[str]:
        return [line.strip() for line in found["cues"].splitlines()] if (found := self.description(text)) else []


def _paths(entry: Entry) -> list[str]:
    when = entry.when
    return [_as_named(one.path) for one in read_conditions(when)] if when.lower().startswith("a change") else []


def _as_named(shape: str) -> str:
    """A description only has to be found, so it may name more files than the trigger does."""
    path = NOT_INERT.sub("*", unnamed(shape))
    return path if len(path) <= MAX_PATH else f"{fixed_folder(path[:MAX_PATH])}/{ANY_DEPTH}".lstrip("/")


def _moments(entry: Entry) -> list[str]:
    if not A_LESSONS.match(entry.when):
        return []
    # Agents always have the description before them, as they have the guide that would lead them into the error.
    written = (entry.when.partition(" fails with ")[0], entry.title)
    typed, title = (text.replace("`", "").removesuffix(f" {GAP}") for text in written)
    if states(entry.text, EXCEPTION) and all(text == _inert(text) for text in (typed, title)):
        return [f"before you type {typed}, which is known to fail ({title[:1].lower()}{title[1:]});"]
    moment, joint, error = re.sub(r"<[\w-]+>", " ", entry.when.removesuffix(".")).partition(" fails with ")
    moment, error = _inert(moment), _inert(error)
    return [f'when {moment}{joint}"{error.removeprefix("error ")}";' if joint else f"when {moment};"]


def _inert(text: str) -> str:
    return shorten(NOT_INERT.sub(" ", text), MAX_QUOTED, placeholder="")


CONVENTIONS = Listing(
    "conventions",
    "Use when editing or adding these files, to see what else must change too:",
    "Each entry says what a change needs. Where it is installed, `wellworn check` lists what is missing.",
    _paths,
    r"\S+",
)
LESSONS = Listing(
    "lessons",
    "Use at each of these moments, to see what works in this repository:",
    "Each entry is something that earlier sessions here had to find out, or had to be told.",
    _moments,
    r"\S[^\r\n]*",
)
LISTINGS: dict[Family, Listing] = {"convention": CONVENTIONS, "lesson": LESSONS}


def listing_of(text: str) -> Listing | None:
    """None once a person has reworded its description."""
    return next((listing for listing in LISTINGS.values() if listing.description(text)), None)


def redescribed(before: str, after: str) -> str:
    """`after`, with a line for each cue that its entries have gained, and none for those that they have lost."""
    if not (listing := listing_of(after)) or not (found := listing.description(after)):
        return after
    had, has = listing.cues(before), listing.cues(after)
    cues = [cue for cue in listing.described(after) if cue in has or cue not in had]
    for cue in has:
        if cue not in (*had, *cues) and len(" ".join([listing.lead, *cues, cue])) <= MAX_DESCRIPTION:
            cues.append(cue)
    lines = "".join(f"  {cue}{newline_of(after)}" for cue in cues)
    return after[: found.start("cues")] + lines + after[found.end("cues") :]
