"""A proposal: a draft pull request that changes entries in skills."""

import re
from typing import Literal

from pydantic import Field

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
    """One, but for a rollback of several entries."""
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
    """Whether `wellworn restore` has undone its rejection."""
    tidied: bool = False
    """Whether its branch has been seen to, since it closed."""

    @property
    def patterns(self) -> tuple[str, ...]:
        return tuple(subject.id for subject in self.subjects)

    @property
    def stands_rejected(self) -> bool:
        return self.state == "rejected" and not self.restored

    def is_same_change(self, other: "Proposal") -> bool:
        """Whether the two would have one branch, had the prefix not been changed between them."""
        hashes = {branch.rpartition("-")[2] for branch in (self.branch, other.branch)}
        return (self.kind, self.path) == (other.kind, other.path) and len(hashes) == 1

    def is_about(self, pattern: Pattern) -> bool:
        """By its id, or however it has drifted."""
        known = Known([pattern])
        return any(subject.id == pattern.id or known.same_as(subject.fingerprint) for subject in self.subjects)
