"""People's pull requests: what they change, and what their reviewers said."""

import re
from typing import NamedTuple

from wellworn.errors import WellwornError
from wellworn.forge.answers import Account, Pull
from wellworn.forge.errors import GitHubError
from wellworn.forge.repository import GitHubRepository
from wellworn.model.base import Model
from wellworn.model.merge import Review

MAX_FILES = 3000
"""GitHub lists no more of one pull request."""
ACTIONS = {"added": "add", "copied": "add", "renamed": "add", "removed": "delete"}
FIRST_HUNK = re.compile(r"@@ -[\d,]+ \+([1-9]\d{0,8})")


class UnreadableDiffError(WellwornError):
    """GitHub cannot list all that a pull request changes. Asking again will not help."""


class Diff(NamedTuple):
    actions: dict[str, str]
    """`add`, `modify` or `delete`, by path. A rename is a deletion and an addition."""
    lines: dict[str, int]
    """By path, the first line that the diff shows."""


class _File(Model):
    filename: str
    status: str
    previous_filename: str | None = None
    patch: str | None = None


class _Review(Model):
    user: Account | None = None
    state: str
    author_association: str = "NONE"


class _Message(Model):
    message: str


class _PullCommit(Model):
    commit: _Message


def read_reviews(github: GitHubRepository, number: int) -> list[Review]:
    """Each reviewer's last verdict. Anyone who can read can review, so only people who may write count."""
    last = {}
    for review in github.each(_Review, f"pulls/{number}/reviews"):
        if not review.user or review.user.type == "Bot" or review.state in ("COMMENTED", "PENDING"):
            continue
        if github.may_write(review.user.login, review.author_association):
            last[review.user.login] = review.state
    return [Review(by=by, approved=state == "APPROVED") for by, state in last.items() if state != "DISMISSED"]


def commit_messages(github: GitHubRepository, number: int) -> list[str]:
    """Oldest first. GitHub lists at most 250."""
    return [one.commit.message for one in github.each(_PullCommit, f"pulls/{number}/commits")]


def changed_files(github: GitHubRepository, pull: Pull) -> Diff:
    """All of them, or it raises UnreadableDiffError: the file that seems to be missing may be one of the rest."""
    if pull.changed_files > MAX_FILES:
        raise UnreadableDiffError(f"It changes {pull.changed_files:,} files, and GitHub lists at most {MAX_FILES:,}.")
    diff, listed = Diff({}, {}), 0
    try:
        for file in github.each(_File, f"pulls/{pull.number}/files"):
            listed += 1
            _note(diff, file)
    except GitHubError as error:
        if error.status in (404, 406, 422):
            raise UnreadableDiffError(f"GitHub cannot list its files: {error.said}") from None
        raise
    # For a diff that it gave up on, GitHub may count no files at all.
    if not listed or listed < pull.changed_files or (listed >= MAX_FILES and listed != pull.changed_files):
        raise UnreadableDiffError(f"GitHub lists {'only some' if listed else 'none'} of its files.")
    return diff


def _note(diff: Diff, file: _File) -> None:
    if file.status == "renamed" and file.previous_filename:
        diff.actions.setdefault(file.previous_filename, "delete")
    if file.status != "unchanged":
        diff.actions[file.filename] = ACTIONS.get(file.status, "modify")
    if hunk := FIRST_HUNK.match(file.patch or ""):
        diff.lines[file.filename] = int(hunk[1])
