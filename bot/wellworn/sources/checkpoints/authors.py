"""Whose each checkpoint is. Entire records no author, so git's is taken."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from wellworn.sources.checkpoints.copies import Saved
from wellworn.sources.checkpoints.layout import ID, Place, file_at
from wellworn.sources.checkpoints.listing import Tip
from wellworn.sources.git import Git
from wellworn.sources.history import AS_STORED
from wellworn.sources.partial_clone import fetch_trees

NO_NAME, NO_ADDRESS = ("", "Unknown"), ("", "unknown@local")
MIGRATION = re.compile(r"(?:migrat\w+|import) .*checkpoint", re.IGNORECASE)
TRAILER = re.compile(rf"^\s*Entire-Checkpoint: *({ID})\b", re.MULTILINE)
COMMITS_SEARCHED = 20_000


class Author(NamedTuple):
    name: str
    email: str


class Authors:
    def __init__(self, git: Git, tips: Sequence[Tip]) -> None:
        self.git, self.tips = git, tips

    def names_of(self, saved: Saved) -> list[str]:
        """First the name that history gives the person, then any other that they signed with. Empty if unknown."""
        places = [copy.place for copy in saved.copies]
        for author in self._candidates(places):
            known = self._names.get(author.email.lower(), "") if author.email not in NO_ADDRESS else ""
            if names := [name for name in dict.fromkeys((known, author.name)) if name not in NO_NAME]:
                return names
        return []

    def _candidates(self, places: Sequence[Place]) -> Iterator[Author]:
        yield from filter(None, map(self._savers.get, places))
        yield from filter(None, (self._committers.get(place.checkpoint) for place in places))

    @cached_property
    def _savers(self) -> dict[Place, Author]:
        """Who first added each. Not one who moved many at once, nor the oldest commit of a shallow clone."""
        refs = [tip.ref for tip in self.tips]
        if self.git.promisors:
            fetch_trees(self.git, self.git.run("rev-list", "--stdin", lines=refs).decode().split())
        log = self.git.run(
            *("log", "--stdin", "--source", "--root", "--no-merges", "--date-order", "--reverse", "--name-only"),
            *("--diff-filter=A", "--no-renames", "--no-relative", "--format=%x00%S%n%aN%n%aE%n%s", *AS_STORED),
            lines=refs,
        )
        savers: dict[Place, Author] = {}
        for commit in log.decode(errors="replace").split("\0")[1:]:
            ref, name, email, subject, *paths = commit.split("\n")
            places = {file.place for path in paths if (file := file_at(ref, path))}
            if len({place.checkpoint for place in places}) == 1 and not MIGRATION.match(subject):
                for place in places:
                    savers.setdefault(place, Author(name, email))
        return savers

    @cached_property
    def _committers(self) -> dict[str, Author]:
        """By checkpoint, the author of the oldest commit that names it."""
        commits = self._log("--grep=Entire-Checkpoint:", "--format=%x00%aN%n%aE%n%b")
        return {found: Author(*lines[:2]) for lines in commits for found in TRAILER.findall("\n".join(lines[2:]))}

    @cached_property
    def _names(self) -> dict[str, str]:
        """By address. As in history, the newest name on the main line stands for all that share an address."""
        signed = "--format=%x00%aN%n%aE"
        commits = [*self._log("--first-parent", signed), *self._log(signed)]
        return {email.lower(): name for name, email, *_ in reversed(commits)}

    def _log(self, *options: str) -> list[list[str]]:
        log = self.git.maybe("log", f"--max-count={COMMITS_SEARCHED}", *AS_STORED, *options, "HEAD", "--") or ""
        return [commit.split("\n") for commit in log.split("\0")[1:]]
