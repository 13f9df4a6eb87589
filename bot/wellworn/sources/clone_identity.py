"""What tells one clone from another. wellworn writes no id into a repository, so it goes by what git has left there."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from wellworn.encoding import well_formed
from wellworn.model.hashes import digest
from wellworn.sources.git import Git

REMOTE_URL = re.compile(r"(?:\w[\w+]*://)?(?:[^/]*@)?(?P<host>[\w.-]{2,})(?::\d+/|[:/])(?P<name>.+?)(?:\.git)?/?")


@dataclass(frozen=True)
class Identity:
    folder: str
    """The one that its worktrees share."""
    born: int | None
    origin: str | None
    """A hash of the remote's address, which may hold a token."""
    names: dict[str, str]
    """The repository's name under each key that it may have in the store. The last is for one that has none yet."""


def identity_of(git: Git) -> Identity:
    common, url = git.common_dir(), git.remote_url() or ""
    folder = os.fsencode(common).decode(errors="backslashreplace")
    written = _hosted(url)
    names = dict([_named(written)]) if written else {f"path:{folder}": well_formed(git.path.name)}
    # `url.<base>.insteadOf` spells out an alias. Applied to a real host it names a mirror, which is no new identity.
    is_alias = url and not (written and "." in written["host"])
    if is_alias and (expanded := _hosted(git.maybe("ls-remote", "--get-url", "origin") or "")):
        names.update([_named(expanded)])
    return Identity(folder, birth_of(common), digest(url) if url else None, names)


def birth_of(folder: Path) -> int | None:
    """When git made the repository, in nanoseconds. It writes this file then, and never again."""
    try:
        written = (folder / "description").stat().st_mtime_ns
    except OSError:
        return None
    # Archives and container images round times, or give every file the same one.
    return written if written % 10**9 else None


def first_commit(git: Git) -> str | None:
    """None where the clone cannot know it."""
    tip = None if git.is_shallow() else git.default_tip()
    return tip and git.text("rev-list", "--first-parent", "--max-parents=0", tip, "--")


def _hosted(url: str) -> re.Match[str] | None:
    return None if url.startswith(("file:", ".")) else REMOTE_URL.fullmatch(url)


def _named(remote: re.Match[str]) -> tuple[str, str]:
    return f"remote:{remote['host']}/{remote['name']}".lower(), remote["name"]
