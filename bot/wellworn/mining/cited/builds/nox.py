"""nox's sessions, and Invoke's tasks, which are written alike."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.builds.blocks import block_at, shell_in
from wellworn.mining.cited.files import Files, folder_of, with_short_lines
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

DECORATOR = re.compile(r"@(?:nox\.|invoke\.)?(?:session|task)\b")
FUNCTION = re.compile(r"def (\w+)\(")
GIVEN_NAME = re.compile(r"""\bname=["']([^"']+)""")


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    is_nox = path.endswith("noxfile.py")
    if not is_nox and not re.search(r"^(?:from|import) invoke\b", text, re.MULTILINE):
        return
    lines, decorated_at = with_short_lines(text).split("\n"), None
    for number, line in enumerate(lines, 1):
        if DECORATOR.match(line):
            decorated_at = number
        elif decorated_at and (function := FUNCTION.match(line)):
            given = GIVEN_NAME.search(" ".join(lines[decorated_at - 1 : number - 1]))
            name = given[1] if given else function[1] if is_nox else function[1].replace("_", "-")
            runner, typed = ("nox", f"nox -s {name}") if is_nox else ("invoke", f"invoke {name}")
            block, at, decorated_at = block_at(lines, number), Citation(path=path, line=number), None
            yield Task(runner, name, typed, folder_of(path), at, tuple(shell_in(lines, block)), code=block)


READER = Reader(r"(?:noxfile|tasks)\.py", tasks, r"noxfile|^tasks\.py")
