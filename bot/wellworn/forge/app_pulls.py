"""People's pull requests, and what their reviewers said."""

from wellworn.forge.answers import Account
from wellworn.forge.repository import GitHubRepository
from wellworn.model.base import Model
from wellworn.model.merge import Review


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
