"""Git history as cases: one for each change on the first-parent line."""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from subprocess import DEVNULL, PIPE

from wellworn.cases.branches import behind_feature_merges, behind_long_merges
from wellworn.cases.commits import Change, Commit, cases_of, only_tidies
from wellworn.model.case import Case
from wellworn.safety.redact import redact_case
from wellworn.sources.git import Git, GitError, as_lines, seconds_of
from wellworn.sources.partial_clone import fetch_changes, fetch_trees

MAX_FILE_DIFF_BYTES = 64 * 1024
MAX_COMMIT_DIFF_BYTES = 512 * 1024
MAX_TIDYING_COMMITS = 6
COMMITS_PER_CHANGE = 3
INNER_COMMITS_PER_CHANGE = 10

# The user's configuration must not change what is read, nor run a program.
AS_STORED = ("--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-notes", "--encoding=UTF-8")
CHANGES = ("--root", "--diff-merges=first-parent", "--find-renames=70%", "-l300", "--no-relative")
PATCH = (
    "--patch",
    "--unified=1",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--diff-algorithm=myers",
    "--submodule=short",
    "-D",
)
FIELDS = ("%H", "%P", "%aN", "%aE", "%ct", "%s", "%b")
FORMAT = "--format=%x01" + "%x00".join(FIELDS)


def read_history(git: Git, commit: str, max_changes: int) -> list[Case]:
    """Newest first, without diffs."""
    commits = list(_commits(_log(git, commit, max_changes)))
    cases = cases_of(commits, _work_behind_merges(git, commits), _inner_commits(git, commits, max_changes))
    return [redact_case(case) for case in cases]


def read_branch_work(git: Git, commit: str, max_changes: int) -> dict[str, list[Case]]:
    """By each merge of a long-lived branch, the changes that it brought, as far as they are among the newest."""
    log = git.run("log", f"--max-count={COMMITS_PER_CHANGE * max_changes}", "-z", FORMAT, *AS_STORED, commit, "--")
    graph = {one.id: one for one in _commits(log)}
    behind = behind_long_merges(graph, commit)
    wanted = sorted((one for own in behind.values() for one in own), key=lambda one: one.time, reverse=True)
    if not (ids := [one.id for one in wanted[: max_changes // 2]]):
        return {}
    fetch_trees(git, (one for change in ids for one in (change, *graph[change].parents[:1])))
    args = ("log", "--no-walk=unsorted", "--stdin", "-z", "--name-status", FORMAT, *AS_STORED, *CHANGES)
    commits = list(_commits(git.run(*args, "--find-renames=100%", lines=ids)))
    tips = {tip: graph[tip] for one in commits for tip in one.parents[1:2] if tip in graph}
    inner = {one.id: [tips[one.parents[1]]] for one in commits if tips.keys() & one.parents[1:2]}
    cases = {case.id: redact_case(case) for case in cases_of(commits, tips, inner)}
    return {merge: [cases[one.id] for one in own if one.id in cases] for merge, own in behind.items()}


def read_diffs(git: Git, commit_ids: Iterable[str]) -> dict[str, str]:
    """Each commit's diff, not yet redacted. A commit whose files the repository has lost is left out."""
    diffs: dict[str, str] = {}
    remaining = list(commit_ids)
    fetch_changes(git, remaining)
    while remaining:
        read, complete = _read_until_failure(git, remaining)
        if complete:
            return diffs | read
        if git.promisors:
            raise GitError(
                f"git could not read the diffs in the partial clone at {git.path}. Check it with `git fsck`."
            )
        # The last one printed may be cut short, or git may have failed before it printed the next.
        doubtful = max(len(read) - 1, 0)
        diffs |= dict(list(read.items())[:doubtful])
        remaining = remaining[doubtful + 1 :]
    return diffs


def _work_behind_merges(git: Git, commits: list[Commit]) -> dict[str, Commit]:
    """By the second parent of each merge, the newest commit on its branch that is more than tidying."""
    mainline = {commit.id for commit in commits}
    work: dict[str, Commit] = {}
    wanted = {tip: tip for commit in commits for tip in commit.parents[1:2]}
    for _ in range(MAX_TIDYING_COMMITS):
        if not wanted:
            break
        log = git.run("log", "--no-walk", "--stdin", "-z", FORMAT, *AS_STORED, lines=wanted.values())
        read = {commit.id: commit for commit in _commits(log)}
        work |= {tip: read[commit_id] for tip, commit_id in wanted.items() if commit_id in read}
        tidying = [tip for tip, commit_id in wanted.items() if commit_id in read and only_tidies(work[tip])]
        wanted = {tip: work[tip].parents[0] for tip in tidying if work[tip].parents[0] not in mainline}
    return work


def _inner_commits(git: Git, commits: list[Commit], max_changes: int) -> dict[str, list[Commit]]:
    if not any(commit.parents[1:] for commit in commits):
        return {}
    span = (commits[0].id, *(f"^{older}" for older in commits[-1].parents[:1]))
    log = git.run("log", f"--max-count={INNER_COMMITS_PER_CHANGE * max_changes}", "-z", FORMAT, *AS_STORED, *span, "--")
    return behind_feature_merges({one.id: one for one in (*_commits(log), *commits)}, commits[0].id)


def _log(git: Git, commit: str, max_changes: int) -> bytes:
    """Finding a file that was both renamed and edited takes its content, which a repository may have lost."""
    args = ("log", "--first-parent", f"--max-count={max_changes}", "-z", "--name-status", FORMAT, *AS_STORED, *CHANGES)
    if git.promisors:
        commits = git.text("rev-list", "--first-parent", f"--max-count={max_changes}", commit, "--").split()
        fetch_changes(git, commits, renames_only=True)
        return git.run(*args, commit, "--")
    try:
        return git.run(*args, commit, "--")
    except GitError:
        return git.run(*args, "--find-renames=100%", commit, "--")


def _read_until_failure(git: Git, commit_ids: list[str]) -> tuple[dict[str, str], bool]:
    argv = git.argv("log", "--no-walk=unsorted", "--stdin", "--format=%x01%H", *PATCH, *AS_STORED, *CHANGES)
    with tempfile.TemporaryFile() as ids:
        ids.write(as_lines(commit_ids))
        ids.seek(0)
        with subprocess.Popen(argv, stdin=ids, stdout=PIPE, stderr=DEVNULL, env=git.environment()) as log:
            diffs = _diffs(log.stdout or ())
    return diffs, log.returncode == 0


def _commits(log: bytes) -> Iterator[Commit]:
    fields = iter(log.decode(errors="replace").split("\0"))
    commit = None
    for field in fields:
        status = field.lstrip("\n")
        if status.startswith("\x01"):
            if commit:
                yield commit
            parents, author, email, seconds, subject, body = (next(fields) for _ in FIELDS[1:])
            time = datetime.fromtimestamp(seconds_of(seconds), UTC)
            commit = Commit(status[1:], parents.split(), author, email, time, subject, body, [])
        elif status and commit:
            old_path = next(fields) if status[0] in "RC" else None
            commit.changes.append(Change(status[0], next(fields), old_path))
    if commit:
        yield commit


def _diffs(lines: Iterable[bytes]) -> dict[str, str]:
    """Of a file whose diff is too long to hold a lesson, only the header is kept."""
    diffs: dict[str, bytearray] = {}
    diff, hunks_start, skipping = bytearray(), None, False
    for line in lines:
        if line.startswith(b"\x01"):
            diff = diffs[line[1:].strip().decode()] = bytearray()
            hunks_start, skipping = None, False
            continue
        if line.startswith(b"diff --git "):
            hunks_start, skipping = None, False
        elif hunks_start is None and line.startswith(b"@@"):
            hunks_start = len(diff)
        if skipping:
            continue
        diff += line
        if hunks_start and (len(diff) - hunks_start > MAX_FILE_DIFF_BYTES or len(diff) > MAX_COMMIT_DIFF_BYTES):
            del diff[hunks_start:]
            skipping = True
    return {commit_id: diff.decode(errors="replace") for commit_id, diff in diffs.items()}
