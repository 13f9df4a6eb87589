"""`//go:generate` lines. `READER` fits the likely files. The rest are searched only for the command of a Go file."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.files import MAX_LINE, Files, folder_of, name_of
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

DIRECTIVE = "//go:generate "
NEVER_BUILT = re.compile(r"^//go:build (?:ignore|tools)$", re.MULTILINE)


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


READER = Reader(r"(?:gen|generat(?:e|or)s?|codegen|tools)\.go", tasks)
