"""Finds the real repositories in the folder that --clones names."""

from pathlib import Path


def clones_in(folder: Path) -> dict[str, Path]:
    """By their places in it. Each is `NAME`, or one folder deeper, as in `OWNER/NAME`."""
    places = sorted([*folder.glob("*"), *folder.glob("*/*")])
    clones = (path for path in places if path.name != ".git" and (_is_bare(path) or (path / ".git").exists()))
    return {path.relative_to(folder).as_posix(): path for path in clones}


def clone_of(repository: str, folder: Path) -> Path:
    """Of `OWNER/NAME`. It is in a folder of that name, in which a `+` may stand for the `/`."""
    for place, path in clones_in(folder).items():
        if f"{place.removesuffix('.git').replace('+', '/')}/".startswith(f"{repository}/"):
            return path
    url = f"https://github.com/{repository}"
    raise SystemExit(f"{folder} has no clone of {repository}. Run: git clone --bare {url} {folder / repository}")


def _is_bare(path: Path) -> bool:
    return (path / "HEAD").is_file() and (path / "objects").is_dir()
