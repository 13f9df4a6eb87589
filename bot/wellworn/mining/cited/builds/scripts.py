"""Generator scripts and configurations, whether or not a task runs them. They say what is generated."""

from collections.abc import Iterator

from wellworn.mining.cited.files import Files, folder_of, name_of
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

SCRIPT = (
    r"(?:[\w-]{1,40}[_-])?(?:(?:re|code)?gen|generate|render|update|build|make|mk)(?:[_-][\w-]{1,60})?"
    r"\.(?:py|[cm]?[jt]s|rb|sh|php|go|pl)"
)
CONFIGURATION = r"(?:buf\.gen|sqlc)\.ya?ml"
PLACE = r"(?:^|(?:^|/)(?:_?scripts?|\.?tools?|tooling|hack|bin|dev|utils|misc|extra|docs?)/(?:[^/]+/)?)[^/]+$|ml$"


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    at = Citation(path=path, line=1)
    if not path.endswith("ml"):
        yield Task("script", name_of(path), None, "", at, (f"./{path}",))
        return
    # These tools are started in one way, from their configuration's folder. A script may want arguments.
    typed = f"{name_of(path).partition('.')[0]} generate"
    yield Task("script", name_of(path), typed, folder_of(path), at, (typed,), is_detail=True)


READER = Reader(f"{SCRIPT}|{CONFIGURATION}", tasks, PLACE)
