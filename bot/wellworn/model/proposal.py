"""A proposal: a draft pull request that changes entries in skills."""

import re
from collections.abc import Collection
from typing import Literal

from pydantic import Field, computed_field

from wellworn.model.base import Model, Time
from wellworn.model.pattern import Fingerprint, Known, Pattern
from wellworn.model.trigger import TASK, Trigger

BRANCH_PREFIX = "bot/learned-pattern/"
"""The default, which is recognised whatever `proposals.branch_prefix` says."""
LABELS = ("automated", "learned-pattern")

Kind = Literal["append", "revise", "retire", "rollback"]
State = Literal["planned", "open", "merged", "rejected", "withdrawn"]
"""`withdrawn` is closed without a person's verdict. `planned` is a dry run."""


def names_a_proposal(branch: str) -> bool:
    """Under any prefix, a proposal's branch ends in the hash of its content."""
    return branch.startswith(BRANCH_PREFIX) or re.search(r".-[0-9a-f]{8}$", branch) is not None


class Subject(Model):
    """A pattern that a proposal is about, as it was when proposed."""

    id: str
    title: str = ""
    path: str
    claims: tuple[str, ...] = ()
    witnesses: tuple[str, ...] = ()
    trigger: Trigger = TASK

    @property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(claims=self.claims, witnesses=self.witnesses, trigger=self.trigger)


class Proposal(Model):
    kind: Kind = "append"
    state: State = "planned"
    subjects: tuple[Subject, ...]
    """One, but for conventions or lessons that are proposed together, and a rollback of several entries."""
    path: str
    content: str = ""
    """The file's whole new text. The store keeps neither it, nor the diff, nor the body."""
    diff: str = ""
    """Of every file that it changes."""
    links: dict[str, str] = Field(default_factory=dict)
    """The symlinks that its commit adds, each with where it points. The store does not keep them."""
    branch: str
    base: str
    title: str
    body: str = ""
    labels: tuple[str, ...] = LABELS
    draft: bool = True
    url: str | None = None
    number: int | None = None
    opened_at: Time | None = None
    closed_at: Time | None = None
    closed_by: str | None = None
    restored: bool = False
    """Whether `wellworn restore` has undone its rejection, for all its patterns."""
    restored_patterns: tuple[str, ...] = ()
    """Those for which it has."""
    tidied: bool = False
    """Whether its branch has been seen to, since it closed."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def patterns(self) -> tuple[str, ...]:
        return tuple(subject.id for subject in self.subjects)

    @property
    def stands_rejected(self) -> bool:
        return self.state == "rejected" and not self.restored

    def has_restored(self, pattern_id: str) -> bool:
        return self.restored or pattern_id in self.restored_patterns

    def rejects(self, pattern_id: str) -> bool:
        return self.state == "rejected" and pattern_id in self.patterns and not self.has_restored(pattern_id)

    def restoring(self, ids: Collection[str]) -> "Proposal":
        restored = tuple(one for one in self.patterns if one in ids or self.has_restored(one))
        return self.but(restored=restored == self.patterns, restored_patterns=restored)

    def without_restored(self) -> "Proposal":
        return self.but(subjects=tuple(subject for subject in self.subjects if not self.has_restored(subject.id)))

    def is_same_change(self, other: "Proposal") -> bool:
        """Whether the two would have one branch, had the prefix not been changed between them."""
        hashes = {branch.rpartition("-")[2] for branch in (self.branch, other.branch)}
        return (self.kind, self.path) == (other.kind, other.path) and len(hashes) == 1

    def is_about(self, pattern: Pattern) -> bool:
        """By its id, or however it has drifted."""
        known = Known([pattern])
        return any(subject.id == pattern.id or known.same_as(subject.fingerprint) for subject in self.subjects)
