"""The `scripts` of a package.json, and the `tasks` of a deno.json."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.builds.formats import from_json, key_lines, table, texts
from wellworn.mining.cited.files import Files, folder_of, join, upwards
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
PACKAGE_MANAGER = re.compile(r'"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@')
# Without `run`, these would start the package manager's own command.
BUILT_IN = frozenset(
    "add audit bin cache config create dedupe deploy docs env exec fetch help import info init install licenses link "
    "list node pack patch prune rebuild remove run setup store up update upgrade version why".split()
)
# The package manager runs these by itself.
LIFECYCLE = re.compile(r"prepare|(?:pre|post)(?:install|pack|version|publish\w*)")


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    key = "scripts" if path.endswith("package.json") else "tasks"
    scripts, home = table(from_json(text), key), folder_of(path)
    lines, manager = key_lines(text, f'"{key}"'), _manager(home, files) if key == "scripts" else "deno"
    for name, script in scripts.items():
        hooks = tuple(hook for hook in (f"pre{name}", f"post{name}") if hook in scripts)
        is_hook = name.startswith(("pre", "post")) and re.sub("^(?:pre|post)", "", name) in scripts
        yield Task(
            "npm",
            name,
            _typed(manager, name),
            home,
            Citation(path=path, line=lines.get(name, 1)),
            texts(script, "command"),
            needs=hooks,
            is_detail=is_hook or bool(LIFECYCLE.fullmatch(name)),
        )


def _manager(home: str, files: Files) -> str:
    for folder in upwards(home):
        if declared := PACKAGE_MANAGER.search(files.text(join(folder, "package.json"))):
            return declared[1]
        for name, manager in LOCK_FILES.items():
            if join(folder, name) in files:
                return manager
    return "npm"


def _typed(manager: str, name: str) -> str:
    if manager == "deno":
        return f"deno task {name}"
    return f"{manager} run {name}" if manager in ("npm", "bun") or name in BUILT_IN else f"{manager} {name}"


READER = Reader(r"(?:package|deno)\.json", tasks)
