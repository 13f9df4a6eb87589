"""Rakefiles and `.rake` files."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.builds.blocks import block_at, indent_of, shell_in
from wellworn.mining.cited.files import Files, folder_of, join, with_short_lines
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

DECLARATION = re.compile(r"""\s*(namespace|task|file)[ (]+(?::?["']([^"'#]+)["']|:(\w+)|(\w+):)(.*)""")
NEED = re.compile(r"[\w./-]+(?::\w+)*")
MAX_NAMESPACES = 8


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    if not (rakefile := files.nearest(folder_of(path), "Rakefile")):
        return
    lines, home = with_short_lines(text).split("\n"), folder_of(rakefile)
    rake = "bundle exec rake" if join(home, "Gemfile") in files else "rake"
    namespaces: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if not (found := DECLARATION.match(line)):
            continue
        kind, own_name = found[1], found[2] or found[3] or found[4]
        namespaces = [(depth, name) for depth, name in namespaces if depth < indent_of(line)][:MAX_NAMESPACES]
        if kind == "namespace":
            namespaces.append((indent_of(line), own_name))
            continue
        prefix = "".join(f"{name}:" for _, name in namespaces)
        name, block = own_name if kind == "file" else prefix + own_name, block_at(lines, number)
        yield Task(
            "rake",
            name,
            f"{rake} {name}",
            home,
            Citation(path=path, line=number),
            tuple(shell_in(lines, block)),
            outputs=(name,) if kind == "file" and len(block) > 1 else (),
            needs=tuple(scope + need for need in NEED.findall(found[5]) for scope in {"", prefix}),
            code=block,
            is_detail=kind == "file",
        )


READER = Reader(r"Rakefile|.*\.rake", tasks)
