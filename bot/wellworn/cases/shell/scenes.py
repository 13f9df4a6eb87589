"""The parts of a line that set the scene for the rest. `git pull` says something else without its `git checkout`."""

import re
from collections.abc import Sequence

GIT = r"git (?:(?:-[Cc] \S+|--no-pager) )*"
FOR_ALL = re.compile(
    r"(?:export|unset|source|\.|eval|alias|ulimit|umask|cd) |(?:nvm|fnm|rbenv|pyenv|sdk|conda) (?:use|shell|activate)\b"
    rf"|{GIT}(?:checkout|switch|reset|restore|stash(?! list| show)|worktree add)(?: |$)"
)
FOR_GIT = re.compile(rf"{GIT}(?:add|commit|fetch|branch -[dDmMf])(?: |$)")
VARIABLE = re.compile(r"([A-Za-z_]\w*)=")
PUT_BACK_LATER = re.compile(rf"{GIT}stash\b")


def sets_scene(earlier: Sequence[str], later: Sequence[str]) -> bool:
    """Whether the command with the words `later` may depend on the one before it."""
    before, after = " ".join(earlier), " ".join(later)
    variables = [VARIABLE.match(word) for word in earlier]
    if all(variables):
        return any(re.search(rf"\$\{{?{name[1]}\b", after) for name in variables if name)
    return bool(FOR_ALL.match(before) or (FOR_GIT.match(before) and after.startswith("git ")))


def can_be_repeated(scene: str) -> bool:
    """A stash must be popped again, and a temporary folder is gone."""
    return not ("\n" in scene or "<tmp>" in scene or PUT_BACK_LATER.match(scene))
