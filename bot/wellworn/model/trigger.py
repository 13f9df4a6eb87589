"""A trigger says when a pattern applies. A pattern is a trigger, and the claims that its cases reproduce."""

from typing import Self

from wellworn.model.base import Model
from wellworn.model.duty import When

PATH = "path"


class Trigger(Model):
    kind: str
    path: str | None = None
    adds: bool = False
    """Whether only a new file at that path counts."""
    titled: tuple[str, ...] = ()
    """The types of change that it holds for, such as `fix`. Empty means all."""
    text: str | None = None
    """Whatever else its kind needs. A task is described by the pattern's title."""

    @classmethod
    def of(cls, when: When) -> Self:
        return cls(kind=PATH, path=when.path, adds=when.adds, titled=when.titled)

    @property
    def when(self) -> When:
        return When(self.path or "", self.adds, self.titled)


TASK = Trigger(kind="task")
