"""Everything that a use case needs of one repository."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from wellworn.errors import InputError
from wellworn.model.base import now
from wellworn.model.settings import Settings
from wellworn.sources.git import Git
from wellworn.store.database import Store


class Progress:
    """How a use case tells a person what is going on. This one tells nobody."""

    @contextmanager
    def stage(self, name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        """Long work. Call the value with each amount done."""
        yield lambda done: None

    def warn(self, message: str) -> None:
        pass


@dataclass(frozen=True)
class Workspace:
    store: Store
    name: str
    """`OWNER/NAME` where that is known."""
    clone: Git | None = None
    """None on a server that answers from the store alone."""
    settings: Settings = field(default_factory=Settings)
    actor: str = "wellworn"
    """Who is acting, for receipts."""
    progress: Progress = field(default_factory=Progress)
    clock: Callable[[], datetime] = now

    @property
    def git(self) -> Git:
        if self.clone is None:
            raise InputError(f"This needs a clone of {self.name}. Run the command in one.")
        return self.clone
