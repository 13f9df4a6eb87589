"""A case: one finished piece of work."""

from typing import Literal

from pydantic import Field

from wellworn.model.base import Model, Time
from wellworn.model.duty import Change

Action = Literal["add", "modify", "delete"]
Origin = Literal["history", "pull_request", "session", "file"]


class FileChange(Model):
    action: Action
    path: str
    was: str | None = None
    """Its path at the time, if it has been renamed since."""


class Command(Model):
    run: str
    exit: int | None = None
    """None when the source did not record it. That is not a success."""
    output: str = ""
    edited: tuple[str, ...] = ()
    """The files edited since the command before this one."""


class Source(Model):
    """Something that the session read: an instruction file, a page, a file."""

    name: str
    text: str


class Signal(Model):
    """One piece of evidence behind a case's reward."""

    kind: str
    detail: str = ""
    effect: float = 0.0


class Case(Model):
    id: str
    task: str
    success: bool
    reward: float = Field(ge=0, le=1)
    origin: Origin = "file"
    session: str | None = None
    parent_session: str | None = None
    """The session that this one forked, resumed or worked for."""
    actor: str | None = None
    unverified: bool = False
    """Whether it came from a branch on which anyone who can push may name any actor."""
    agent: str | None = None
    time: Time | None = None
    diff: str | None = None
    """None when the source records no edits. History keeps its diffs in git, and reads them when needed."""
    files: tuple[FileChange, ...] = ()
    commands: tuple[Command, ...] = ()
    sources: tuple[Source, ...] = ()
    asked: tuple[str, ...] = ()
    """Other prompts that were before whoever did the work. Mining fills this in from the session."""
    corrections: tuple[str, ...] = ()
    """What a person said to put the work right, in their words."""
    follow_ups: tuple[str, ...] = ()
    """Each short message that the person typed once the work had begun, whatever it asks for."""
    signals: tuple[Signal, ...] = ()
    commits: tuple[str, ...] = ()
    """Commits that carry this work: its own first, then those it was picked from or re-lands."""
    branch: str | None = None
    """The branch that a session worked on, or that a commit was merged from."""
    checkpoints: tuple[str, ...] = ()
    """The ids of Entire's checkpoints that hold the session, or that the commit's trailers name."""
    pull_request: int | None = None
    url: str | None = None
    skills: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    """Ids of the patterns that the session was shown."""
    tools: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()

    @property
    def change(self) -> Change:
        return Change({file.path: file.action for file in self.files}, (self.task,))
