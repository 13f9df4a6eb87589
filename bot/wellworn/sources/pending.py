"""Reads a change that is not merged yet from a clone: its working tree, its index or a branch."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from wellworn.errors import InputError
from wellworn.sources.git import Git

ACTIONS = {"A": "add", "D": "delete"}
# Without the setting, a file whose time alone has changed would be listed.
DIFF = ("-c", "diff.autoRefreshIndex=true", "diff", "--name-status", "-z", "--no-renames", "--ignore-submodules=dirty")
MAX_COMMITS = 10_000
MAX_MOVES = 200
MOVE = re.compile(r"^(\w+) HEAD@\{(\d+)\} ([^:\n]*)", re.MULTILINE)
MAX_MESSAGE_BYTES = 1024 * 1024
SCISSORS = re.compile(rb"^\S+ -+ >8 -+\r?$", re.MULTILINE)


class Pending(NamedTuple):
    before: str | None
    """The commit that it is compared with. None before the first."""
    files: dict[str, str]
    messages: Sequence[str] = ()
    inherited: frozenset[str] = frozenset()


def uncommitted(git: Git, *, staged: bool) -> Pending:
    """During a merge, only what differs from every side."""
    if (folder := git.own_dir()) == git.path:
        raise InputError(f"{git.path} has no working tree to check. Give --base REV, or --batch FILE.")
    git, head, sides = _with_callers_index(git, folder), git.find_commit("HEAD"), _merging(folder)
    start = head or git.text("hash-object", "-t", "tree", "--stdin")
    files, *others = (_changed(git, "--cached", one) if staged else _in_work_tree(git, one) for one in (start, *sides))
    own = {path: action for path, action in files.items() if all(path in other for other in others)}
    inherited = frozenset(path for side in sides for path in _changed(git, start, side))
    return Pending(head, own, _replayed(git, folder), inherited)


def since_fork(git: Git, base: str, head: str | None) -> Pending:
    """From where it left `base`, to `head` or else to the working tree."""
    target, tip = _resolved_base(git, base), git.resolve(head or "HEAD")
    if head or (folder := git.own_dir()) == git.path:
        fork = _fork(git, base, target, [tip])
        return Pending(fork, _changed(git, fork, tip), _messages(git, tip, f"^{target}"))
    fork = _fork(git, base, target, [tip, *_merging(folder)])
    return Pending(fork, _in_work_tree(_with_callers_index(git, folder), fork), _messages(git, tip, f"^{target}"))


def since_time(git: Git, began: float) -> Pending:
    """The work done here since then, committed or not. Files that were last written before then set off no rule."""
    start = _before_own_commits(git, began) if began else None
    pending = since_fork(git, start, None) if start else uncommitted(git, staged=False)
    older = {path for path in pending.files if _written_at(git.path / path) < began}
    return pending._replace(inherited=pending.inherited | older)


def read_message(git: Git, path: Path) -> str:
    """As git would commit it, from the file that a `commit-msg` hook is given."""
    try:
        with path.open("rb") as file:
            written = SCISSORS.split(file.read(MAX_MESSAGE_BYTES))[0]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return git.run("stripspace", "--strip-comments", stdin=written).decode("utf-8-sig", "replace")


def _before_own_commits(git: Git, began: float) -> str | None:
    """Where HEAD was before the commits made here since then. A pull or a switch brings others' work, and ends them."""
    options = (f"--max-count={MAX_MOVES}", "--no-show-signature", "--date=unix", "--format=%H %gd %gs")
    moves = MOVE.findall(git.maybe("log", "--walk-reflogs", *options, "HEAD", "--") or "")
    start = None
    for (commit, time, action), (before, *_) in pairwise(moves):
        if int(time) < int(began) or (commit != before and action not in ("commit", "commit (amend)")):
            break
        start = before if commit != before else start
    return start


def _written_at(path: Path) -> float:
    """To move a file changes only the second of its times."""
    try:
        found = path.lstat()
    except OSError:
        return 0
    return max(found.st_mtime, found.st_ctime)


def _with_callers_index(git: Git, folder: Path) -> Git:
    """`git commit -a` gives its hooks a temporary index. One that is another repository's is not taken."""
    named = os.environ.get("GIT_INDEX_FILE")
    if named and (index := git.path / named).parent.resolve() == folder.resolve():
        return Git(git.path, {**git.env, "GIT_INDEX_FILE": str(index)})
    return git


def _changed(git: Git, *between: str) -> dict[str, str]:
    fields = git.run(*DIFF, *between, "--").decode(errors="replace").split("\0")[:-1]
    return {path: ACTIONS.get(letter, "modify") for letter, path in zip(fields[::2], fields[1::2], strict=True)}


def _in_work_tree(git: Git, since: str) -> dict[str, str]:
    files = _changed(git, since)
    for path in git.run("ls-files", "-z", "--others", "--exclude-standard").decode(errors="replace").split("\0")[:-1]:
        files[path.removesuffix("/")] = "modify" if path in files else "add"
    return files


def _merging(folder: Path) -> list[str]:
    """The other sides of a merge under way. In a `pre-merge-commit` hook only the environment has them."""
    if (file := folder / "MERGE_HEAD").is_file():
        return re.findall(r"\b[0-9a-f]{40,64}\b", file.read_text(errors="replace"))
    return [found[1] for name in os.environ if (found := re.fullmatch("GITHEAD_([0-9a-f]{40,64})", name))]


def _replayed(git: Git, folder: Path) -> list[str]:
    """The message of the commit at which a rebase or a cherry-pick has stopped."""
    is_rebasing = any((folder / name).is_dir() for name in ("rebase-merge", "rebase-apply"))
    name = "REBASE_HEAD" if is_rebasing else "CHERRY_PICK_HEAD"
    commit = git.find_commit(name) if (folder / name).is_file() else None
    return _messages(git, "--no-walk", commit) if commit else []


def _messages(git: Git, *commits: str) -> list[str]:
    options = (f"--max-count={MAX_COMMITS}", "-z", "--format=%B", "--no-show-signature", "--encoding=UTF-8")
    return git.run("log", *options, *commits, "--").decode(errors="replace").split("\0")[:-1]


def _resolved_base(git: Git, base: str) -> str:
    if commit := git.find_commit(base):
        return commit
    raise InputError(f"There is no revision '{base}' in {git.path}. If it is the remote's, fetch it first.")


def _fork(git: Git, base: str, target: str, tips: Sequence[str]) -> str:
    if found := git.offline.maybe("merge-base", target, *tips):
        return found
    # A shallow clone hides a commit's parents, but the commit still names them. CI checks out such a merge.
    if f"\nparent {target}\n" in git.text("cat-file", "commit", tips[0]).partition("\n\n")[0]:
        return target
    advice = " The clone is shallow: run `git fetch --deepen=200`, or --unshallow." if git.is_shallow() else ""
    raise InputError(f"The change has no commit in common with '{base}'.{advice}")
