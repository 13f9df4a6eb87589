"""Times as places on an axis, and the life of each proposal along it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from wellworn.model.pattern import Pattern
from wellworn.model.proposal import Proposal

MOST_ROWS = 100
DAYS_AS_DAYS = 90


def day(time: datetime | None) -> str:
    return f"{time.day} {time:%b %Y}" if time else "undated"


@dataclass(frozen=True)
class Axis:
    start: datetime
    end: datetime

    @classmethod
    def over(cls, times: Iterable[datetime | None]) -> Self | None:
        known = [time for time in times if time]
        return cls(min(known), max(known)) if known else None

    @property
    def ends(self) -> tuple[str, str]:
        """As months, or as days where the axis is short."""
        if (self.end - self.start).days < DAYS_AS_DAYS:
            return day(self.start), day(self.end)
        return f"{self.start:%b %Y}", f"{self.end:%b %Y}"

    @property
    def in_words(self) -> str:
        return " to ".join(dict.fromkeys(self.ends))

    def at(self, time: datetime) -> float:
        """From 0 to 100."""
        length = self.end - self.start
        return round(min(max((time - self.start) / length, 0), 1) * 100, 1) if length else 100.0

    def ticks(self, times: Iterable[datetime | None]) -> str:
        """An SVG path with an upright line of height 1 at each time."""
        return "".join(f"M{place:g} 0v1" for place in sorted({round(self.at(time) * 2) / 2 for time in times if time}))


@dataclass(frozen=True)
class Life:
    title: str
    state: str
    opened: datetime
    ended: datetime | None
    pattern: str
    proposal: Proposal | None = None
    """None for an entry that is known only from the default branch."""


def lives(proposals: Sequence[Proposal], patterns: Sequence[Pattern]) -> list[Life]:
    """Newest first."""
    found = [
        Life(subject.title or one.title, one.state, one.opened_at, one.closed_at, subject.id, one)
        for one in proposals
        if one.opened_at
        for subject in one.subjects
    ]
    merged = {life.pattern for life in found if life.state == "merged"}
    found += [
        Life(one.title, "merged", one.merged_at, one.merged_at, one.id)
        for one in patterns
        if one.merged_at and one.id not in merged
    ]
    return sorted(found, key=lambda life: life.opened, reverse=True)[:MOST_ROWS]
