"""Finds the default branch for `check`. Unlike mining, it never settles for whatever is checked out."""

from typing import NamedTuple

from wellworn.sources.git import USUAL_DEFAULT_BRANCHES, Git


class Reviewed(NamedTuple):
    name: str
    commit: str


def reviewed_tip(git: Git) -> Reviewed | None:
    """None if the clone lacks the default branch, or nothing tells which it is."""
    if found := _first_of(git, "refs/remotes/origin/HEAD"):
        return found
    branch = git.default_branch()
    usual = (f"refs/remotes/origin/{branch}", f"refs/heads/{branch}") if branch in USUAL_DEFAULT_BRANCHES else ()
    if found := _first_of(git, *usual):
        return found
    if git.is_bare():
        return _first_of(git, f"refs/remotes/origin/{branch}", "HEAD")
    refs = git.text("for-each-ref", "--count=2", "--format=%(refname)", "refs/heads", "refs/remotes").split()
    is_only_branch = len(refs) == 1 and refs[0].startswith("refs/heads/") and not git.remote_url()
    return _first_of(git, *refs) if is_only_branch else None


def _first_of(git: Git, *refs: str) -> Reviewed | None:
    for ref in refs:
        if commit := git.find_commit(ref):
            return Reviewed(ref.removeprefix("refs/remotes/").removeprefix("refs/heads/"), commit)
    return None
