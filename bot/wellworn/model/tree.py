"""A repository's files at one commit, and the one answer to "is this path gone?"."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from wellworn.model.file_roles import FRAGMENT
from wellworn.model.shapes import WILDCARD, fitting, fixed_folder, is_open

SAMPLE = 4


@dataclass(frozen=True)
class FileTree:
    files: Collection[str] = ()
    _found: dict[str, list[str]] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def folders(self) -> set[str]:
        found = {""}
        for path in self.files:
            while (path := path.rpartition("/")[0]) not in found:
                found.add(path)
        return found

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._in_order:
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    def matching(self, shape: str) -> list[str]:
        """The files that the shape stands for."""
        if not is_open(shape):
            return [shape] if shape in self.files else []
        if shape not in self._found:
            start, name = WILDCARD.split(shape)[0], shape.rpartition("/")[2]
            first, last = (bisect_left(self._in_order, text) for text in (start, f"{start}\U0010ffff"))
            near = self._in_order[first:last] if is_open(name) else self._by_name.get(name, [])
            self._found[shape] = fitting(shape, near)
        return self._found[shape]

    def has(self, path: str) -> bool:
        """Whether the file or folder exists, or any file that its placeholders stand for."""
        return path in self.files or path.rstrip("/") in self.folders or bool(self.matching(path))

    def gone(self, path: str, *, is_new: bool) -> str | None:
        """What is missing for a step on this path. A file to be made needs only its folder, which ends in `/`."""
        if is_new and FRAGMENT.search(path):
            return None  # A release empties their folder, and git keeps no empty one.
        if (is_new or is_open(path)) and fixed_folder(path) not in self.folders:
            return f"{fixed_folder(path)}/"
        return None if is_new or self.has(path) else path


def spread(paths: Iterable[str]) -> list[str]:
    """A few of them, from all over."""
    files = sorted(paths)
    return files if len(files) <= SAMPLE else [files[n * (len(files) - 1) // (SAMPLE - 1)] for n in range(SAMPLE)]
