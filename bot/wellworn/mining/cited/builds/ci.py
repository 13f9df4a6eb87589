"""The steps of GitHub Actions, GitLab CI and CircleCI. Each line is a task with no name, so its text must be quoted.

CI also overwrites files for its own ends, so a step never shows that a file is generated, and this is not in `READERS`.
"""

import re
from collections.abc import Iterator

from wellworn.mining.cited.builds.formats import from_yaml, listed, table, texts
from wellworn.mining.cited.files import Files, join
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

CHANGES_FOLDER = re.compile(r"(?:cd|pushd) +(\S+)$")
# After one of these, a line no longer stands for itself.
COMPOUND = re.compile(r"(?:if|for|while|case|export|source|popd)\b|.*<<")


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    for script, folder in _steps(from_yaml(text), ""):
        waiting = ""
        for number, line in enumerate(script.split("\n"), getattr(script, "line", 1)):
            line, waiting = " ".join(f"{waiting} {line}".split())[:1000], ""
            if line.endswith("\\"):
                waiting = line[:-1]
            elif moved := CHANGES_FOLDER.match(line):
                folder = join(folder, moved[1])
            elif COMPOUND.match(line):
                break
            elif line and not line.startswith("#"):
                yield Task("ci", "", line, folder, Citation(path=path, line=number), (line,), is_quoted=True)


def _steps(node: object, folder: str) -> Iterator[tuple[str, str]]:
    for item in map(table, listed(node)):
        run = table(item, "run")
        settings = (item, run, table(item, "defaults", "run"))
        given = texts([one.get(key) for one in settings for key in ("working-directory", "working_directory")])
        here = join("", given[0]) if given else folder
        for script in (*texts(item.get("run"), "command"), *texts(item.get("script"))):
            yield script, here
        for key, value in item.items():
            if key not in ("with", "env", "on", "strategy") and not isinstance(value, str):
                yield from _steps(value, here)


READER = Reader(r".*\.ya?ml", tasks, r"^(?:\.github/workflows/[^/.]+|\.gitlab-ci|\.circleci/config)\.ya?ml$")
