"""The files of one commit, read in batches and within limits."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property

from wellworn.encoding import encoding_of
from wellworn.model.tree import FileTree

MAX_BYTES = 256_000
MAX_LINE = 1000
LONG_LINE = re.compile(rf"^(.{{{MAX_LINE}}}).+", re.MULTILINE)
# Build files in these belong to samples and to other projects.
FOREIGN = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third[_-]?party|testdata|\w*fixtures?_*|examples?|samples?|templates?"
    r"|playgrounds?|(?:tests?|e2e)/(?!_*snapshots_*/)[^/]+)/"
)

Read = Callable[[Collection[str]], Mapping[str, bytes]]
"""Gives the first `MAX_BYTES + 1` bytes of each file."""


class Files:
    def __init__(self, paths: Collection[str], read: Read) -> None:
        self.paths, self._read = paths, read
        self._contents: dict[str, bytes] = {}

    def __contains__(self, path: object) -> bool:
        return path in self.paths

    @cached_property
    def folders(self) -> set[str]:
        return FileTree(self.paths).folders

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.paths:
            found[folder_of(path)].append(path)
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.paths:
            found[name_of(path)].append(path)
        return found

    def named(self, pattern: str) -> list[str]:
        return [path for name in filter(re.compile(pattern).fullmatch, self._by_name) for path in self._by_name[name]]

    def directly_in(self, folder: str) -> list[str]:
        return self._by_folder.get(folder, [])

    def nearest(self, folder: str, *names: str) -> str | None:
        """The first file with one of these names, in this folder or above it."""
        return next((path for above in upwards(folder) for name in names if (path := join(above, name)) in self), None)

    def load(self, paths: Iterable[str]) -> None:
        if wanted := {path for path in paths if path in self.paths and path not in self._contents}:
            self._contents |= dict.fromkeys(wanted, b"") | dict(self._read(wanted))

    def content(self, path: str) -> bytes:
        self.load([path])
        return self._contents.get(path, b"")

    def text(self, path: str) -> str:
        return whole_text(self.content(path))


def whole_text(content: bytes) -> str:
    """Empty if the file is too large: half a build file could mislead."""
    return as_text(content) if len(content) <= MAX_BYTES else ""


def as_text(content: bytes) -> str:
    return content.decode(encoding_of(content), "replace").replace("\r\n", "\n")


def with_short_lines(text: str) -> str:
    return LONG_LINE.sub(r"\1", text)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def join(folder: str, path: str) -> str:
    """The top of the repository is the empty path."""
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder_of(folder)
    yield ""


def is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")
