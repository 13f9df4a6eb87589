"""A duty is what an entry asks of a change: when it applies, and which files it then needs.

These are plain tuples, since `check` runs in hooks and must start quickly.
"""

from collections.abc import Mapping
from typing import NamedTuple

FIX, FEATURE = "fix", "feat"


class When(NamedTuple):
    path: str
    adds: bool = False
    """Whether only a new file counts."""
    titled: tuple[str, ...] = ()
    """The types of change that it holds for, such as `fix`. Empty means all."""
    excepting: tuple[str, ...] = ()


class Need(NamedTuple):
    path: str
    """A placeholder that the trigger has too stands for the same text."""
    adds: bool = False
    every: bool = False
    generated: bool = False
    made_with: str | None = None
    usually: bool = False
    always_for: tuple[str, ...] = ()
    """The types of change for which it is more than usual."""


class Duty(NamedTuple):
    pattern: str
    title: str
    when: When
    needs: tuple[Need, ...]


class Change(NamedTuple):
    files: Mapping[str, str]
    """`add`, `modify` or `delete`, by path. A rename is a deletion and an addition."""
    titles: tuple[str, ...] = ()
    """Of its pull request, or else of its commits. Work that is not committed has none."""
    inherited: frozenset[str] = frozenset()
    """Files in which a merge only joins the work of its sides. They meet a need, but set off no duty."""


class Lack(NamedTuple):
    need: Need
    path: str
    """What the change lacks, as exactly as it can be said."""
    because: str
    """The changed file that calls for it."""
    members: tuple[str, ...] = ()
    """Of a set, the files that were left out."""
