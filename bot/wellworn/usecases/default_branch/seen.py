"""What a store last read of the default branch, and whether a clone has anything newer.

Clones of one remote share a store. One that has not fetched must not take a newer entry for a deleted one, nor bring
back one that a force-push dropped.
"""

from typing import NamedTuple

from wellworn.model.base import Model
from wellworn.sources.git import Git

MOST_REMEMBERED = 20


class Seen(Model):
    """The last commit whose entries were read."""

    commit: str = ""
    time: int = 0
    entries: tuple[str, ...] = ()
    branch: str | None = None
    """The default branch, if GitHub has said which it is. A clone can only guess."""
    guess: str | None = None
    outdated: tuple[str, ...] = ()
    """Commits that the branch has been pushed away from, and the states of clones that GitHub was ahead of."""


class Tip(NamedTuple):
    """The default branch as a clone has it."""

    branch: str
    ref: str
    commit: str


def tip_in(git: Git, known: str | None) -> Tip | None:
    if known and (commit := git.find_commit(ref := f"refs/remotes/origin/{known}")):
        return Tip(known, ref, commit)
    guess = git.default_branch()
    for ref in (f"refs/remotes/origin/{guess}", f"refs/heads/{guess}", "HEAD"):
        if commit := git.find_commit(ref):
            return Tip(known or guess, ref, commit)
    return None


def is_stale(git: Git, tip: Tip, seen: Seen) -> bool:
    if seen.commit in ("", tip.commit):
        return False
    if tip.commit in seen.outdated:
        return True
    if not git.find_commit(seen.commit):
        return git.commit_time(tip.commit) <= seen.time
    if not git.is_ancestor(tip.commit, seen.commit):
        return False
    # A clone that has had the commit and gone back has seen a force-push.
    earlier = _earlier_tips(git, tip)
    return _state(tip, earlier) in seen.outdated or bool(git.text("rev-list", "-1", seen.commit, "--not", *earlier))


def outdated_by(git: Git, commit: str, seen: Seen, tip: Tip | None) -> tuple[str, ...]:
    """What is known to be out of date, now that the branch is at this commit."""
    found = [old for old in (seen.commit, tip and tip.commit) if old and not git.is_ancestor(old, commit)]
    if tip and tip.commit != commit:
        found.append(_state(tip, _earlier_tips(git, tip)))
    return tuple(old for old in dict.fromkeys([*found, *seen.outdated]) if old != commit)[:MOST_REMEMBERED]


def _earlier_tips(git: Git, tip: Tip) -> list[str]:
    """HEAD's log tells what was checked out, which says nothing of a branch."""
    if tip.ref == "HEAD":
        return []
    logged = (git.maybe("rev-list", "--walk-reflogs", f"--max-count={MOST_REMEMBERED}", tip.ref, "--") or "").split()
    # `git clone` logs nothing, so the first tip is only the old value of the first line.
    return [*logged, *filter(None, [git.find_commit(f"{tip.ref}@{{{len(logged)}}}")])]


def _state(tip: Tip, earlier: list[str]) -> str:
    """It differs once the clone's branch has moved, even if that is back to the same commit."""
    return " ".join(commit[:8] for commit in (tip.commit, *earlier))
