"""What the repository adds to a lesson: where its program comes from, and where a changelog takes a line."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from wellworn.cases.shell.errors import missing_program
from wellworn.cases.shell.respelling import Part
from wellworn.mining.cited.files import Files
from wellworn.mining.cited.quoting import is_citable
from wellworn.mining.claims import correction, rewrite
from wellworn.mining.lessons.launchers import listing
from wellworn.mining.thresholds import MIN_SHARE, MIN_WITNESSES, TRIED_CHANGES
from wellworn.model.case import Case
from wellworn.model.claim import Citation
from wellworn.model.file_roles import CHANGELOG
from wellworn.model.pattern import Fact, Pattern
from wellworn.safety.loaders import unfit_for_a_skill
from wellworn.text.forms import Form
from wellworn.text.lesson_facts import DECLARED, UNRELEASED, UNRELEASED_BY_TYPE
from wellworn.text.sections import sections

KEEPS_UP = re.compile(r"(?:update|(?:add|write|put)\b.* (?:to|in)) (\S+)", re.IGNORECASE)
NOT_RELEASED = re.compile(r"\[?(unreleased|upcoming|next release|in development)\]?(?: *[-(<].*)?", re.IGNORECASE)
TYPE_OF_CHANGE = re.compile(
    r"added|changed|changes|fixed|(?:bug ?)?fixes|removed|deprecated|security|(?:new )?features|improvements",
    re.IGNORECASE,
)
FIRST_HEADINGS = 3
"""A title and a note may come before the newest section."""


class Branch(NamedTuple):
    files: Files
    changes: Sequence[Case]
    """Its history, newest first."""


def with_facts(lesson: Pattern, branch: Branch) -> Pattern:
    program = missing_program(lesson.trigger.text or "")
    if program and (declared := listing(program, _launcher_of(lesson), branch.files)):
        return stating(lesson, DECLARED, declared, program=program)
    log = _changelog_of(lesson, branch.files)
    return _with_its_place(_as_history_keeps_it(lesson, log, branch.changes), log, branch.files) if log else lesson


def stating(lesson: Pattern, form: Form, cited: Citation, **values: str) -> Pattern:
    """Words from the tree are screened like any others."""
    text = form.write({"path": cited.path, **values})
    is_fit = is_citable(cited.path) and not unfit_for_a_skill(text)
    return lesson.but(facts=(*lesson.facts, Fact(text=text, cited=cited))) if is_fit else lesson


def _launcher_of(lesson: Pattern) -> str:
    """The program that its fix puts before the command, if it puts one."""
    changes = filter(None, map(rewrite.respelling_of, lesson.steps))
    return next(
        (change.new[0] for change in changes if change.part is Part.START and change.new and not change.old), ""
    )


def _changelog_of(lesson: Pattern, files: Files) -> str | None:
    """The one that its wish asks to keep up."""
    wishes = (KEEPS_UP.fullmatch(step.text or "") for step in correction.KIND.of(lesson.steps) if not step.trigger)
    return next((wish[1] for wish in wishes if wish and wish[1] in files and CHANGELOG.search(wish[1])), None)


def _as_history_keeps_it(lesson: Pattern, log: str, changes: Sequence[Case]) -> Pattern:
    """People ask for it after some changes, and do not say that the others need none."""
    actions = [next((file.action for file in case.files if file.path == log), None) for case in changes[:TRIED_CHANGES]]
    kept = list(map(bool, takewhile(lambda action: action != "add", actions)))
    if len(kept) < MIN_WITNESSES or sum(kept) >= MIN_SHARE * len(kept):
        return lesson
    steps = tuple(step.but(if_noticed=True) for step in lesson.steps)
    return lesson.but(steps=steps, title=f"{lesson.title} for changes that users will notice")


def _with_its_place(lesson: Pattern, log: str, files: Files) -> Pattern:
    parts = [one for one in sections(files.text(log).splitlines(keepends=True)) if one.heading]
    named = [(one.line, name[1]) for one in parts[:FIRST_HEADINGS] if (name := NOT_RELEASED.fullmatch(one.heading))]
    if not named:
        return lesson
    line, section = named[0]
    cited = Citation(path=log, line=line)
    used = Counter(one.heading for one in parts if TYPE_OF_CHANGE.fullmatch(one.heading))
    types = [heading for heading, count in used.most_common(2) if count >= MIN_WITNESSES]
    if len(types) < 2:
        return stating(lesson, UNRELEASED, cited, section=section)
    return stating(lesson, UNRELEASED_BY_TYPE, cited, section=section, one=types[0], other=types[1])
