"""What happens in a session, in the same words for every agent."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from wellworn.model.case import Action

Hunk = Sequence[str]
"""Lines that each start with `+`, `-` or a space."""


@dataclass(frozen=True)
class Session:
    """What follows happened in this session."""

    id: str
    folder: str = ""
    """Where it was started, on the machine that recorded it."""
    parent: str | None = None
    sub_agent: bool = False
    """Its prompts were written by its parent, not by a person."""
    scripted: bool = False
    continues: bool = False
    """It is its parent's conversation, going on under a new id."""
    branch: str = ""
    remote: str = ""
    folder_hash: str = ""
    """The SHA-256 of the folder, where only that is recorded."""


@dataclass(frozen=True)
class Prompt:
    id: str
    """A fork's copy of the prompt has the same id."""
    text: str
    time: datetime | None = None
    mid_turn: bool = False
    """It was said while the agent was working."""
    copied: bool = False
    """It is known to be a copy from the parent's history."""
    stock: bool = False
    """A program wrote its words."""


@dataclass(frozen=True)
class OnBranch:
    """What follows happened on this branch."""

    name: str


@dataclass
class Ran:
    """A shell command. A reader fills in the result of one that ends later."""

    run: str
    exit: int | None = None
    output: str = ""
    commit: str | None = None
    folder: str = ""
    """Where it started, if that is recorded."""


@dataclass(frozen=True)
class Edited:
    path: str
    action: Action
    hunks: Sequence[Hunk] | None = None
    """None if the transcript does not tell which lines changed."""
    moved_to: str | None = None


@dataclass(frozen=True)
class Read:
    """Text that the agent was given, other than by a person."""

    name: str
    text: str
    kind: str = "output"
    """`file` if the name is a path, `command` if it is a shell line, `instructions`, `page` or `output`."""


@dataclass(frozen=True)
class Used:
    tool: str


@dataclass(frozen=True)
class Loaded:
    skill: str


@dataclass(frozen=True)
class Interrupted:
    """The person stopped the agent, or refused what it asked to do."""

    said: str = ""


@dataclass(frozen=True)
class Rewound:
    """The person took back the last turns."""

    turns: int


@dataclass(frozen=True)
class Unknown:
    """A kind of record that may hold work, and that the reader does not know."""

    kind: str


Activity = Session | OnBranch | Prompt | Ran | Edited | Read | Used | Loaded | Interrupted | Rewound | Unknown
