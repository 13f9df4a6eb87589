"""Writes branches through GitHub's Git Data API, which needs no clone."""

import base64
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress

from wellworn.forge.answers import Commit, Named
from wellworn.forge.api import parse
from wellworn.forge.branches import Branches, sealed
from wellworn.forge.errors import BranchMovedError, GitHubError
from wellworn.forge.repository import GitHubRepository
from wellworn.skills.skill import SkillFile
from wellworn.sources.git import GitError

DEFAULT_SIGNER = "wellworn[bot] <wellworn[bot]@users.noreply.github.com>"


class GitDataBranches(Branches):
    """Commits name no author, so GitHub credits them to the token's owner, and signs them if that is an app.

    `signer` is who that is, if it is known. `local` works in the clone, where there is one of this repository.
    """

    def __init__(
        self, github: GitHubRepository, signer: str | None = DEFAULT_SIGNER, local: Branches | None = None
    ) -> None:
        self.github, self.signer, self.local = github, signer, local

    def commit(self, parent: str, files: Sequence[SkillFile], message: str, *, sign_off: bool) -> str:
        items = [{"path": file.path, "mode": file.mode, "type": "blob", "sha": self._blob(file)} for file in files]
        # Without `base_tree` the commit would delete every other file.
        tree = self._create("trees", base_tree=self.github.commit(parent).tree.sha, tree=items)
        if sign_off and self.signer is None:
            self.signer = self._owner(tree, parent)
        message = sealed(message, tree, parent, self.signer if sign_off else None)
        return self._create("commits", message=message, tree=tree, parents=[parent])

    def fetch(self, commit: str) -> None:
        if self.local:
            with suppress(GitError, GitHubError):  # It only saves requests, and a mirror may trail.
                self.local.fetch(commit)

    def exclusive(self) -> AbstractContextManager[object]:
        return self.local.exclusive() if self.local else super().exclusive()

    def _owner(self, tree: str, parent: str) -> str:
        """An app's token cannot ask whose it is, but a commit that no branch gets shows it."""
        fields = {"message": "Find the author", "tree": tree, "parents": [parent]}
        author = parse(Commit, self.github.call("POST", "git/commits", fields)).author
        return f"{author.name} <{author.email}>" if author else DEFAULT_SIGNER

    def _point(self, branch: str, commit: str | None, was: str | None) -> None:
        # The API cannot compare and swap, so the last look is taken as late as it can be.
        if was and self.github.tip(branch) not in (was, None):
            raise BranchMovedError(f"Someone has just pushed to {branch}.")
        try:
            if commit is None:
                self.github.call("DELETE", f"git/refs/heads/{branch}")
            elif was is None:
                self.github.call("POST", "git/refs", {"ref": f"refs/heads/{branch}", "sha": commit})
            else:
                self.github.call("PATCH", f"git/refs/heads/{branch}", {"sha": commit, "force": True})
        except GitHubError as error:
            if error.status not in (404, 409, 422) or (now := self.github.tip(branch)) == was:
                raise
            if now != commit:
                raise BranchMovedError(f"Someone has just changed {branch}.") from None

    def _blob(self, file: SkillFile) -> str:
        return self._create("blobs", content=base64.b64encode(file.text.encode()).decode(), encoding="base64")

    def _create(self, kind: str, **fields: object) -> str:
        return parse(Named, self.github.call("POST", f"git/{kind}", fields)).sha
