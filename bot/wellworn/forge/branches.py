"""Writing proposals' branches, and knowing later that nobody else has."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from wellworn.forge.answers import Commit
from wellworn.model.hashes import digest
from wellworn.model.proposal import names_a_proposal
from wellworn.skills.skill import SkillFile

SEAL = re.compile(r"^Wellworn-Seal: v1 (\w+)$", re.MULTILINE)


class Branches(ABC):
    """Only ever changes a branch that is named as a proposal's, and only from where the caller last saw it."""

    @abstractmethod
    def commit(self, parent: str, files: Sequence[SkillFile], message: str, *, sign_off: bool) -> str:
        """A sealed commit that changes these files and no others. No branch has it yet."""

    def point(self, branch: str, commit: str | None, *, was: str | None) -> None:
        """Makes, moves or deletes the branch. Raises BranchMovedError if it is no longer at `was`."""
        if not names_a_proposal(branch):
            raise ValueError(f"{branch} is not a proposal's branch")
        self._point(branch, commit, was)

    def fetch(self, commit: str) -> None:  # noqa: B027
        """Brings a commit into the workspace's clone, for a writer that works in it."""

    def exclusive(self) -> AbstractContextManager[object]:
        """Keeps out other commands in the same clone. The App's queue runs one job for a repository by itself."""
        return nullcontext()

    @abstractmethod
    def _point(self, branch: str, commit: str | None, was: str | None) -> None: ...


def sealed(message: str, tree: str, parent: str, signer: str | None) -> str:
    """The message with a trailer that fits only this content. A person's amend, rebase or merge breaks it."""
    sign_off = f"Signed-off-by: {signer}\n" if signer else ""
    return f"{message.strip()}\n\n{sign_off}Wellworn-Seal: v1 {_seal(message, tree, parent)}\n"


def unsealed(message: str) -> str:
    return message.strip().rpartition("\n\n")[0]


def is_sealed(commit: Commit) -> bool:
    """Whether the commit is exactly as wellworn made it, on any machine."""
    found = SEAL.search(commit.message)
    if found is None or len(commit.parents) != 1:
        return False
    return found[1] == _seal(unsealed(commit.message), commit.tree.sha, commit.parents[0].sha)


def _seal(message: str, tree: str, parent: str) -> str:
    return digest(" ".join(message.split()), tree, parent)
