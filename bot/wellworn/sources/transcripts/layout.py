"""Turns paths on the machine that recorded a session into paths in the repository."""

import hashlib
import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from urllib.parse import unquote

DRIVE = re.compile(r"(?:[/\\]{2}\?)?[/\\]?([A-Za-z]):(?=[/\\])")
AGENTS_WORKTREE = re.compile(r".*/\.(?:(?:claude|gemini)/worktrees|worktrees|codex/worktrees/[^/]+)/[^/]+")
ANY_FILE = "file"
MAX_PATH_LENGTH = 4096


def portable(path: str) -> str:
    """With forward slashes, and `C:\\` as `/c/`, which is how Git Bash spells it."""
    if path.startswith("file://"):
        path = unquote(path.removeprefix("file://"))
    if drive := DRIVE.match(path):
        path = f"/{drive[1].lower()}{path[drive.end() :]}"
    return posixpath.normpath(path[:MAX_PATH_LENGTH].replace("\\", "/")) if path else ""


def resolved(path: str, folder: str) -> str:
    path = portable(path)
    return path if path.startswith("~") or not folder else posixpath.normpath(posixpath.join(portable(folder), path))


def within(path: str, root: str) -> str | None:
    """The rest of the path, if it is under the root. Windows ignores letter case."""
    prefix = root.rstrip("/") + "/"
    start = f"{path}/"[: len(prefix)]
    on_windows = prefix[2:3] == "/"
    return path[len(prefix) :] if start == prefix or (on_windows and start.lower() == prefix.lower()) else None


def hash_of(folder: str) -> str:
    """All that Gemini CLI used to record of a session's folder."""
    return hashlib.sha256(folder.encode(errors="replace")).hexdigest()


class Layout:
    """The repository as it is here: where it is checked out, and which files it has."""

    def __init__(self, roots: Sequence[str], files: Collection[str]) -> None:
        self.roots = sorted(map(portable, roots), key=len, reverse=True)
        self.files = files

    @cached_property
    def folders(self) -> set[str]:
        parents = {posixpath.dirname(path) for path in self.files}
        return {"/".join(parts[:end]) for parts in (p.split("/") for p in parents) for end in range(len(parts) + 1)}


class Paths:
    """One session's view of the repository. It may have been started in a subfolder, or on another machine."""

    def __init__(self, layout: Layout, folder: str, folder_hash: str) -> None:
        self.layout = layout
        self.folder_hash = folder_hash
        self.folder = portable(folder)
        self.guess = ""
        """For a session with no folder, until a path shows the root."""
        self.root = next((root for root in layout.roots if within(self.folder, root) is not None), None)

    def in_repository(self, path: str) -> str | None:
        path = resolved(path, self.folder)
        if path.startswith(("~", "../")):
            return None
        if not path.startswith("/"):
            return path
        if (worktree := AGENTS_WORKTREE.match(path)) and not any(within(r, worktree[0]) for r in self.layout.roots):
            return within(path, worktree[0]) or None
        for root in self.layout.roots:
            if (inside := within(path, root)) is not None:
                return inside or None
        self.root = self.root or self._root_shown_by(path)
        root = self.root or self.folder or self.guess
        return (within(path, root) or None) if root else None

    def subfolder(self, folder: str) -> str | None:
        """None for the top of the repository, and for a folder outside it."""
        inside = self.in_repository(f"{folder}/{ANY_FILE}") if folder else None
        return posixpath.dirname(inside or "") or None

    def _root_shown_by(self, path: str) -> str | None:
        """The folder from which this path is a file of the repository."""
        parts = path.split("/")
        roots = [("/".join(parts[:cut]) or "/", "/".join(parts[cut:])) for cut in range(1, len(parts))]
        if not self.folder:
            self.folder = next((root for root, _ in roots if hash_of(root) == self.folder_hash), "")
        if self.folder:
            roots = [(root, rest) for root, rest in roots if within(self.folder, root) in self.layout.folders]
        for root, rest in roots:
            if rest in self.layout.files:
                return root
        for root, rest in roots:
            if "/" in rest and posixpath.dirname(rest) in self.layout.folders:
                return root
        self.guess = self.guess or posixpath.dirname(path)
        return None
