"""Writes branches with git, in a temporary worktree. The user's checkout, index and refs stay as they are."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from wellworn.errors import WellwornError
from wellworn.forge.branches import Branches, sealed
from wellworn.forge.errors import AccessError, BranchMovedError, GitHubError
from wellworn.skills.skill import SkillFile
from wellworn.sources.git import Git, GitError
from wellworn.sources.partial_clone import OBJECTS_ONLY

WORKTREE = "wellworn-proposal"
NETWORK_SECONDS = 300
LOCK_SECONDS = 300
DENIED = re.compile(r"error: 40[13]|denied|authentication failed|could not read username|not granted", re.IGNORECASE)
RULED_OUT = re.compile(r"\bGH0(06|13)\b|repository rule violations|protected branch hook declined")
MOVED = re.compile(r"stale info|cannot lock ref|already exists|failed to update ref|incorrect old value")
STAND_IN = {"NAME": "wellworn", "EMAIL": "wellworn@users.noreply.github.com"}


class WorktreeBranches(Branches):
    """`url` stands in for the remote's name, so that git makes and moves no remote-tracking branch."""

    def __init__(self, git: Git, url: str) -> None:
        self.git, self.url = git, url

    def commit(self, parent: str, files: Sequence[SkillFile], message: str, *, sign_off: bool) -> str:
        self.fetch(parent)
        with self._worktree(parent) as git:
            git.run("read-tree", parent)
            for file in files:
                # No filter or line-ending rule may touch the bytes.
                blob = git.run("hash-object", "-w", "--no-filters", "--stdin", stdin=file.text.encode()).decode()
                git.run("update-index", "--add", "--cacheinfo", file.mode, blob.strip(), file.path)
            tree = git.text("write-tree", "--missing-ok")
            message = sealed(message, tree, parent, identity(git) if sign_off else None)
            signing = ["-S"] if git.maybe("config", "--bool", "commit.gpgSign") == "true" else []
            arguments = ("-c", "i18n.commitEncoding=UTF-8", "commit-tree", *signing, "-p", parent, tree)
            return with_identity(git).run(*arguments, stdin=message.encode()).decode().strip()

    def fetch(self, commit: str) -> None:
        if not self.git.find_commit(commit):
            self._remote("fetch", *OBJECTS_ONLY, "--", self.url, commit)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        try:
            with FileLock(self.git.common_dir() / "wellworn.lock", timeout=LOCK_SECONDS):
                yield
        except Timeout:
            raise WellwornError("Another wellworn command is still working on proposals in this clone.") from None

    def _point(self, branch: str, commit: str | None, was: str | None) -> None:
        if commit:
            self.fetch(commit)
        ref = f"refs/heads/{branch}"
        # A pre-push hook would test, and perhaps change, the user's checkout, which this commit is not from.
        alone = ("--no-verify", "--no-follow-tags", "--recurse-submodules=no", f"--force-with-lease={ref}:{was or ''}")
        try:
            self._remote("push", *alone, "--", self.url, f"{commit or ''}:{ref}")
        except GitError as error:
            if MOVED.search(str(error)):
                raise BranchMovedError(f"Someone has just changed {branch}.") from None
            raise

    def _remote(self, *arguments: str) -> None:
        try:
            self.git.run(*arguments, timeout=NETWORK_SECONDS)
        except GitError as error:
            if RULED_OUT.search(str(error)):
                raise GitHubError(f"The repository's rules forbid this push. {error}", 422, str(error)) from None
            if DENIED.search(str(error)):
                access = "write" if arguments[0] == "push" else "read"
                raise AccessError(f"The token or key has no {access} access to the repository. {error}") from None
            raise

    @contextmanager
    def _worktree(self, commit: str) -> Iterator[Git]:
        """It has no files, so its cost does not grow with theirs."""
        self._forget_worktrees()
        with tempfile.TemporaryDirectory(prefix="wellworn-") as folder:
            path = Path(folder) / WORKTREE
            try:
                self.git.run("worktree", "add", "--quiet", "--detach", "--no-checkout", str(path), commit)
                yield Git(path, self.git.env)
            finally:
                self._forget_worktrees()

    def _forget_worktrees(self) -> None:
        """Also any that a killed run left. `git worktree prune` would take the user's own missing ones too."""
        for record in self.git.common_dir().glob(f"worktrees/{WORKTREE}*"):
            place = record / "gitdir"
            if not place.exists() or Path(place.read_text().strip()).parent.parent.name.startswith("wellworn-"):
                shutil.rmtree(record, ignore_errors=True)


def with_identity(git: Git) -> Git:
    """With a stand-in where git does not know who the user is, as in CI."""
    if git.maybe("-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"):
        return git
    names = {f"GIT_{role}_{part}": value for role in ("AUTHOR", "COMMITTER") for part, value in STAND_IN.items()}
    return Git(git.path, {**git.env, **names})


def identity(git: Git) -> str:
    """`NAME <ADDRESS>` of the user's commits."""
    return with_identity(git).text("var", "GIT_AUTHOR_IDENT").rsplit(" ", 2)[0]
