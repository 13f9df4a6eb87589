"""A place that something writes to, and how sure that is."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from wellworn.mining.cited.files import Files, join
from wellworn.model.claim import Citation
from wellworn.model.globs import fits

# A variable that holds the script's own folder or one above it.
ANCHOR = re.compile(
    r"(?i)(?:\w{0,30}_)?(?:(?:repo|project)?_?root|repo|project|base|top|top_src|here|cwd|pwd|script|this|workspace)"
    r"_?(?:dir|path|folder)?|__(?:file|dir|dirname|filename)__|__(?:dir|file)name|import\.meta\.\w+"
)


class Extent(IntEnum):
    """Only `WHOLE` shows by itself that a file is generated. The others help to find the command of one that is."""

    MENTION = 1
    FOLDER = 2
    FILE = 4
    """It may write only a part, or the place is a glob."""
    WHOLE = 5


class Write(NamedTuple):
    place: str
    """A file, folder or glob, from the top of the repository."""
    extent: Extent
    at: Citation

    def covers(self, path: str) -> bool:
        if "*" in self.place:
            return fits(path, [f"/{self.place}"])
        return path == self.place or path.startswith(f"{self.place}/")


def located(target: str, bases: Iterable[str], files: Files, extent: Extent, at: Citation) -> Iterator[Write]:
    """`target` is relative to one of the bases. A `*` in it is a part that cannot be known."""
    if target.startswith("*/"):
        target, extent = target.lstrip("*/"), min(extent, Extent.FILE)
    if not target or len(target) > 300:
        return
    places = [place for place in dict.fromkeys(join(base, target) for base in bases) if _exists(place, files)]
    for place in places:
        if place in files:
            yield Write(place, extent if len(places) == 1 else min(extent, Extent.FILE), at)
        else:
            # `docs/*.md` says no more than `docs`.
            has_name = "*" in place and re.search(r"\w\w", place.rpartition("/")[2].rpartition(".")[0])
            yield Write(place, min(extent, Extent.FILE if has_name else Extent.FOLDER), at)


def _exists(place: str, files: Files) -> bool:
    if "*" not in place:
        return bool(place) and (place in files or place in files.folders)
    folder = place.partition("*")[0].rpartition("/")[0]
    return folder in files.folders and bool(folder or re.search(r"\w\w.*\.|\.\w+\.\w", place))
