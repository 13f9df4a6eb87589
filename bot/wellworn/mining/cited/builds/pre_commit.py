"""A repository's own pre-commit hooks."""

from collections.abc import Iterator

from wellworn.mining.cited.builds.formats import from_yaml, listed, table, texts
from wellworn.mining.cited.files import Files
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    for source in listed(from_yaml(text).get("repos")):
        for hook in map(table, listed(table(source).get("hooks"))):
            # A hook of another stage would need that stage named too.
            if isinstance(name := hook.get("id"), str) and "entry" in hook and "stages" not in hook:
                shell = " ".join((*texts(hook["entry"]), *texts(hook.get("args"))))
                at = Citation(path=path, line=getattr(name, "line", 1))
                yield Task("pre-commit", name, f"pre-commit run {name} --all-files", "", at, (shell,))


READER = Reader(r"\.pre-commit-config\.yaml", tasks, r"^[^/]+$")
