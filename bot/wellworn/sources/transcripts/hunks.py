"""Hunks from each way in which agents state an edit: a diff, a patch, a replacement, a file's whole text."""

import difflib
import re
from collections.abc import Iterable, Iterator

from wellworn.model.case import Action
from wellworn.sources.transcripts.activity import Edited, Hunk

MOST_COMPARED_LINES = 2000
MOST_TABS = 100
MOST_KNOWN_CHARACTERS = 4_000_000
PATCH_HEADER = re.compile(r"\*\*\* (Add|Update|Delete) File: (.+)")
PATCH_ACTIONS: dict[str, Action] = {"Add": "add", "Update": "modify", "Delete": "delete"}


def lines_of(content: str) -> list[str]:
    return content.replace("\r\n", "\n").removesuffix("\n").split("\n") if content else []


def all_new(content: str) -> list[Hunk]:
    return [[f"+{line}" for line in lines_of(content)]]


def of_diff(diff: str) -> list[Hunk]:
    """The hunks of one file's unified diff."""
    hunks: list[list[str]] = []
    for line in lines_of(diff):
        if line.startswith("@@"):
            hunks.append([])
        elif hunks and line.startswith(("+", "-", " ")):
            hunks[-1].append(line)
    return list(hunks)


def of_change(before: str, after: str) -> list[Hunk]:
    old, new = lines_of(before), lines_of(after)
    start = max(0, _common_start(old, new) - 3)
    end = max(0, _common_start(old[start:][::-1], new[start:][::-1]) - 3)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if len(old) + len(new) <= MOST_COMPARED_LINES:
        return of_diff("\n".join(difflib.unified_diff(old, new, lineterm="")))
    # difflib's time grows with the square of the length.
    were, are = set(old), set(new)
    return [[*(f"-{line}" for line in old if line not in are), *(f"+{line}" for line in new if line not in were)]]


def of_patch(patch: str) -> Iterator[Edited]:
    """The edits in the text between `*** Begin Patch` and `*** End Patch`."""
    body = patch.replace("\r\n", "\n").partition("*** Begin Patch")[2].partition("\n*** End Patch")[0]
    for section in re.split(r"\n(?=\*\*\* \w+ File: )", body):
        first, _, rest = section.partition("\n")
        if header := PATCH_HEADER.match(first):
            moved = re.match(r"\*\*\* Move to: (.+)", rest)
            hunks = [tight for hunk in of_diff(f"@@\n{rest}") for tight in _tightened(hunk)]
            yield Edited(header[2].strip(), PATCH_ACTIONS[header[1]], hunks, moved[1].strip() if moved else None)


class KnownFiles:
    """The text of files that a session wrote or read whole, for agents that record only an edit's arguments."""

    def __init__(self) -> None:
        self.contents: dict[str, str] = {}
        self.size = 0

    def saw(self, path: str, content: str) -> None:
        self.forget(path)
        self.contents[path] = content
        self.size += len(content)
        while self.size > MOST_KNOWN_CHARACTERS:
            self.forget(next(iter(self.contents)))

    def forget(self, path: str) -> None:
        self.size -= len(self.contents.pop(path, ""))

    def write(self, path: str, content: str, *, created: bool) -> Edited:
        """If a file was overwritten unseen, nobody can tell which of its lines are new, so none counts."""
        before = self.contents.get(path)
        self.saw(path, content)
        if created:
            return Edited(path, "add", all_new(content))
        return Edited(path, "modify", None if before is None else of_change(before, content))

    def replace(self, path: str, old: str, new: str, *, everywhere: bool) -> Edited:
        if not old:
            return self.write(path, new, created=True)
        before = self.contents.get(path, "")
        if old in before and (not everywhere or before.count(old) * len(new) <= MOST_KNOWN_CHARACTERS):
            return self.write(path, before.replace(old, new, -1 if everywhere else 1), created=False)
        self.forget(path)
        return Edited(path, "modify", of_change(old, new))


def with_tabs(hunks: Iterable[Hunk], *texts: str) -> list[Hunk]:
    """Claude Code shows each leading tab as two spaces. The texts that the hunks were made from have the tabs."""
    known = set[str]().union(*(lines_of(text) for text in texts if "\t" in text))

    def original(line: str) -> str:
        most = min((len(line) - len(line.lstrip(" "))) // 2, MOST_TABS) if known else 0
        tabbed = ("\t" * tabs + line[2 * tabs :] for tabs in range(most, 0, -1))
        return next(filter(known.__contains__, tabbed), line)

    return [[line[0] + original(line[1:]) for line in hunk] for hunk in hunks]


def _tightened(hunk: Hunk) -> list[Hunk]:
    """Models often take out a whole block and write it again to change one line of it."""
    if {line[1:] for line in hunk if line[0] == "-"}.isdisjoint(line[1:] for line in hunk if line[0] == "+"):
        return [hunk]
    before, after = ("".join(f"{line[1:]}\n" for line in hunk if line[0] != sign) for sign in "+-")
    return of_change(before, after)


def _common_start(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((number for number, (one, other) in pairs if one != other), min(len(old), len(new)))
