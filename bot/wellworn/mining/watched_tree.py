"""A tree that notes what it is asked. Whatever was worked out from it stays true while the answers do."""

from collections.abc import Collection, Iterator
from typing import Literal

from wellworn.model.tree import FileTree

Question = tuple[Literal["file", "files", "matching", "has", "gone", "gone if new"], str]


class WatchedTree(FileTree):
    def __init__(self, tree: FileTree) -> None:
        self.asked: set[Question] = set()
        self._tree = tree
        super().__init__(_WatchedFiles(tree.files, self.asked))

    def matching(self, shape: str) -> list[str]:
        self.asked.add(("matching", shape))
        return self._tree.matching(shape)

    def has(self, path: str) -> bool:
        self.asked.add(("has", path))
        return self._tree.has(path)

    def gone(self, path: str, *, is_new: bool) -> str | None:
        self.asked.add(("gone if new" if is_new else "gone", path))
        return self._tree.gone(path, is_new=is_new)


def answer(question: Question, tree: FileTree) -> object:
    match question:
        case "file", path:
            return path in tree.files
        case "matching", shape:
            return tree.matching(shape)
        case "has", path:
            return tree.has(path)
        case (("gone" | "gone if new") as kind, path):
            return tree.gone(path, is_new=kind == "gone if new")
    return sorted(tree.files)


class _WatchedFiles(Collection[str]):
    """Any use that `WatchedTree` does not know of comes here, and so depends on every file."""

    def __init__(self, files: Collection[str], asked: set[Question]) -> None:
        self._files, self._asked = files, asked

    def __contains__(self, path: object) -> bool:
        self._asked.add(("file", str(path)))
        return path in self._files

    def __iter__(self) -> Iterator[str]:
        self._asked.add(("files", ""))
        return iter(self._files)

    def __len__(self) -> int:
        return sum(1 for _ in self)
