"""Where a project lists the programs that a launcher, such as `npx` or `uv run`, can start."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.builds.formats import MAX_DEPTH, from_json, from_toml, table
from wellworn.mining.cited.files import Files
from wellworn.model.claim import Citation

LISTS_OF = {
    **dict.fromkeys(("npx", "npm", "pnpm", "yarn", "bun", "bunx"), ("package.json",)),
    **dict.fromkeys(("uv", "poetry", "pdm", "hatch", "rye"), ("pyproject.toml",)),
    "mise": ("mise.toml", ".mise.toml", ".config/mise.toml", "mise/config.toml", ".tool-versions"),
    "asdf": (".tool-versions",),
    "pipenv": ("Pipfile",),
    "pixi": ("pixi.toml", "pyproject.toml"),
    "bundle": ("Gemfile",),
}
PACKAGE_OF = {"tsc": "typescript"}
LISTS_PACKAGES = re.compile(r"[\w-]*dependenc[\w-]+", re.IGNORECASE)
AT_THE_TOP = ("tools", "packages", "dev-packages")
PACKAGE = re.compile(r"[\w@][\w@:/.-]*")
ONE_A_LINE = re.compile(r"""^[ \t]*(?:gem[ (]["'])?([\w-]+)""", re.MULTILINE)


def listing(program: str, launcher: str, files: Files) -> Citation | None:
    for path in LISTS_OF.get(launcher, ()):
        text = files.text(path)
        for heading, package in _packages(path, text):
            is_it = re.split("[:/]", package)[-1] in (program, PACKAGE_OF.get(program))
            if is_it and not package.startswith("@types/"):
                return Citation(path=path, line=_line_of(package, heading, text))
    return None


def _packages(path: str, text: str) -> list[tuple[str, str]]:
    """Each after the name of the table that lists it."""
    if not path.endswith((".json", ".toml", "Pipfile")):
        return [("", name) for name in ONE_A_LINE.findall(text)]
    return list(_in_tables(from_json(text) if path.endswith(".json") else from_toml(text)))


def _in_tables(data: object, depth: int = 0) -> Iterator[tuple[str, str]]:
    for key, value in table(data).items() if depth < MAX_DEPTH else ():
        if LISTS_PACKAGES.fullmatch(key) or (key in AT_THE_TOP and not depth):
            yield from ((key, found[0]) for item in _items(value) if (found := PACKAGE.match(item)))
        elif key != "scripts":
            yield from _in_tables(value, depth + 1)


def _items(packages: object) -> Iterator[str]:
    """A list of requirements, a table of versions by package, or a table of such lists by group."""
    if isinstance(packages, list):
        yield from (item for item in packages if isinstance(item, str))
    for key, value in table(packages).items():
        yield from _items(value) if isinstance(value, list) else [key]


def _line_of(package: str, heading: str, text: str) -> int:
    start = re.search(rf"(?m)^[^#\n]*?(?<![\w-]){re.escape(heading)}\b", text) if heading else None
    named = re.compile(rf"(?<![\w/-]){re.escape(package)}(?![\w-])").search(text, start.end() if start else 0)
    return text.count("\n", 0, named.start() if named else 0) + 1
