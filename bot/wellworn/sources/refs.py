"""Tells whether a clone's branches may have moved, without starting git."""

from pathlib import Path

# git moves a branch by renaming a file into place, which changes the time of the folder.
PLACES = ("packed-refs", "reftable", "refs/heads", "refs/remotes/origin")


def refs_stamp(common_dir: Path) -> tuple[int, ...]:
    """A hint only, since some file systems keep coarse times."""
    places = [common_dir / place for place in PLACES]
    return tuple(map(_changed_at, [*places, *(folder for place in places for folder in place.rglob("*/"))]))


def _changed_at(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0
