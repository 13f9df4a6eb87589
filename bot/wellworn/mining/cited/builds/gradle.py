"""Tasks that a Gradle build script declares, in Groovy or Kotlin."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.builds.blocks import block_at, shell_in
from wellworn.mining.cited.files import Files, folder_of, join, with_short_lines
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

DECLARATION = re.compile(
    r"""\s*+(?:(?:val|def) \w+ = )?(?:(?:tasks\.)?(?:register|create(?<=tasks\.create)|task)(?:<[\w.]+>)?\(["'](\w+)"""
    r"|task (\w+)|val (\w+)(?:: \w+)? by tasks\.(?:registering|creating))"
)


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    folder = folder_of(path)
    top = files.nearest(folder, "gradlew", "settings.gradle", "settings.gradle.kts")
    home = folder_of(top or path)
    gradle = "./gradlew" if join(home, "gradlew") in files else "gradle"
    lines = with_short_lines(text).split("\n")
    for number, line in enumerate(lines, 1):
        if found := DECLARATION.match(line):
            name, block = found[1] or found[2] or found[3], block_at(lines, number)
            # A project's name need not be its folder's, and Gradle finds a bare task in any project.
            at, shell = Citation(path=path, line=number), tuple(shell_in(lines, block))
            yield Task("gradle", name, f"{gradle} {name}", home, at, shell, works_in=folder, code=block)


READER = Reader(r"build\.gradle(?:\.kts)?", tasks)
