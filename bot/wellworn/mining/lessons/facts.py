"""What the default branch adds to a lesson: where its program comes from, and where a changelog takes a line."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wellworn.cases.shell.errors import missing_program
from wellworn.cases.shell.respelling import Part
from wellworn.mining.cited.files import Files
from wellworn.mining.cited.quoting import is_citable
from wellworn.mining.claims import correction, rewrite
from wellworn.mining.thresholds import MIN_SHARE, MIN_WITNESSES, TRIED_CHANGES
from wellworn.model.case import Case
from wellworn.model.claim import Citation
from wellworn.model.file_roles import CHANGELOG
from wellworn.model.pattern import Fact, Pattern
from wellworn.safety.loaders import unfit_for_a_skill
from wellworn.text.forms import Form
from wellworn.text.lesson_facts import DECLARED, UNRELEASED, UNRELEASED_BY_TYPE
from wellworn.text.sections import sections

DECLARES = {
    **dict.fromkeys(("npx", "npm", "pnpm", "yarn", "bun", "bunx"), ("package.json",)),
    **dict.fromkeys(("uv", "poetry", "pdm", "hatch", "rye"), ("pyproject.toml",)),
    "mise": ("mise.toml", ".mise.toml", ".config/mise.toml", "mise/config.toml", ".tool-versions"),
    "asdf": (".tool-versions",),
    "pipenv": ("Pipfile",),
    "pixi": ("pixi.toml", "pyproject.toml"),
    "bundle": ("Gemfile",),
    "composer": ("composer.json",),
    "devbox": ("devbox.json",),
}
"""By launcher, the files that list the programs which it can start."""
PACKAGE_OF = {"tsc": "typescript"}
NOT_RELEASED = re.compile(r"\[?(unreleased|upcoming|next release|in development)\]?", re.IGNORECASE)
TYPE_OF_CHANGE = re.compile(r"[A-Za-z]{3,12}(?: [A-Za-z]{3,12})?")
FIRST_HEADINGS = 3
"""A title and a note may come before the newest section."""


class Branch(NamedTuple):
    files: Files
    changes: Sequence[Case]
    """Its history, newest first."""


def with_facts(lesson: Pattern, branch: Branch) -> Pattern:
    if declared := _declared(lesson, branch.files):
        return stating(lesson, DECLARED, declared, program=missing_program(lesson.trigger.text or "") or "")
    log = _changelog_of(lesson, branch.files)
    return _with_its_place(_as_history_keeps_it(lesson, log, branch.changes), log, branch.files) if log else lesson


def stating(lesson: Pattern, form: Form, cited: Citation, **values: str) -> Pattern:
    """Words from the tree are screened like any others."""
    text = form.write({"path": cited.path, **values})
    is_fit = is_citable(cited.path) and not unfit_for_a_skill(text)
    return lesson.but(facts=(*lesson.facts, Fact(text=text, cited=cited))) if is_fit else lesson


def _declared(lesson: Pattern, files: Files) -> Citation | None:
    """The line that gives the missing program to the launcher that the fix puts before it."""
    program = missing_program(lesson.trigger.text or "")
    changes = filter(None, map(rewrite.respelling_of, lesson.steps))
    launchers = [change.new[0] for change in changes if change.part is Part.START and change.new and not change.old]
    if not (program and launchers):
        return None
    names = "|".join(map(re.escape, (program, PACKAGE_OF.get(program, program))))
    # A name or a list's item, with any scope before it. In a task's command it would follow other words.
    listed = re.compile(rf"""(?:^\s*(?:gem )?|[\[{{,]\s*)["']?(?:[\w@.-]{{1,60}}[:/]){{0,3}}(?:{names})(?![\w./-])""")
    for path in DECLARES.get(launchers[0], ()):
        for number, line in enumerate(files.text(path).split("\n"), 1):
            if listed.search(line):
                return Citation(path=path, line=number)
    return None


def _changelog_of(lesson: Pattern, files: Files) -> str | None:
    """The one that its wish asks to keep up."""
    wishes = [step.text or "" for step in correction.KIND.of(lesson.steps) if not step.trigger]
    paths = (wish.rpartition(" ")[2] for wish in wishes)
    return next((path for path in paths if path in files and CHANGELOG.search(path)), None)


def _as_history_keeps_it(lesson: Pattern, log: str, changes: Sequence[Case]) -> Pattern:
    """People ask for it after some changes, and do not say that the others need none."""
    kept = [any(file.path == log for file in case.files) for case in changes[:TRIED_CHANGES]]
    if len(kept) < MIN_WITNESSES or sum(kept) >= MIN_SHARE * len(kept):
        return lesson
    steps = tuple(step.but(usually=True) for step in lesson.steps)
    return lesson.but(steps=steps, title=f"{lesson.title} for changes that users will notice")


def _with_its_place(lesson: Pattern, log: str, files: Files) -> Pattern:
    parts = [one for one in sections(files.text(log).splitlines(keepends=True)) if one.heading]
    found = ((one, NOT_RELEASED.match(one.heading)) for one in parts[:FIRST_HEADINGS])
    part, name = next(((one, name) for one, name in found if name), (None, None))
    if not (part and name):
        return lesson
    cited = Citation(path=log, line=part.line)
    used = Counter(one.heading for one in parts if TYPE_OF_CHANGE.fullmatch(one.heading))
    types = [heading for heading, count in used.most_common(2) if count >= MIN_WITNESSES]
    if len(types) < 2:
        return stating(lesson, UNRELEASED, cited, section=name[1])
    return stating(lesson, UNRELEASED_BY_TYPE, cited, section=name[1], one=types[0], other=types[1])
