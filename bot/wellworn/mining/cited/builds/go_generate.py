"""`//go:generate` lines. To read every Go file would be slow, so only the likely ones are read."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.files import MAX_LINE, Files, folder_of, name_of
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

DIRECTIVE = "//go:generate "
NEVER_BUILT = re.compile(r"^//go:build (?:ignore|tools)$", re.MULTILINE)
MAX_NEIGHBOURS = 40


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    if DIRECTIVE not in text or NEVER_BUILT.search(text):
        return
    folder = folder_of(path)
    home = folder_of(files.nearest(folder, "go.mod") or "")
    package = folder.removeprefix(home).strip("/")
    typed = f"go generate ./{package}" if package else "go generate ."
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(DIRECTIVE):
            shell = line[len(DIRECTIVE) : MAX_LINE].replace("$GOFILE", name_of(path))
            at = Citation(path=path, line=number)
            yield Task("go", "generate", typed, home, at, (shell,), works_in=folder, is_detail=True)


def neighbours(path: str, files: Files) -> list[str]:
    """Where else a line that makes this Go file may be: beside it, or one folder up."""
    folders = dict.fromkeys((folder_of(path), folder_of(folder_of(path)))) if path.endswith(".go") else {}
    near = [one for folder in folders for one in files.directly_in(folder) if one.endswith(".go")]
    stem = name_of(path).removesuffix(".go")
    return sorted(near, key=lambda one: (name_of(one)[:-3] not in stem, one.endswith("_test.go")))[:MAX_NEIGHBOURS]


READER = Reader(re.compile(r"(?:^|/)(?:gen|generat(?:e|or)s?|codegen|tools)\.go$|^(?:main|doc)\.go$"), tasks)
