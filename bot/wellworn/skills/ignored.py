"""Which new files the repository's `.gitignore` files ignore."""

from collections.abc import Iterator

from wellworn.model.claim import Citation
from wellworn.model.globs import fits_itself
from wellworn.skills.snapshot import IGNORE_FILE, Snapshot, is_regular
from wellworn.text.outline import BOM


def ignoring(path: str, snapshot: Snapshot) -> Citation | None:
    """The line that ignores a file or a symlink. As in git, nothing brings back what is in an ignored folder."""
    parts = path.split("/")
    for end in range(1, len(parts) + 1):
        line, place = next(_fitting(parts[:end], snapshot, is_folder=end < len(parts)), ("", None))
        if place and not line.startswith("!"):
            return place
    return None


def _fitting(parts: list[str], snapshot: Snapshot, *, is_folder: bool) -> Iterator[tuple[str, Citation]]:
    """The one that decides comes first: the nearest file's last."""
    for depth in reversed(range(len(parts))):
        file = "/".join([*parts[:depth], IGNORE_FILE])
        text = snapshot.companions.get(file, "") if is_regular(snapshot.modes.get(file, "")) else ""
        lines = [line.rstrip("\r ") for line in text.removeprefix(BOM).split("\n")]
        for number, line in reversed(list(enumerate(lines, 1))):
            may_fit = not line.startswith("#") and (is_folder or not line.endswith("/"))
            if may_fit and fits_itself(parts[depth:], line.removeprefix("!")):
                yield line, Citation(path=file, line=number)
