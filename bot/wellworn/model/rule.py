"""A core rule: what people have told their agents. wellworn reads rules, and never edits them."""

from collections.abc import Iterable

from wellworn.model.base import Model
from wellworn.model.globs import fits
from wellworn.model.pattern import Scope


class Rule(Model):
    id: str
    path: str
    text: str
    """The file without its front matter."""
    priority: int = 50
    """Higher comes first. Front matter may also say `critical`, `high`, `medium` or `low`."""
    scope: Scope = "repository"
    agents: tuple[str, ...] = ()
    """The agents that it is for. Empty means all."""
    tags: tuple[str, ...] = ()
    instruction_file: bool = False
    """Whether it is a file such as `AGENTS.md`, which agents load by themselves."""
    folder: str = ""
    """The folder that it holds for, with its `/`. Empty for the whole repository."""
    paths: tuple[str, ...] = ()
    """Globs of the files in that folder that it holds for. Empty means all."""

    def holds_for(self, paths: Iterable[str]) -> bool:
        """Whether an agent that works on these files is given it."""
        if not self.folder and not self.paths:
            return True
        inside = (path.removeprefix(self.folder) for path in paths if path and path.startswith(self.folder))
        return any(not self.paths or fits(path, self.paths) for path in inside)
