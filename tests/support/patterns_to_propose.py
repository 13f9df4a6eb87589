"""Proved patterns and a skill for them, for tests that start after mining."""

from wellworn.model.claim import Step
from wellworn.model.hashes import digest
from wellworn.model.pattern import Pattern, Witness
from wellworn.model.status import Status
from wellworn.skills.entry import wrap
from wellworn.store import patterns

SKILL = "skills/exporters/SKILL.md"
SKILL_TEXT = "---\nname: exporters\ndescription: Use when adding or changing an exporter.\n---\n\n# Exporters\n"


def proved(title, paths, when="", cases=None, **fields):
    cases = tuple(cases or (digest(title, str(number), length=40) for number in range(5)))
    evidence = {"witnesses": len(cases), "of": len(cases), "cases": cases}
    steps = tuple(Step(kind="file", action="modify", path=path, key=f"modify {path}", **evidence) for path in paths)
    witnesses = tuple(
        Witness(case=case, digest=digest(case, length=8), task=f"{title} {n}", actor=f"dev-{n}", commit=case)
        for n, case in enumerate(cases)
    )
    pattern = Pattern(id="", title=title, when=when, status=Status.DETECTED, markdown="", confidence=1.0)
    pattern = pattern.but(steps=steps, witnesses=witnesses, cases=cases)
    lines = [f"### {title}", "", *([f"When: {when}", ""] if when else [])]
    lines += [f"{number}. Change `{path}`." for number, path in enumerate(paths, 1)]
    markdown = wrap(pattern.content_hash, "\n".join(lines), pattern.fingerprint.claims)
    return pattern.but(id=pattern.content_hash, markdown=markdown, **fields)


def exporter_pattern(**fields):
    paths = ["app/exporters/<name>.py", "app/registry.py", "docs/formats.md", "CHANGES.md"]
    return proved("Add an exporter", paths, "adding an exporter for a new format", **fields)


def drifted(pattern):
    """As later cases show it: one step more, one fewer, other witnesses and so another id."""
    paths = [step.path for step in pattern.steps[:-1]] + ["docs/index.md"]
    return proved(pattern.title, paths, pattern.when, [digest(case, length=40) for case in pattern.cases])


def store_pattern(workspace, pattern):
    return patterns.add(workspace.store, pattern, who="test", why="proved")
