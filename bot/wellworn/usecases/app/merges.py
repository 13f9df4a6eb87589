"""Stores merged pull requests as cases, with the reward that their checks and reviews give."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice, takewhile

from pydantic import Field

from wellworn.cases.commits import UPDATE_BOT
from wellworn.forge.answers import Pull
from wellworn.forge.app_checks import read_checks
from wellworn.forge.app_pulls import commit_messages, read_reviews
from wellworn.forge.marker import is_marked
from wellworn.forge.repository import GitHubRepository
from wellworn.model.base import LONG_AGO, Model, Time
from wellworn.model.case import Case
from wellworn.model.merge import judge
from wellworn.store import marks
from wellworn.usecases.sessions.ingest import store_cases
from wellworn.usecases.workspace import Workspace

MARK = "merges read"
FIRST_LOOK = 30
"""How many closed pull requests a first visit reads. Each costs three requests; git tells of the older ones."""
SETTLING = timedelta(days=1)
"""How long after a merge its unfinished checks are waited for."""


class Reading(Model):
    since: Time | None = None
    """Pull requests that last changed before this are done with."""
    settled: dict[int, Time] = Field(default_factory=dict)
    """Later ones that are done with too, unless they have changed again."""


def store_merges(workspace: Workspace, github: GitHubRepository) -> None:
    """Notes its progress after each, so a rate limit or a crash costs no more than one."""
    if not github.info.has_pull_requests:
        return
    reading = Reading.model_validate_json(marks.get(workspace.store, MARK) or "{}")
    pulls = list(_changed(github, reading))
    settled, waiting = dict(reading.settled), []
    for pull in pulls:
        if settled.get(pull.number) == pull.updated_at or not _is_peoples_merge(pull, github):
            continue
        if _store_merge(workspace, github, pull):
            settled[pull.number] = pull.updated_at
            marks.put(workspace.store, MARK, reading.but(settled=settled).model_dump_json())
        else:
            waiting.append(pull.updated_at)
    if pulls:
        since = min(waiting, default=pulls[0].updated_at)
        later = {number: time for number, time in settled.items() if time >= since}
        marks.put(workspace.store, MARK, Reading(since=since, settled=later).model_dump_json())
    elif reading.since is None:
        marks.put(workspace.store, MARK, Reading(since=LONG_AGO).model_dump_json())


def _changed(github: GitHubRepository, reading: Reading) -> Iterator[Pull]:
    closed, since = github.pulls("closed"), reading.since
    return takewhile(lambda pull: pull.updated_at >= since, closed) if since else islice(closed, FIRST_LOOK)


def _is_peoples_merge(pull: Pull, github: GitHubRepository) -> bool:
    by_bot = pull.user and pull.user.type == "Bot" and UPDATE_BOT.search(pull.user.login)
    is_ours = is_marked(pull)
    return bool(pull.merged_at) and pull.base.ref == github.info.default_branch and not by_bot and not is_ours


def _store_merge(workspace: Workspace, github: GitHubRepository, pull: Pull) -> bool:
    """Returns whether the last word on it is in."""
    is_old = workspace.clock() - (pull.merged_at or pull.updated_at) > SETTLING
    commits = _landed_commits(workspace, github, pull)
    if not commits:
        return is_old  # It was merged after the fetch, or has been pushed away since.
    checks = read_checks(github, pull.head.sha)
    judgement = judge(checks, read_reviews(github, pull.number))
    case = Case(
        id=f"#{pull.number}",
        task=pull.title,
        **judgement._asdict(),
        origin="pull_request",
        actor=pull.user and pull.user.login.lower(),
        time=pull.merged_at,
        commits=commits,
        pull_request=pull.number,
        url=pull.html_url,
    )
    store_cases(workspace, [case])
    return is_old or all(check.verdict != "pending" for check in checks)


def _landed_commits(workspace: Workspace, github: GitHubRepository, pull: Pull) -> tuple[str, ...]:
    """A rebase lands each of its commits with its own message, and they must count as one witness."""
    last = pull.merge_commit_sha
    if not last or not last.isalnum():
        return ()
    log = workspace.git.maybe("log", "--first-parent", "--max-count=250", "-z", "--format=%H %B", last, "--") or ""
    landed = [entry.partition(" ")[::2] for entry in log.split("\0") if entry]
    if not landed:
        return ()
    subject = landed[0][1].partition("\n")[0]
    if subject.endswith(f"(#{pull.number})") or subject.startswith(f"Merge pull request #{pull.number} "):
        return (last,)
    own = Counter(message.strip() for message in commit_messages(github, pull.number))
    rebased = []
    for commit, message in landed:
        if not own[message.strip()]:
            break
        own[message.strip()] -= 1
        rebased.append(commit)
    return tuple(rebased) or (last,)
