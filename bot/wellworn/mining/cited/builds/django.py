"""A Django project's own management commands."""

from collections.abc import Iterator

from wellworn.mining.cited.files import Files, folder_of, name_of
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    if manage := files.nearest(folder_of(path), "manage.py"):
        name, whole = name_of(path).removesuffix(".py"), range(1, text.count("\n") + 2)
        # One with options may print, and write only when told to.
        typed = None if "add_argument(" in text else f"python {manage} {name}"
        yield Task("django", name, typed, "", Citation(path=path, line=1), works_in=folder_of(manage), code=whole)


READER = Reader(r".*(?:gen|render|build|compile|dump|export)\w*\.py", tasks, "/management/commands/")
