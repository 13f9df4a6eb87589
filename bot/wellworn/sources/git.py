"""The one place that runs git."""

import os
import re
import subprocess
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from wellworn.errors import InputError, WellwornError
from wellworn.sources.partial_clone import SUBMODULE, PartialCloneError, fetch_blobs, fetch_trees, promisors_of

# Inside a git hook these point at the caller's repository and index, not at the one that we were given.
CALLERS_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in (
        *("DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "PREFIX", "NAMESPACE"),
        *("OBJECT_DIRECTORY", "ALTERNATE_OBJECT_DIRECTORIES", "EXTERNAL_DIFF", "DIFF_OPTS"),
    )
)
# A partial clone asks its remote for any object that it lacks. Git before 2.39.4 knows only the second variable.
NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
USUAL_DEFAULT_BRANCHES = ("main", "master", "trunk")
LAST_SECOND = 253402300799


class GitError(WellwornError):
    """git failed. The message holds its own words."""


class TreeEntry(NamedTuple):
    mode: str
    blob: str


@dataclass(frozen=True)
class Git:
    path: Path
    """The top of the work tree, or the repository itself if it is bare."""
    env: Mapping[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            path.absolute()
        except FileNotFoundError:
            raise InputError(
                "The current folder has been deleted. Change to a repository, or name one with -C."
            ) from None
        if not path.is_dir():
            raise InputError(f"{path} is not a folder, so it is no git repository.")
        here = cls(path)
        try:
            try:
                return cls(here._folder("--show-toplevel"))
            except GitError:
                return cls(here._folder("--absolute-git-dir"))
        except GitError as error:
            cause = "Run wellworn inside one, or name one with -C." if "not a git repo" in str(error) else error
            raise InputError(f"{path.resolve()} is not a usable git repository. {cause}") from None

    @property
    def offline(self) -> "Git":
        return Git(self.path, {**self.env, **NO_FETCHING})

    @cached_property
    def promisors(self) -> tuple[str, ...]:
        return promisors_of(self)

    def argv(self, *args: str) -> list[str]:
        return ["git", "-C", str(self.path), "-c", "core.quotePath=false", "--literal-pathspecs", *args]

    def environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if name not in CALLERS_VARIABLES}
        return {**inherited, "LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", **self.env}

    def run(self, *args: str, stdin: bytes = b"", lines: Iterable[str] = (), timeout: float | None = None) -> bytes:
        stdin += as_lines(lines)
        try:
            done = subprocess.run(
                self.argv(*args), input=stdin, capture_output=True, env=self.environment(), timeout=timeout
            )
        except FileNotFoundError:
            raise WellwornError("git is not installed, or not on the PATH.") from None
        except subprocess.TimeoutExpired:
            raise GitError(f"git {_subcommand(args)} gave no answer in {timeout:.0f} s.") from None
        if done.returncode:
            said = re.sub(r"://[^/@\s]+@", "://", done.stderr.decode(errors="replace").strip())
            if "from promisor remote" in said and "GIT_NO_LAZY_FETCH" not in self.env:
                raise PartialCloneError(self, said)
            raise GitError(f"git {_subcommand(args)} failed: {said}")
        return done.stdout

    def text(self, *args: str) -> str:
        return self.run(*args).decode(errors="replace").removesuffix("\n")

    def maybe(self, *args: str) -> str | None:
        """The answer to a question that git says no to by failing."""
        try:
            return self.text(*args)
        except GitError:
            return None

    def find_commit(self, rev: str) -> str | None:
        if "\0" in rev:
            return None
        found = self.offline.maybe("rev-parse", "--verify", "--quiet", "--end-of-options", f"{rev}^{{commit}}")
        return found if found and found.isalnum() else None

    def resolve(self, rev: str) -> str:
        if commit := self.find_commit(rev):
            return commit
        if rev == "HEAD":
            raise InputError(f"The repository at {self.path} has no commits yet.")
        raise InputError(f"There is no revision '{rev}' in {self.path}.")

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.offline.maybe("merge-base", "--is-ancestor", older, newer) is not None

    def is_shallow(self) -> bool:
        return self.text("rev-parse", "--is-shallow-repository") == "true"

    def is_bare(self) -> bool:
        return self.text("rev-parse", "--is-bare-repository") == "true"

    def own_dir(self) -> Path:
        """The folder that holds this worktree's index, and the state of its merge or rebase."""
        return self._folder("--absolute-git-dir")

    def common_dir(self) -> Path:
        """The folder that all of a repository's worktrees share."""
        return self._folder("--path-format=absolute", "--git-common-dir").resolve()

    def _folder(self, *options: str) -> Path:
        """Its name need not be UTF-8."""
        return Path(os.fsdecode(self.run("rev-parse", *options).removesuffix(b"\n")))

    def commit_time(self, commit: str) -> int:
        return seconds_of(self.text("log", "-1", "--no-show-signature", "--format=%ct", commit))

    def settings(self, pattern: str) -> list[tuple[str, str]]:
        """Each key in git's configuration that matches, with its value."""
        found = self.maybe("config", "-z", "--get-regexp", pattern) or ""
        return [(key, value) for key, _, value in (row.partition("\n") for row in found.split("\0") if row)]

    def remote_url(self) -> str | None:
        return self.maybe("config", "--get", "remote.origin.url")

    def default_branch(self) -> str:
        """The remote's default branch if git knows it, else a branch with a usual name, else the current one."""
        if remote_head := self.maybe("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
            return remote_head.removeprefix("refs/remotes/origin/")
        current = (self.maybe("symbolic-ref", "--quiet", "HEAD") or "").removeprefix("refs/heads/")
        if current in USUAL_DEFAULT_BRANCHES or self.is_bare():
            return current
        refs = self.text("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes/origin").split("\n")
        usual = (n for n in USUAL_DEFAULT_BRANCHES if f"refs/heads/{n}" in refs or f"refs/remotes/origin/{n}" in refs)
        return next(usual, current or USUAL_DEFAULT_BRANCHES[0])

    def default_tip(self) -> str | None:
        """The default branch as the remote last had it: local commits have not been reviewed."""
        branch = self.default_branch()
        names = (f"refs/remotes/origin/{branch}", f"refs/heads/{branch}", "HEAD")
        return next(filter(None, map(self.find_commit, names)), None)

    def tree(self, commit: str) -> dict[str, TreeEntry]:
        """Every file at a commit, by path."""
        fetch_trees(self, [commit])
        entries = {}
        for row in self.run("ls-tree", "-r", "-z", "--full-tree", commit).split(b"\0")[:-1]:
            details, _, path = row.decode(errors="replace").partition("\t")
            mode, _, blob = details.split()
            entries[path] = TreeEntry(mode, blob)
        return entries

    def read(self, commit: str, path: str) -> bytes | None:
        name = f"{commit}:{path}"
        try:
            return self.offline.run("cat-file", "blob", name)
        except GitError:
            return self.read_blobs([name]).get(name) if self.promisors else None

    def read_blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """The content of each blob id or `commit:path` that exists, in one call."""
        wanted = [name for name in dict.fromkeys(names) if "\n" not in name]
        self.fetch_files(wanted)
        output = self.run("cat-file", "--batch", lines=wanted)
        found, position = {}, 0
        for name in wanted:
            end = output.index(b"\n", position)
            header, position = output[position:end].split(), end + 1
            if header[-1].isdigit():
                size = int(header[-1])
                if header[1] == b"blob":
                    found[name] = output[position : position + size]
                position += size + 1
        return found

    def fetch_files(self, names: Collection[str]) -> None:
        """Gets each blob id or `commit:path` that a partial clone lacks, so that none seems not to exist."""
        if not self.promisors:
            return
        places = [name.split(":", 1) for name in names if ":" in name]
        trees = {rev: self.tree(commit) for rev in {rev for rev, _ in places} if (commit := self.find_commit(rev))}
        files = filter(None, (trees.get(rev, {}).get(path) for rev, path in places))
        blobs = [file.blob for file in files if file.mode != SUBMODULE]
        fetch_blobs(self, [*blobs, *(name for name in names if ":" not in name)])


def as_lines(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()


def config_variables(settings: Collection[tuple[str, str]], first: int = 0) -> dict[str, str]:
    """Settings passed in this way reach neither the disk nor the process list. `first` leaves room for the caller's."""
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for number, (key, value) in enumerate(settings, first):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


def seconds_of(date: str) -> int:
    """A commit's `%ct`, as a time that `datetime` can hold. Imported history has dates that are missing or absurd."""
    return min(int(date[:20]), LAST_SECOND) if date.isdecimal() else 0


def _subcommand(args: Iterable[str]) -> str:
    return next((arg for arg in args if not arg.startswith("-") and "=" not in arg), "")
