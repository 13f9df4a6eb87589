"""Reads what a repository tells its agents: each instruction file, with the files that it links to or imports."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from wellworn.encoding import encoding_of
from wellworn.model.agents import AGENTS, SCOPE_KEYS, SUFFIXES, instructed_folder
from wellworn.model.globs import globs_in
from wellworn.model.rule import Rule
from wellworn.skills.entry import without_own_entries
from wellworn.skills.skill import SYMLINK, front_matter
from wellworn.skills.snapshot import is_regular
from wellworn.sources.git import Git, TreeEntry
from wellworn.text.outline import with_newline

MAX_BYTES = 1024 * 1024
"""More of one file is not read."""
MAX_IMPORT_DEPTH = 5
IMPORT = re.compile(r"(?<!\S)@([\w./-]{0,300}\w)")

Reader = Callable[[str], bytes | None]
Changes = Mapping[str, TreeEntry | None]


def instructions_in_work_tree(git: Git) -> list[Rule]:
    """An untracked file is found only at the top or in an agent's own folder, since a search for more is slow."""
    places = [place for agent in AGENTS for place in agent.instructions]
    listed = git.text("ls-files", "-z", "--cached") + git.text("ls-files", "-z", "--others", "--", *places)
    paths = listed.split("\0")
    links = (path for path in filter(_is_hidden, paths) if (git.path / path).is_symlink())
    linked = _behind_links({link: (git.path / link).readlink().as_posix() for link in links}, paths)
    found = [path for path in (*paths, *linked) if instructed_folder(path) is not None]
    return _gathered(found, lambda path: read_in_work_tree(git, path))


def read_in_work_tree(git: Git, path: str) -> bytes | None:
    """Up to a byte past the limit. A link that a repository brings must not lead to someone's private files."""
    top = git.path.resolve()
    try:
        if (file := top / path).is_file() and file.resolve().is_relative_to(top):
            with file.open("rb") as opened:
                return opened.read(MAX_BYTES + 1)
    except OSError:
        pass
    return None


def instructions_at(git: Git, commits: Sequence[str], *, on_request: bool = False) -> dict[str, list[Rule]]:
    """By commit. It is quickest if commits that are near in history are near in the list."""
    changes = dict(_changes(git, list(dict.fromkeys(commits))))
    contents: dict[str, bytes] = {}
    while True:  # Each round reads, in one call, the files that the last one showed to be needed.
        walk, found = _Walk(contents, on_request), {}
        for commit, changed in changes.items():
            walk.apply(changed)
            found[commit] = walk.rules()
        if not walk.unread:
            return found
        contents |= dict.fromkeys(walk.unread, b"") | git.read_blobs(sorted(walk.unread))


class _Walk:
    """The files of one commit after another."""

    def __init__(self, contents: Mapping[str, bytes], on_request: bool) -> None:
        self.contents, self.on_request = contents, on_request
        self.files: dict[str, TreeEntry | None] = {}
        self.instructions: set[str] = set()
        self.documents: set[str] = set()
        self.links: set[str] = set()
        self.unread: set[str] = set()

    def apply(self, changed: Changes) -> None:
        self.files.update(changed)
        self.instructions.update(filter(self._instructs, changed))
        self.documents.update(path for path in changed if path.endswith(SUFFIXES))
        self.links.update(path for path, file in changed.items() if file and file.mode == SYMLINK and _is_hidden(path))

    def rules(self) -> list[Rule]:
        blobs = {path: file.blob for path in self.links if (file := self.files[path]) and file.mode == SYMLINK}
        self.unread.update(blob for blob in blobs.values() if blob not in self.contents)
        links = {path: self.contents.get(blob, b"").decode(errors="replace") for path, blob in blobs.items()}
        linked = _behind_links(links, self.documents)
        paths = {*self.instructions, *filter(self._instructs, linked)}
        return _gathered(paths, lambda path: self.read(linked.get(path, path)))

    def _instructs(self, path: str) -> bool:
        return instructed_folder(path, on_request=self.on_request) is not None

    def read(self, path: str) -> bytes | None:
        for _ in range(MAX_IMPORT_DEPTH):
            file = self.files.get(path)
            if file is None or not (is_regular(file.mode) or file.mode == SYMLINK):
                return None
            if file.blob not in self.contents:
                self.unread.add(file.blob)
                return None
            if file.mode != SYMLINK:
                return self.contents[file.blob]
            path = _beside(path, self.contents[file.blob].decode(errors="replace"))
        return None


def _is_hidden(path: str) -> bool:
    """As every agent's folder is."""
    return "/." in f"/{path}"


def _behind_links(links: Mapping[str, str], paths: Collection[str]) -> dict[str, str]:
    """Where `.claude/rules` or the like links to a folder: each file there, by the path that an agent finds it at."""
    folders = [(link, f"{_beside(link, target)}/") for link, target in links.items() if target]
    starts = tuple(folder for _, folder in folders)
    inside = [path for path in paths if path.startswith(starts)] if starts else []
    return {f"{link}/{p.removeprefix(folder)}": p for link, folder in folders for p in inside if p.startswith(folder)}


def _changes(git: Git, commits: list[str]) -> Iterator[tuple[str, Changes]]:
    """Each commit with how its files differ from those of the one before. Listing them all for each would be slow."""
    if not commits:
        return
    yield commits[0], git.tree(commits[0])
    pairs = [f"{commit} {before}" for before, commit in pairwise(commits)]
    output = git.run("diff-tree", "--stdin", "--always", "-r", "-z", "--no-renames", "--raw", lines=pairs)
    changes: dict[str, dict[str, TreeEntry | None]] = {}
    fields, current = iter(output.decode(errors="replace").split("\0")[:-1]), ""
    for field in fields:
        if field.startswith(":"):
            _, mode, _, blob, status = field.split()
            changes[current][next(fields)] = None if status == "D" else TreeEntry(mode, blob)
        else:
            changes[current := field] = {}
    yield from changes.items()


def _gathered(paths: Iterable[str], read: Reader) -> list[Rule]:
    found: dict[tuple[object, ...], Rule] = {}
    for path in sorted(paths):
        if content := read(path):
            rule = _parsed(path, content)
            for one in (rule, *_imported(rule, read, {path}, MAX_IMPORT_DEPTH)):
                # CLAUDE.md is often a copy of AGENTS.md, or a link to it.
                found.setdefault((one.text, one.folder, one.paths), one)
    return [rule for rule in found.values() if rule.text]


def _imported(rule: Rule, read: Reader, seen: set[str], depth: int) -> Iterator[Rule]:
    """`@docs/style.md` brings that file in, for the same paths."""
    for name in _imports_in(rule.text) if depth else ():
        if (path := _beside(rule.path, name)) not in seen and (content := read(path)):
            seen.add(path)
            imported = rule.but(id=path, path=path, text=_parsed(path, content).text)
            yield imported
            yield from _imported(imported, read, seen, depth - 1)


@lru_cache(maxsize=512)
def _imports_in(text: str) -> Collection[str]:
    return dict.fromkeys(IMPORT.findall(text))


@lru_cache(maxsize=512)
def _parsed(path: str, content: bytes) -> Rule:
    # These are not written for wellworn, so a stray byte or broken front matter must not stop it.
    text = with_newline(content[:MAX_BYTES].decode(encoding_of(content), errors="replace"), "\n").strip()
    folder, paths = instructed_folder(path, on_request=True) or "", _scope(text)
    return Rule(id=path, path=path, text=without_own_entries(text), instruction_file=True, folder=folder, paths=paths)


def _scope(text: str) -> tuple[str, ...]:
    try:
        # Cursor writes `globs: *.py`, which is not YAML.
        fields = front_matter(re.sub(r"(?m)^globs: *(\*[^'\n]*)$", r"globs: '\1'", text))
    except ValueError:
        return ()
    is_always = str(fields.get("alwaysApply")).lower() == "true"
    return () if is_always else tuple(glob for key in SCOPE_KEYS for glob in globs_in(fields.get(key)))


def _beside(path: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
