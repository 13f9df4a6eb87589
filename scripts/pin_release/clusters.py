"""Clusters of cases, chosen to pass through each way in which a claim is generalised."""

from scripts.pin_release.wordings import COMMANDS, CORRECTIONS, ERRORS

VARYING = ("name", "Name", "version", "date", "number", "locale", "commit", "local")
VALUES = [
    ("blue_jay", "BlueJay", "1.2.0", "2025-01-05", "17", "de", "0a1b2c3d", "rows"),
    ("heron", "Heron", "2.3.1", "2025-02-16", "204", "pt_BR", "9f8e7d6c", "found"),
    ("sand_piper", "SandPiper", "3.0.0rc1", "2025-03-27", "3981", "ja", "5e5e5e51", "items"),
]
DAYS = ["March 3rd, 2025", "Jan 12 2024", "December 1, 2023"]
REWORDED = ["Use pnpm, not npm", "No, run pnpm install rather than npm", "Don't use npm. Use pnpm."]


def diff(path, added=(), removed=(), action="modify"):
    old, new = "/dev/null" if action == "add" else f"a/{path}", "/dev/null" if action == "delete" else f"b/{path}"
    mode = {"add": "new file mode 100644\n", "delete": "deleted file mode 100644\n", "modify": ""}[action]
    hunk = f"@@ -{int(bool(removed))},{len(removed)} +{int(bool(added))},{len(added)} @@\n"
    lines = [*(f"-{line}\n" for line in removed), *(f"+{line}\n" for line in added)]
    return f"diff --git a/{path} b/{path}\n{mode}--- {old}\n+++ {new}\n{hunk}{''.join(lines)}"


def passed(run, **more):
    return {"run": run, "exit": 0, **more}


def recovered(error, *fixes, check="make check", edited=()):
    return [{"run": check, "exit": 1, "output": error}, *map(passed, fixes), passed(check, edited=edited)]


def filled(template, values):
    """A copy of this JSON with each `{name}` and the like filled in."""
    if isinstance(template, dict):
        return {key: filled(item, values) for key, item in template.items()}
    if isinstance(template, list | tuple):
        return [filled(item, values) for item in template]
    for name, value in values.items() if isinstance(template, str) else ():
        template = template.replace(f"{{{name}}}", value)
    return template


def _thrice(task="Add {name}", **case):
    return [filled({"task": task, **case}, dict(zip(VARYING, values, strict=True))) for values in VALUES]


def _files(action, *paths):
    return [{"action": action, "path": path} for path in paths]


def _edit(path, added, removed=(), task="Add {name}"):
    return _thrice(task, files=_files("modify", path), diff=diff(path, added, removed))


PATHS = {
    "add": [
        "birds/{name}.py",
        "tests/test_{name}.py",
        "birds/{name}/{name}_test.go",
        "web/src/{Name}View.test.tsx",
        "web/use{Name}.ts",
        "packages/{name}/src/{locale}/index.js",
        "db/{number}_{name}.sql",
        "news/{date}-{name}.md",
        "changes/fix_a_{name}.md",
        "releases/{version}.md",
        "po/{locale}/messages.po",
        "{name}/Dockerfile",
        "config/.{name}rc",
        "{name}.py",
    ],
    "modify": ["README.md", "docs/Übersicht der Vögel.md", "birds/{name}/about.toml"],
    "delete": ["legacy/{name}.py"],
}
_MODULE = [
    "from birds.base import Bird  # All birds share it.",
    "class {Name}Bird(Bird):",
    "    key = '{name}'",
    "    {local} = load_all(session)",
    "    for {local}_one in {local}:",
    "    register(",
    "        flock,",
    "        sort=True,",
    "    )",
    '    log.info("seen on day {commit}")',
]
CLUSTERS = [
    *(_thrice(files=_files(action, path)) for action, paths in PATHS.items() for path in paths),
    _thrice(files=_files("add", "birds/{name}.py"), diff=diff("birds/{name}.py", _MODULE, action="add")),
    _edit("about.py", ['VERSION = "{version}"', "RELEASED = '{date}'", "TAG = v{version}"], ["DRAFT = True"]),
    _edit("NEWS.md", ["{version}", "Needs {version}-beta.2 or later"], task="Release"),
    _edit("CHANGELOG.md", ["* Count each {local} (#{number})", "- See {commit}, thanks @dev-{number}"], task="Note"),
    _edit("web/index.ts", ["export * from './{name}'; // Sorted.", "use( {Name} , [a, b,], ); /* Once. */"]),
    _edit("schema.sql", ["GRANT SELECT ON {name} TO reader; -- For reports."]),
    _edit("birds.json", ['  "{name}",', '  "größe": 1']),
    [{"files": _files("modify", "guide.md"), "diff": diff("guide.md", [f"Checked on {day}."])} for day in DAYS],
    *(
        _thrice(commands=[passed(run)])
        for run in (
            "make bird NAME={name}",
            "scripts/new-bird {name} --count {number}",
            "scripts/tag v{version} --since={date}",
            "git cherry-pick {commit}",
            "pytest tests/{local}/test_it.py tests/{local}.py::test_one -q",
            "curl -O https://example.com/{name}/{version}.tgz",
            "scripts/load 2024 birds/{name}-{number}.csv",
            "make {name}",
            "python {name}.py",
            "xargs -n1 touch {name}",
        )
    ),
    _thrice(commands=recovered("No module named '{name}'", "scripts/vendor {name}", edited=["deps.txt"])),
    [{"corrections": [text]} for text in REWORDED],
    *([{"commands": [passed(run)]}] for run in COMMANDS),
    *([{"commands": recovered(error, "make setup")}] for error in ERRORS),
    *([{"corrections": [text]}] for text in CORRECTIONS),
]
