"""A trigger says when a pattern applies. A pattern is a trigger, and the claims that its cases reproduce."""

from typing import Literal, Self

from wellworn.model.base import Model
from wellworn.model.duty import When
from wellworn.model.shapes import covers, unnamed

PATH, ERROR, ALWAYS = "path", "error", "always"
LESSONS = (ERROR, ALWAYS)
"""The kinds of trigger that a lesson has."""
Family = Literal["recipe", "convention", "lesson"]


class Trigger(Model):
    kind: str
    path: str | None = None
    others: tuple[str, ...] = ()
    """More paths that set it off in the same way."""
    adds: bool = False
    """Whether only a new file at that path counts."""
    titled: tuple[str, ...] = ()
    """The types of change that it holds for, such as `fix`. Empty means all."""
    excepting: tuple[str, ...] = ()
    """Shapes inside its paths that do not set it off."""
    text: str | None = None
    """An error's words, or the moment at which something is always done. A task is described by the pattern's title."""
    command: str | None = None
    """The command that fails with the error, if it is always the same one."""

    @classmethod
    def of(cls, when: When, *others: When) -> Self:
        return cls(
            kind=PATH,
            path=when.path,
            others=tuple(other.path for other in others),
            adds=when.adds,
            titled=when.titled,
            excepting=when.excepting,
        )

    @property
    def family(self) -> Family:
        """What a pattern with this trigger is called."""
        return "convention" if self.kind == PATH else "lesson" if self.kind in LESSONS else "recipe"

    @property
    def when(self) -> When:
        return When(self.path or "", self.adds, self.titled, self.excepting)

    @property
    def whens(self) -> list[When]:
        """One for each of its paths."""
        return [When(path, self.adds, self.titled, self.excepting) for path in (self.path or "", *self.others)]

    @property
    def paths(self) -> tuple[str, ...]:
        """None for a task."""
        return (self.path, *self.others) if self.path else ()

    def is_spelt_like(self, other: "Trigger") -> bool:
        ours, theirs = ((unnamed(one.path or ""), one.adds, bool(one.titled)) for one in (self, other))
        return ours == theirs

    def is_kin_of(self, other: "Trigger") -> bool:
        """Whether one may be the other, drawn wider or narrower by later history."""
        if (self.kind, other.kind) != (PATH, PATH):
            return self == other
        return any(covers(a.path, b.path) or covers(b.path, a.path) for a in self.whens for b in other.whens)


TASK = Trigger(kind="task")
