"""Where a guide's version of a recipe has fallen behind what people do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wellworn.gates.guides import Guide, naming, paths_in, written_files
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.file_roles import CHANGELOG, FRAGMENT, TEST
from wellworn.model.pattern import Pattern
from wellworn.model.tree import FileTree
from wellworn.text.markdown import code
from wellworn.text.mentions import Mention
from wellworn.wording import listed

NEARLY_ALL = 0.9
LATEST = 6
FEWEST_EARLIER = 2
MOST_LISTED = 6
ASKED_OF_ANY_CHANGE = (
    (TEST, re.compile(r"\b(?:test|spec)s?\b", re.IGNORECASE)),
    (CHANGELOG, re.compile(r"\bchange ?(?:log|set)|\bnews\b|\brelease note", re.IGNORECASE)),
    (FRAGMENT, re.compile(r"\bchange ?(?:log|set)|\bnews\b|\brelease note", re.IGNORECASE)),
)
"""Kinds of file that a guide asks for in a word, and in any of its sections."""


@dataclass(frozen=True)
class Outdated:
    path: str
    line: int
    message: str
    pattern: str


def outdated(recipe: Pattern, guide: Guide, page: str, tree: FileTree, history: Sequence[Case]) -> Iterator[Outdated]:
    """`page` is the guide's whole file, and `history` is newest first."""
    passage, steps, own = guide.passage, written_files(recipe), set(recipe.cases)
    said, cases = list(paths_in(passage.text)), [case for case in history if case.id in own]
    now_at = {file.was or file.path: file.path for case in history for file in case.files}
    task = f'"{recipe.title}"'
    for one in {one.text: one for one in reversed(said)}.values():
        if one.text in now_at and not tree.has(one.text) and not _is_to_be_made(one, steps):
            today = f"Recent cases change {listed([code(step.path or '') for step in steps[:MOST_LISTED]])}"
            today = f"It is now {code(now_at[one.text])}" if tree.has(now_at[one.text]) else today
            message = f"{task} names {code(one.text)}, which no longer exists. {today}"
        elif not _is_a_step(one, steps) and (earlier := _given_up(one.text, cases)):
            message = (
                f"{task} names {code(one.text)}. {earlier} earlier cases changed it, and none of the last {LATEST}"
            )
        else:
            continue
        yield Outdated(passage.path, passage.line + one.line - 1, message, recipe.id)
    # What a command writes, its guide need not list.
    for step in () if guide.scaffolds else steps:
        if step.share >= NEARLY_ALL and not naming(step, said, steps) and _is_left_out(step, passage.text, page, tree):
            does = f"{step.witnesses} of {step.of} recent cases {'create' if step.action == 'add' else 'change'}"
            message = f"{task} leaves out {code(step.path or '')}, which {does}"
            yield Outdated(passage.path, passage.line, message, recipe.id)


def _is_a_step(one: Mention, steps: Sequence[Step]) -> bool:
    return any(naming(step, [one], steps) for step in steps)


def _is_to_be_made(one: Mention, steps: Sequence[Step]) -> bool:
    return one.verb == "add" and _is_a_step(one, [step for step in steps if step.action == "add"])


def _given_up(path: str, cases: Sequence[Case]) -> int:
    """How many earlier cases changed the file, if most of them did and none of the latest."""
    changed = [any(file.path == path for file in case.files) for case in cases]
    earlier = sum(changed[LATEST:])
    return earlier if not any(changed[:LATEST]) and earlier >= max(FEWEST_EARLIER, len(changed[LATEST:]) / 2) else 0


def _is_left_out(step: Step, section: str, page: str, tree: FileTree) -> bool:
    path = step.path or ""
    if tree.gone(path, is_new=step.action == "add") or path.rpartition("/")[2] in section:
        return False
    return not any(role.search(path) and word.search(page) for role, word in ASKED_OF_ANY_CHANGE)
