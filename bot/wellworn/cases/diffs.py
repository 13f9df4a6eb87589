"""Reads unified diffs, also as agents leave them: no `diff --git` line, wrong hunk sizes, stray indentation."""

import codecs
import re
from dataclasses import dataclass, field
from functools import lru_cache

from wellworn.model.case import Action, FileChange
from wellworn.model.hashes import digest

NO_FILE = "/dev/null"
HUNK = re.compile(r"@@ -\d{1,9}(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@")
QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
TIMESTAMP = re.compile(r"\t.*| \d{4}-\d\d-\d\d \d\d:\d\d:\d\d.*")


@dataclass
class FileDiff:
    path: str
    action: Action = "modify"
    renamed_from: str | None = None
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    context: list[str] = field(default_factory=list)


@lru_cache(maxsize=64)
def parse_diff(text: str) -> list[FileDiff]:
    """One entry for each path, in the order first seen. The result is shared: do not change it."""
    files: dict[str, FileDiff] = {}
    for part in _Reader(_lines(text)).read():
        whole = files.setdefault(part.path, part)
        if whole is not part:
            whole.added += part.added
            whole.removed += part.removed
            whole.context += part.context
            if part.action == "delete" or whole.action == "delete":
                whole.action = "delete" if part.action == "delete" else "modify"
    return [file for file in files.values() if file.path not in ("", NO_FILE)]


def files_of(text: str) -> tuple[FileChange, ...]:
    """A rename is a deletion and an addition."""
    changes = []
    for file in parse_diff(text):
        if file.renamed_from:
            changes.append(FileChange(action="delete", path=file.renamed_from))
        changes.append(FileChange(action=file.action, path=file.path))
    return tuple(changes)


def patch_id(text: str) -> str | None:
    """The same for the same change, whatever its line numbers, context and whitespace."""
    changes = sorted(
        f"{file.path} {sign}{''.join(line.split())}"
        for file in parse_diff(text)
        for sign, lines in (("+", file.added), ("-", file.removed))
        for line in lines
        if line.strip()
    )
    return digest(*changes, length=16) if changes else None


def _lines(text: str) -> list[str]:
    lines = [line.removesuffix("\r") for line in text.lstrip("\ufeff").split("\n")]
    hunk = next((line for line in lines if line.lstrip().startswith("@@")), "")
    indent = hunk[: len(hunk) - len(hunk.lstrip())]
    return [line.removeprefix(indent) for line in lines] if indent else lines


class _Reader:
    """Hunk sizes are often wrong, so they only settle whether a line that could be a header is one."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = [*lines, "", ""]
        self.files: list[FileDiff] = []
        self.in_hunk = False
        self.awaits_paths = False
        self.old_left = self.new_left = 0

    def read(self) -> list[FileDiff]:
        index = 0
        while index < len(self.lines) - 2:
            line = self.lines[index]
            if self.in_hunk and line.startswith("+"):  # Most lines are, and no header starts so.
                self.files[-1].added.append(line[1:])
                self.new_left, index = self.new_left - 1, index + 1
                continue
            expects_content = self.in_hunk and self.old_left > 0
            bare = line.lstrip()
            if line.startswith("diff --git ") or (not expects_content and bare.startswith("diff --git ")):
                self.files.append(FileDiff(_git_header_path(bare.removeprefix("diff --git "))))
                self.in_hunk, self.awaits_paths = False, True
            elif bare.startswith("--- ") and self._starts_file(index, expects_content):
                self._paths(bare[4:], self.lines[index + 1].lstrip()[4:])
                index += 1
            elif line.startswith("@@") and self.files:
                sizes = HUNK.match(line)
                self.old_left, self.new_left = (int(size or 1) for size in sizes.groups()) if sizes else (0, 0)
                self.in_hunk, self.awaits_paths = True, False
            elif self.in_hunk:
                self._content(line)
            elif self.files:
                self._extended_header(line)
            index += 1
        return self.files

    def _starts_file(self, index: int, expects_content: bool) -> bool:
        following = self.lines[index + 1]
        if not expects_content:
            return following.lstrip().startswith("+++ ")
        ends_hunk = (self.old_left, self.new_left) == (1, 1) and not following.startswith(("+++ b/", f"+++ {NO_FILE}"))
        return following.startswith("+++ ") and self.lines[index + 2].startswith("@@") and not ends_hunk

    def _paths(self, old_field: str, new_field: str) -> None:
        old, new = _path(old_field), _path(new_field)
        path = old.removeprefix("a/") if new == NO_FILE else new if old == new else new.removeprefix("b/")
        if not (self.awaits_paths and self.files[-1].path == path):
            self.files.append(FileDiff(path.removeprefix("./")))
        if NO_FILE in (old, new):
            self.files[-1].action = "delete" if new == NO_FILE else "add"
        self.in_hunk, self.awaits_paths = True, False
        self.old_left = self.new_left = 0

    def _extended_header(self, line: str) -> None:
        file = self.files[-1]
        if line.startswith("new file mode"):
            file.action = "add"
        elif line.startswith("deleted file mode"):
            file.action = "delete"
        elif line.startswith("rename from "):
            file.renamed_from = _path(line.removeprefix("rename from "))
        elif line.startswith(("rename to ", "copy to ")):
            file.action, file.path = "add", _path(line.split(" ", 2)[2])

    def _content(self, line: str) -> None:
        file, sign = self.files[-1], line[:1]
        if sign == "\\" or (line == "-- " and self.old_left <= 0):
            return  # "No newline at end of file", or the signature of a mailed patch.
        self.old_left -= sign != "+"
        self.new_left -= sign != "-"
        if sign in ("+", "-", " "):
            {"+": file.added, "-": file.removed, " ": file.context}[sign].append(line[1:])


def _git_header_path(paths: str) -> str:
    """Both paths are the same unless the file is renamed, and then a later line names it."""
    paths = paths.strip()
    old, new = _path(paths[: len(paths) // 2]), _path(paths[len(paths) // 2 + 1 :])
    return new if old == new else new.removeprefix("b/")


def _path(field: str) -> str:
    field = field.strip()
    if quoted := QUOTED.match(field):
        escaped = re.sub(r'\\([^0-7"\\abfnrtv])', r"\\\\\1", quoted[0][1:-1]).encode(errors="replace")
        try:
            return codecs.escape_decode(escaped)[0].decode(errors="replace")
        except ValueError:
            return quoted[0][1:-1]
    return TIMESTAMP.sub("", field)
