"""Which of a pattern's proved lines are worth their place in its entry."""

import re
from collections.abc import Collection, Sequence
from itertools import takewhile

from wellworn.cases.commits import mostly_commits
from wellworn.mining.claims import file
from wellworn.mining.claims.kind import Proved
from wellworn.mining.claims.line_declarations import ATTRIBUTE, IMPORT, TYPE, is_method
from wellworn.mining.claims.line_edits import are_whole_edit
from wellworn.mining.claims.line_forms import OPEN_VALUE, OWN_NAME, is_whole
from wellworn.mining.thresholds import (
    LINES_PER_EDIT,
    LINES_PER_FIX,
    LINES_PER_RECIPE_FILE,
    MIN_WITNESSES,
    REQUIRED_SHARE,
)
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.file_roles import CHANGELOG, DATA, MANIFEST, PROSE, TEST
from wellworn.model.shapes import PLACEHOLDER

VAGUE = re.compile(r"<(local\d*|name\d+)>|(<version>.*){4}|(<text>.*){3}|^\"\"\"|^\w+$", re.IGNORECASE)
RUNNING_TEXT = re.compile(r"[\w`]\S*(?: +\S+){4}")
"""A line of a paragraph, which starts and ends wherever it was wrapped."""
QUOTED_NAME = re.compile(r"""["']<\w+>["'],?""")
PART_OF_A_PATH = re.compile(r"<(?:file|folder)>")


def chosen_lines(lines: list[Step], proved: Proved) -> list[Step]:
    files = {step.path: step for step in file.KIND.arranged(file.KIND.of(proved.steps), proved)}
    is_recipe = mostly_commits(proved.witnesses) or any("<" in (path or "") for path in files)
    in_paths = {name for path in files for name in PLACEHOLDER.findall(path or "")}
    chosen = []
    for step in files.values():
        own = [] if step.generated or step.action == "delete" else [line for line in lines if line.path == step.path]
        kept = _of_recipe(step, own, proved.witnesses, in_paths) if is_recipe else _of_one_fix(own)
        chosen += [line.but(routine=step.routine) for line in kept]
    return chosen


def _of_one_fix(lines: list[Step]) -> list[Step]:
    """Cases that made the same edit: its lines are the lesson."""
    best = sorted(lines, key=lambda line: (line.action != "add", -line.share))[:LINES_PER_FIX]
    return [line for line in lines if line in best]


def _of_recipe(step: Step, lines: list[Step], witnesses: Sequence[Case], in_paths: Collection[str]) -> list[Step]:
    """Cases that each made their own thing share pages of boilerplate. A few lines that name it say more."""
    clear = [line for line in lines if line.action == "add" and _is_clear(line.text or "", in_paths)]
    if PROSE.search(step.path or ""):
        clear = [line for line in clear if not RUNNING_TEXT.match(line.text or "")]
    if step.action == "add":
        return _declarations(step, clear)
    if entries := [line for line in clear if "<summary>" in (line.text or "")]:
        return entries[:1]  # The form of a changelog's entries holds whatever else is written there.
    if CHANGELOG.search(step.path or "") and (headings := [line for line in clear if "<version>" in (line.text or "")]):
        return headings[:LINES_PER_RECIPE_FILE]  # So does that of a release's heading.
    edit = _whole_edit(step, clear, witnesses)
    if edit or mostly_commits(witnesses) or len(lines) > LINES_PER_EDIT or PLACEHOLDER.search(step.path or ""):
        return edit
    # What sessions always write, beside work of their own, is a lesson by itself.
    return [line for line in clear if not OPEN_VALUE.search(line.text or "")][:LINES_PER_RECIPE_FILE]


def _is_clear(text: str, in_paths: Collection[str]) -> bool:
    """Whether a reader can tell what to put for each placeholder, and paste the rest."""
    is_explained = all(name in in_paths for name in PART_OF_A_PATH.findall(text.lower()))
    is_anchored = "<text>" not in text or bool(OWN_NAME.search(text))
    return is_whole(text) and is_explained and is_anchored and not VAGUE.search(text)


def _declarations(step: Step, lines: list[Step]) -> list[Step]:
    """What a new file must be: its type, and then its one method, or where it gives its name."""
    texts = {line.text or "": line for line in sorted(lines, key=lambda line: -line.share)}
    types = [text for text in texts if TYPE.match(text) and OPEN_VALUE.search(text)][:1]
    methods = [] if TEST.search(step.path or "") else [text for text in texts if is_method(text)]
    # One of several methods would read as if it were the only one.
    only = methods if len(methods) == 1 and texts[methods[0]].share >= REQUIRED_SHARE else []
    only = [text for text in only if types or OPEN_VALUE.search(text)]  # Else it may be any helper.
    named = [text for text in texts if ATTRIBUTE.fullmatch(text) and OWN_NAME.search(text) and "<text>" not in text]
    if not (types or only or DATA.search(step.path or "")):
        return []  # In code, a constant by itself does not say what the file is.
    best = [*types, *only, *named][:LINES_PER_RECIPE_FILE]
    return [texts[text] for text in dict.fromkeys(best)]


def _whole_edit(step: Step, lines: list[Step], witnesses: Sequence[Case]) -> list[Step]:
    """All or none, since a newcomer takes half of an edit to be the whole."""
    if not 0 < len(lines) <= LINES_PER_EDIT or all(map(_is_item_of_any_list, lines)):
        return []
    # Cases from before a line was first written did the edit in an older way.
    oldest = min(max(at for at, case in enumerate(witnesses) if case.id in line.cases) for line in lines)
    editors = [case for case in witnesses[: oldest + 1] if case.id in step.cases and case.diff]
    if 2 * sum(are_whole_edit(lines, case) for case in editors) < len(editors):
        return []
    is_named = any(OPEN_VALUE.search(line.text or "") for line in lines)
    # Commits are grouped by their files, and a few of them can share a stock line by chance.
    if mostly_commits(witnesses) and not is_named and min(line.witnesses for line in lines) < 2 * MIN_WITNESSES:
        return []
    imports = list(takewhile(lambda line: IMPORT.match(line.text or ""), lines))
    return lines[len(imports) :] + imports


def _is_item_of_any_list(line: Step) -> bool:
    """`"<name>",` does not say where it goes, unless the file is the list."""
    is_a_list = DATA.search(line.path or "") and not MANIFEST.search(line.path or "")
    return bool(QUOTED_NAME.fullmatch(line.text or "")) and not is_a_list
