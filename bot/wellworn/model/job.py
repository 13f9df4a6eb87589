"""The App's jobs. A job only names what to look at: the facts are read from GitHub when it runs."""

from datetime import datetime
from typing import Literal

from wellworn.errors import WellwornError
from wellworn.model.base import Model


class Job(Model):
    kind: Literal["app", "installation", "repository", "pull", "rerun"]
    id: int = 0
    """GitHub's id of the installation or the repository."""
    installation: int | None = None
    """The installation that an event said the repository is in."""
    pull: int | None = None
    """The number of the pull request to check."""
    commit: str | None = None
    """The commit whose pull requests are to be checked again."""

    @property
    def subject(self) -> str:
        """Jobs with one subject run one at a time."""
        return ":".join(str(part) for part in (self.kind, self.id, self.pull, self.commit) if part is not None)

    @property
    def is_check(self) -> bool:
        """Somebody is waiting for it, and it takes seconds."""
        return self.kind in ("pull", "rerun")


RECONCILE = Job(kind="app")


class Skipped(WellwornError):
    """The job's repository is not, or not yet, one in which the App is active. So the job stands for no other."""

    def __init__(self) -> None:
        super().__init__("The App is not active in this repository.")


class Postponed(WellwornError):
    """The job has not failed, but cannot run yet."""

    def __init__(self, until: datetime) -> None:
        super().__init__(f"GitHub's rate limit lasts until {until:%H:%M:%S} UTC.")
        self.until = until
