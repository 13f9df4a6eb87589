"""Fetches in batches what a partial clone lacks. Git alone would ask its remote once for each commit or file."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from wellworn.errors import WellwornError

if TYPE_CHECKING:
    from wellworn.sources.git import Git

FETCH_SECONDS = 1800
SUBMODULE = "160000"
OBJECTS_ONLY = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no")
# As git fetches a missing object: no ref moves, and a tree comes with its subtrees but without their files.
FETCH = (*OBJECTS_ONLY, "--filter=blob:none")


class PartialCloneError(WellwornError):
    """Not a `GitError`, which callers take to mean that a file or commit does not exist."""

    def __init__(self, git: "Git", said: str) -> None:
        remotes = " or ".join(f"`{remote}`" for remote in git.promisors)
        cause = next((line for line in said.splitlines() if line.strip()), "it did not send them")
        super().__init__(
            f"{git.path} is a partial clone, and files that it lacks could not be fetched from {remotes}: "
            f"{cause.removeprefix('git fetch failed: ').removeprefix('fatal: ').rstrip('.')}. "
            "Run this again when the remote can be reached, or use a clone made without --filter."
        )


def promisors_of(git: "Git") -> tuple[str, ...]:
    """The remotes that have promised the objects which the clone lacks. A whole clone has none."""
    names = []
    for key, value in git.settings(r"^(remote\..*\.promisor|extensions\.partialclone)$"):
        if value.lower() not in ("false", "no", "off", "0"):
            names.append(key.removeprefix("remote.").removesuffix(".promisor") if key.startswith("remote.") else value)
    return tuple(dict.fromkeys(names))


def fetch_trees(git: "Git", commits: Iterable[str]) -> None:
    if git.promisors and (asked := list(commits)):
        listing = ("rev-list", "--objects", "--no-object-names", "--no-walk", "--filter=blob:none", "--missing=print")
        rows = git.run(*listing, "--stdin", lines=asked).decode().split()
        _fetch(git, [row[1:] for row in rows if row.startswith("?")])


def fetch_blobs(git: "Git", blobs: Iterable[str]) -> None:
    if git.promisors and (wanted := set(blobs)):
        _fetch(git, wanted - present_blobs(git, wanted))


def present_blobs(git: "Git", blobs: Iterable[str]) -> set[str]:
    # Unlike cat-file, this does not fetch what it is asked about.
    listing = ("rev-list", "--objects", "--no-object-names", "--ignore-missing", "--missing=allow-any", "--stdin")
    return set(git.offline.run(*listing, lines=blobs).decode().split())


def fetch_changes(git: "Git", commits: Collection[str], *paths: str, renames_only: bool = False) -> None:
    """What it takes to compare each commit with its first parent, or only to tell which files it moved."""
    if not git.promisors or not commits:
        return
    rows = git.run("rev-list", "--no-walk", "--parents", "--stdin", lines=commits).decode().splitlines()
    fetch_trees(git, (commit for row in rows for commit in row.split()[:2]))
    log = git.run(
        *("--no-literal-pathspecs", "log", "--no-walk", "--stdin", "--root", "--diff-merges=first-parent", "--raw"),
        *("--no-abbrev", "--no-renames", "--no-follow", "--no-relative", "--no-show-signature", "--no-color"),
        *("--first-parent", "--no-mailmap", "--format=%x00", "--", *paths),
        lines=commits,
    )
    changes = log.decode(errors="replace").split("\0")
    fetch_blobs(git, (blob for change in changes for blob in _blobs_in(change, renames_only)))


def _blobs_in(change: str, renames_only: bool) -> set[str]:
    """Of one commit's rows of `--raw`."""
    old, new = set[str](), set[str]()
    for row in change.split("\n"):
        if row.startswith(":"):
            old_mode, new_mode, old_blob, new_blob, status = row[1:].partition("\t")[0].split()
            if status in "AD" or not renames_only:
                old |= {old_blob} if status != "A" and old_mode != SUBMODULE else set()
                new |= {new_blob} if status != "D" and new_mode != SUBMODULE else set()
    return old | new if (old and new) or not renames_only else set()


def _fetch(git: "Git", objects: Collection[str]) -> None:
    from wellworn.sources.git import GitError

    said = []
    for remote in git.promisors if objects else ():
        try:
            arguments = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", *FETCH, "--stdin", "--", remote)
            git.run(*arguments, lines=objects, timeout=FETCH_SECONDS)
        except GitError as error:
            said.append(str(error))
        else:
            return
    if said:
        raise PartialCloneError(git, said[0])
