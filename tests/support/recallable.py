"""Patterns to recall, and the runs of an agent from which one is learned."""

from wellworn.entries.render import render
from wellworn.entries.taught import taught_steps
from wellworn.model.hashes import digest
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.store import patterns
from wellworn.usecases.default_branch.entries import refresh_entries

TASK = "Add an exporter for {} files, and register it so that reports can be downloaded in that format"
SKILL = "skills/work/SKILL.md"
EXPORTER = ("Add an exporter", "create: app/exporters/<name>.py", "edit: app/registry.py", "run: make test-<name>")
RELEASE = ("Release a version", "edit: CHANGES.md", "run: git tag v<version>", "run: twine upload dist/*")
SCHEMA = ("Change the database schema", "run: alembic upgrade head", "on: Multiple head revisions => alembic merge")


def pattern_of(title, *written, status=Status.MERGED, confidence=0.8, **fields):
    pattern_id, steps = digest(title, *written, length=8), taught_steps(written)
    markdown = render(pattern_id, title, "", steps)
    return Pattern(
        id=pattern_id, title=title, status=status, markdown=markdown, steps=steps, confidence=confidence, **fields
    )


def stored(workspace, *procedure, **fields):
    return patterns.add(workspace.store, pattern_of(*procedure, **fields), who="dev-0", why="a test")


def skill_with(*entries):
    return "---\nname: work\ndescription: Use for recurring work.\n---\n\n## Learned Patterns\n\n" + "\n".join(entries)


def merge(repo, *entries):
    repo.commit("Add to the skill", {SKILL: skill_with(*entries)})


def merge_and_look(repo, workspace, *entries):
    """As every entry point looks before it calls a use case."""
    merge(repo, *entries)
    refresh_entries(workspace)


def exporter_run(name, session=None):
    """What an agent reports after it has added an exporter."""
    new = f"--- /dev/null\n+++ b/app/exporters/{name}.py\n@@ -0,0 +1 @@\n+from app.base import Exporter\n"
    registered = f'--- a/app/registry.py\n+++ b/app/registry.py\n@@ -1,0 +2 @@\n+EXPORTERS["{name}"] = load("{name}")\n'
    commands = [{"run": "make catalogue", "exit": 0}, {"run": "pytest -q", "exit": 0, "output": "12 passed"}]
    report = {"task": TASK.format(name), "success": True, "diff": new + registered, "commands": commands}
    return report | ({"session": session} if session else {})
