"""A trigger says when a pattern applies. A pattern is a trigger, and the claims that its cases reproduce."""

from wellworn.model.base import Model


class Trigger(Model):
    kind: str
    path: str | None = None
    text: str | None = None
    """Whatever else its kind needs. A task is described by the pattern's title."""


TASK = Trigger(kind="task")
