"""What commits say about the work behind them: its task, its author, and whether it lasted."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from datetime import datetime
from posixpath import splitext
from typing import NamedTuple

from wellworn.model.case import Action, Case, FileChange, Signal
from wellworn.model.file_roles import FRAGMENT
from wellworn.model.proposal import BRANCH_PREFIX
from wellworn.skills.layout import is_part_of_a_skill

MAX_TASK_CHARACTERS = 300
ACTIONS: dict[str, Action] = {"A": "add", "C": "add", "R": "add", "D": "delete"}
UPDATE_BOT = re.compile(
    r"dependabot|renovate|greenkeeper|pyup|snyk-bot|depfu|scala-steward|pre-commit-ci|imgbot|allcontributors"
    r"|wellworn|weblate|transifex|crowdin|github-actions",
    re.IGNORECASE,
)
ANY_BOT = re.compile(r"\[bot\]$|[-_ ][Bb]ot$|^[a-z\d]{4,}bot$")
CODING_AGENT = re.compile(r"copilot|claude|codex|cursor|devin|gemini|jules|openhands|opencode", re.IGNORECASE)
OWN_TITLE = re.compile(r'\b(Learn|Revise|Retire|Roll back) ("|\d)')
TRANSLATION_SYNC = re.compile(
    r"new crowdin (updates|translations)|translat\w+ (using|update from) .*weblate"
    r"|\b(weblate|crowdin|transifex)( translations?)? (updates?|changes)\b"
    r"|\btranslations (via|from|with) (crowdin|transifex)",
    re.IGNORECASE,
)
GITHUB_MERGE = re.compile(r"Merge pull request #(\d{1,9}) from (?:[^/\s]+/(\S+))?")
BRANCH_MERGE = re.compile(r"Merge (?:remote-tracking )?(?:branch|tag|commit) '?([^' ]+)")
MAINLINE = re.compile(r"(?:(?:origin|upstream)/)?(?:main|master|trunk)")
SQUASHED = re.compile(r"\(#(\d{1,9})\)\s*$")
MERGE_REQUEST = re.compile(r"^See merge request \S*!(\d{1,9})", re.MULTILINE)
REVERTS = re.compile(r"This reverts commit ([0-9a-f]{7,64})")
REVERTS_PULL_REQUEST = re.compile(r"^Reverts \S*#(\d{1,9})", re.MULTILINE)
REVERT_TITLE = re.compile(r'(?:Revert|Reapply) "(.*)"', re.IGNORECASE)
PICKED_FROM = re.compile(r"cherry picked from commit ([0-9a-f]{40,64})")
CHECKPOINT = re.compile(r"^[ \t*>-]*Entire-Checkpoint:[ \t]*([0-9a-z]{8,64})[ \t\r]*$", re.MULTILINE | re.IGNORECASE)
"""Anywhere in a message, since a squash quotes the messages of all its commits."""


class Change(NamedTuple):
    status: str
    path: str
    old_path: str | None


class Commit(NamedTuple):
    id: str
    parents: list[str]
    author: str
    email: str
    time: datetime
    subject: str
    body: str
    changes: list[Change]


def cases_of(
    commits: Sequence[Commit], merged_tips: Mapping[str, Commit], inner: Mapping[str, Sequence[Commit]]
) -> list[Case]:
    """`commits` are newest first. `merged_tips` gives the work behind the second parent of each merge.

    `inner` gives, by each merge of a feature branch, the commits that it brought.
    """
    cases: list[Case] = []
    renamed: dict[str, str] = {}
    reverted_by: dict[str, str] = {}
    actors = _actors([*commits, *merged_tips.values()])
    known = {commit.id[:7] for commit in (*commits, *merged_tips.values())}
    for commit in commits:
        work = merged_tips.get(commit.parents[1], commit) if len(commit.parents) > 1 else commit
        task, number = _task(commit, work), pull_request_of(commit)
        files = _files(commit, renamed)
        renamed |= {old: renamed.get(new, new) for old, new in _renames(commit)}

        names = (commit.id[:7], work.id[:7], f"#{number}", SQUASHED.sub("", task).strip())
        revert = next(filter(None, [reverted_by.pop(name, None) for name in names]), None)
        if undone := _undone(task, f"{commit.body}\n{work.body}", known):
            # A revert that was itself reverted undoes nothing.
            reverted_by |= {} if revert else dict.fromkeys(undone, commit.id)
        elif files and _is_peoples_work(commit, work) and not _is_own_proposal(task, files):
            signal = Signal(kind="reverted", detail=f"by {revert[:12]}", effect=-1) if revert else None
            brought = inner.get(commit.id, ())
            carriers = [commit.id, *commit.parents[1:2], work.id, *PICKED_FROM.findall(commit.body)]
            trailers = (name for one in (commit, *brought) for name in CHECKPOINT.findall(one.body))
            cases.append(
                Case(
                    id=commit.id,
                    task=task[:MAX_TASK_CHARACTERS],
                    success=not revert,
                    reward=0.0 if revert else 1.0,
                    origin="history",
                    actor=actors[work.id],
                    time=commit.time,
                    files=files,
                    signals=(signal,) if signal else (),
                    commits=tuple(dict.fromkeys([*carriers, *(one.id for one in brought)])),
                    branch=_merged_branch(commit) if brought else None,
                    checkpoints=tuple(dict.fromkeys(trailers)),
                    pull_request=number,
                )
            )
    return cases


def mostly_commits(cases: Iterable[Case]) -> bool:
    origins = [case.origin for case in cases]
    return 2 * origins.count("history") > len(origins)


def _task(commit: Commit, work: Commit) -> str:
    """A merge's subject names a branch. The title of its pull request is in its body."""
    if GITHUB_MERGE.match(commit.subject) or MERGE_REQUEST.search(commit.body):
        title = commit.body.strip().partition("\n")[0]
        return work.subject if not title or MERGE_REQUEST.match(title) else title
    return work.subject if BRANCH_MERGE.match(commit.subject) else commit.subject or "(no message)"


def pull_request_of(commit: Commit) -> int | None:
    found = GITHUB_MERGE.match(commit.subject) or SQUASHED.search(commit.subject) or MERGE_REQUEST.search(commit.body)
    return int(found[1]) if found else None


def _merged_branch(merge: Commit) -> str | None:
    if found := GITHUB_MERGE.match(merge.subject):
        return found[2]
    return found[1].removeprefix("origin/") if (found := BRANCH_MERGE.match(merge.subject)) else None


def _files(commit: Commit, renamed: Mapping[str, str]) -> tuple[FileChange, ...]:
    """Under today's names, so that a recipe outlives the move of one of its files."""
    files = []
    for status, path, old_path in commit.changes:
        if status == "R" and old_path:
            files.append(FileChange(action="delete", path=old_path))
        # A release may move the fragments that it has used. New ones still go where these first went.
        today = path if status == "D" or FRAGMENT.search(path) else renamed.get(path, path)
        files.append(FileChange(action=ACTIONS.get(status, "modify"), path=today, was=path if today != path else None))
    return tuple(files)


def _renames(commit: Commit) -> Iterator[tuple[str, str]]:
    """Also a file that only changed its format, like `CHANGES.rst` to `CHANGES.md`, which git sees as two."""
    added = {splitext(path)[0]: path for status, path, _ in commit.changes if status == "A"}
    for status, path, old_path in commit.changes:
        if status == "R" and old_path:
            yield old_path, path
        elif status == "D" and splitext(path)[0] in added:
            yield path, added[splitext(path)[0]]


def _undone(task: str, body: str, known: Set[str]) -> list[str]:
    """The names of what a revert undoes: commit ids and pull requests where it gives them, else the title."""
    names = [commit_id[:7] for commit_id in REVERTS.findall(body)]
    names += [f"#{number}" for number in REVERTS_PULL_REQUEST.findall(body)]
    title = REVERT_TITLE.match(task)
    if title and (number := SQUASHED.search(title[1])):
        names.append(f"#{number[1]}")
    # A rebase gives both commits new ids, and leaves the old one in the message.
    if title and not any(name in known or name.startswith("#") for name in names):
        names.append(title[1].strip())
    return names if title or task.lower().startswith("revert") or REVERTS.match(body) else []


def _is_peoples_work(commit: Commit, work: Commit) -> bool:
    """A first commit, like the edge of a shallow clone, seems to add every file. A pull holds others' work."""
    pulled = (branch := BRANCH_MERGE.match(commit.subject)) and MAINLINE.fullmatch(branch[1])
    is_proposal = BRANCH_PREFIX in commit.subject
    by_bot = _is_a_bot(work.author) or is_proposal or TRANSLATION_SYNC.search(commit.subject)
    return bool(commit.parents) and not by_bot and not (pulled and not MERGE_REQUEST.search(commit.body))


def _is_a_bot(author: str) -> bool:
    """A coding agent does people's work, under a bot's name."""
    return bool(UPDATE_BOT.search(author) or (ANY_BOT.search(author) and not CODING_AGENT.search(author)))


def _is_own_proposal(task: str, files: Sequence[FileChange]) -> bool:
    return bool(OWN_TITLE.search(task)) and all(is_part_of_a_skill(file.path) for file in files)


def only_tidies(tip: Commit) -> bool:
    """Whether a branch's last commit is a formatter's or an update from its base, with the work further back."""
    return len(tip.parents) > 1 or bool(tip.parents and _is_a_bot(tip.author))


def _actors(commits: Sequence[Commit]) -> dict[str, str]:
    """By commit id. Git has applied `.mailmap`; names that share an address are one person too."""
    by_email: dict[str, str] = {}
    return {c.id: by_email.setdefault(c.email.lower(), c.author) if c.email else c.author for c in commits}
