"""A claim is one checkable fact from a case. With its evidence it is a step, or it is held."""

import re
from enum import StrEnum
from typing import Any

from pydantic import model_validator

from wellworn.model.base import Model
from wellworn.model.case import Action
from wellworn.model.duty import Need
from wellworn.model.hashes import digest

NAMED_PLACEHOLDER = re.compile(r"<([A-Za-z][\w-]{0,39})>")
"""The narrower form, which can be told from markup and comparisons in a line or a command."""


class Claim(Model):
    kind: str
    """The name of one of the kinds in `mining/claims/`."""
    action: Action | None = None
    path: str | None = None
    text: str | None = None
    """The line, the command, the fix of a recovery, or what a correction asks for."""
    trigger: str | None = None
    """The error of a recovery, or what a correction says to avoid."""
    every: bool = False
    """Whether its path stands for each file of a set, and not for any one of them."""
    key: str
    """The normalised form that equivalent claims share. It holds no placeholder's name."""

    @property
    def digest(self) -> str:
        return digest(self.kind, self.key, length=8)

    @property
    def whole_text(self) -> str:
        """All that it would publish, for the screen."""
        return "\n".join(filter(None, (self.path, self.text, self.trigger)))


class Citation(Model):
    """A line of the default branch that says so."""

    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Step(Claim):
    witnesses: int
    of: int
    cases: tuple[str, ...] = ()
    """One case id for each witness."""
    optional: bool = False
    usually: bool = False
    """Whether enough changes do without it that `check` gives a note, and no warning."""
    if_noticed: bool = False
    """Whether its wish holds only for a change that users will notice."""
    always_for: tuple[str, ...] = ()
    """The types of change, such as `fix`, that get a warning all the same."""
    within: tuple[str, ...] = ()
    """The declarations in its file that most witnesses added to."""
    named: tuple[str, ...] = ()
    """The forms that its new file's name takes, such as `<number>.bugfix.rst`."""
    not_always_within: tuple[str, ...] = ()
    """Those of them that some witnesses left alone."""
    registers: bool = False
    """Whether its file lists the things that the pattern makes."""
    lists: bool = False
    """Whether it lists them for people to read."""
    documents: bool = False
    """Whether its file describes each of them."""
    submodule: bool = False
    generated: bool = False
    partly: bool = False
    """Whether only a marked part of its file is generated, which is all that the witnesses changed."""
    made_with: str | None = None
    """The command that writes its generated files. It is cited from the tree, and not reproduced."""
    cited: tuple[Citation, ...] = ()
    """Where the tree gives that command, and then where it says that the files are generated."""
    verifies: bool = False
    routine: bool = False
    """Whether most tasks take it, like running the tests. It then tells no pattern from another."""
    risk: str | None = None
    """Why the claim is high-risk, if it is."""
    approved_by: str | None = None
    """Who released it, if it was approved and not reproduced."""

    @property
    def whole_text(self) -> str:
        return "\n".join(filter(None, (super().whole_text, self.made_with, *self.named)))

    @property
    def need(self) -> Need:
        flags = (self.every, self.generated, self.made_with, self.usually, self.always_for)
        return Need(self.path or "", self.action == "add", *flags)

    @property
    def share(self) -> float:
        return self.witnesses / self.of if self.of else 0.0


class Cause(StrEnum):
    """Why a claim is held."""

    TOO_FEW = "too few witnesses"
    TOO_RARE = "too rare"
    ONE_ORIGIN = "one origin"
    HIGH_RISK = "high risk"
    EXCLUDED = "excluded"
    OUT_OF_DATE = "out of date"
    UNFIT = "unfit to publish"
    IMPORTED = "imported"
    REVOKED = "its approval was revoked"


class Held(Step):
    cause: Cause | None = None
    reason: str
    """The cause and its details, for people."""

    @property
    def because(self) -> str:
        """The reason, for a reader who knows none of the proof's terms."""
        details = self.reason.partition(": ")[2]
        if self.cause is Cause.TOO_FEW:
            return "too few independent cases did it"
        if self.cause is Cause.TOO_RARE:
            return "too many of the recent cases did without it"
        if self.cause is Cause.ONE_ORIGIN:
            copied = re.sub(r"(\d+) of its witnesses (had read .*)", r"\1 \2, and count as one", details)
            return f"its cases may have copied it ({copied})"
        return self.reason

    @model_validator(mode="before")
    @classmethod
    def _with_cause(cls, fields: Any) -> Any:
        """Version 0.1 stored only the reason, which starts with the cause."""
        if isinstance(fields, dict) and not fields.get("cause"):
            named = str(fields.get("reason")).partition(":")[0]
            return {**fields, "cause": named if named in list(Cause) else None}
        return fields


def hold(step: Step, cause: Cause, details: str = "") -> Held:
    return Held(**vars(step), cause=cause, reason=f"{cause}: {details}" if details else str(cause))
