"""A task of any build tool, and what its name says of it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wellworn.mining.cited.files import Files
from wellworn.model.claim import Citation

WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
GENERATES = re.compile(
    r"(?:re|auto|code|docs?|proto|api|mock|man)?gen(?:erat\w+)?|gen(?:docs?|proto)|render|snapshots?"
)
REFRESHES = re.compile(r"update|fix|accept|bless|refresh|sync|write|dump|extract")
BUILDS = re.compile(r"build|bundle|compile|make|export|proto|protos|protobuf|mocks?|schemas?|assets")
NEVER_MAKES = frozenset(
    "check checks verify validate diff clean distclean clobber release publish prepublish deploy watch uninstall "
    "scaffold new reset".split()
)
SELDOM_MAKES = frozenset(
    "test tests spec lint fmt format ci version bump install setup init bootstrap dev serve start bench benchmark "
    "coverage cov e docker".split()
)


@dataclass(frozen=True, eq=False)
class Task:
    runner: str
    name: str
    typed: str | None
    """What starts it from `home`. None if only another task can."""
    home: str
    at: Citation
    shell: tuple[str, ...] = ()
    """Scripts, each of which starts afresh in `folder`."""
    works_in: str | None = None
    outputs: tuple[str, ...] = ()
    """Paths or globs that it declares, from `folder`."""
    needs: tuple[str, ...] = ()
    code: range = range(0)
    """Its lines, where the build file is a program."""
    is_detail: bool = False
    """People start it through another task, if there is one."""
    is_quoted: bool = False
    """`typed` is free text, and no name."""

    @property
    def folder(self) -> str:
        return self.home if self.works_in is None else self.works_in

    @property
    def command(self) -> str | None:
        return self.typed and typed_in(self.home, self.typed)


@dataclass(frozen=True)
class Reader:
    """One kind of build file."""

    name: str
    """A regular expression for the whole of the file's name."""
    tasks: Callable[[str, str, Files], Iterable[Task]]
    """From the file's path and text."""
    path: str = ""
    """One that must also be found in its path."""


def typed_in(folder: str, command: str) -> str:
    return f"cd {folder} && {command}" if folder else command


def words_of(name: str) -> set[str]:
    return {word.lower() for word in WORD.findall(name)}


def has_another_purpose(name: str) -> bool:
    """`check-generated` and `test` have. `test:update` and `generate-version` have not."""
    words = words_of(name)
    if words & NEVER_MAKES:
        return True
    if any(map(GENERATES.fullmatch, words)):
        return False
    return bool(words & {"version", "bump"} or (words & SELDOM_MAKES and not any(map(REFRESHES.fullmatch, words))))


def starts_something(name: str) -> bool:
    """What `create-rule` writes, a person goes on with."""
    return not words_of(name).isdisjoint(("new", "add", "create", "init", "scaffold"))


def sounds_like_generating(name: str) -> bool:
    return any(
        GENERATES.fullmatch(word) or REFRESHES.fullmatch(word) for word in words_of(name)
    ) and not has_another_purpose(name)


def sounds_like_making(name: str) -> bool:
    return sounds_like_generating(name) or (
        any(map(BUILDS.fullmatch, words_of(name))) and not has_another_purpose(name)
    )
