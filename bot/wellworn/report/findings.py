"""What was found in a repository, and what would become of each pattern. Every surface tells of this one value."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from wellworn.model.pattern import Pattern
from wellworn.model.proposal import Proposal


class Standing(StrEnum):
    """In the order in which they are told."""

    OPEN = "open"
    READY = "ready"
    """It would be proposed unasked."""
    ASKED = "asked"
    MERGED = "merged"
    WRITTEN = "written"
    """A guide or a skill says it already."""
    BARRED = "barred"
    """`propose` would refuse it."""
    SHORT = "short"
    """It is only a candidate."""


@dataclass(frozen=True)
class Outlook:
    pattern: Pattern
    standing: Standing
    why: str = ""
    """Why it is not proposed unasked, as a clause."""
    path: str | None = None
    """The skill file that has its text, or would get it."""
    is_new_file: bool = False
    proposal: Proposal | None = None
    """The open one that carries it."""


@dataclass(frozen=True)
class Reading:
    """How much there was to learn from."""

    commit: str | None = None
    """None in a repository with no commits."""
    time: datetime | None = None
    changes: int = 0
    tasks: int = 0
    """The cases from sessions and case files."""
    cut_at: int | None = None
    """The number of changes looked at, if history has more."""
    is_shallow: bool = False
    """Whether the clone lacks history that would have been read."""


@dataclass(frozen=True)
class Findings:
    name: str
    reading: Reading
    smallest_cluster: int
    outlooks: Sequence[Outlook] = ()
    """By standing, and then best first."""

    def of(self, *standings: Standing) -> list[Outlook]:
        return [one for one in self.outlooks if one.standing in standings]

    @property
    def patterns(self) -> list[Outlook]:
        return [one for one in self.outlooks if one.standing is not Standing.SHORT]

    @property
    def groups(self) -> dict[Standing, list[Outlook]]:
        return {standing: self.of(standing) for standing in dict.fromkeys(one.standing for one in self.patterns)}

    @property
    def near_misses(self) -> list[Outlook]:
        return self.of(Standing.SHORT)

    @property
    def worthwhile(self) -> list[Outlook]:
        return self.of(Standing.OPEN, Standing.READY, Standing.MERGED)
