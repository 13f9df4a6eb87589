"""A repository's files at one commit, and the one answer to "is this path gone?"."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from wellworn.model.templates import fixed_folder, matcher


@dataclass(frozen=True)
class FileTree:
    files: Collection[str] = ()

    @cached_property
    def folders(self) -> set[str]:
        found = {""}
        for path in self.files:
            while (path := path.rpartition("/")[0]) not in found:
                found.add(path)
        return found

    def has(self, path: str) -> bool:
        """Whether the file or folder exists, or any file that its placeholders stand for."""
        if path in self.files or path.rstrip("/") in self.folders:
            return True
        return "<" in path and any(map(matcher(path).fullmatch, self.files))

    def gone(self, path: str, *, is_new: bool) -> str | None:
        """What is missing for a step on this path. A file to be made needs only its folder, which ends in `/`."""
        if (is_new or "<" in path) and fixed_folder(path) not in self.folders:
            return f"{fixed_folder(path)}/"
        return None if is_new or self.has(path) else path
