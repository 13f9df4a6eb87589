"""What a case wrote in a step's file, and whether some lines are the whole of that."""

from collections.abc import Sequence
from functools import lru_cache

from wellworn.cases.diffs import FileDiff, parse_diff
from wellworn.mining.claims import file
from wellworn.mining.claims.line_forms import without_comments
from wellworn.mining.claims.line_match import Passage, squeezed
from wellworn.model.case import Case
from wellworn.model.claim import Step


def files_of(step: Step, case: Case) -> list[str]:
    """The case's files that a line stands in, new or edited, under today's names."""
    return [path for action in ("add", "modify") for path in file.touched(step.but(action=action), case)]


def files_with(step: Step, case: Case) -> list[str]:
    """Those in which it wrote the line. `<name>.go` also stands for a test, which has other lines."""
    return [path for path, edit in _edits(step, case).items() if edit.has(step.text or "")]


def are_whole_edit(lines: Sequence[Step], case: Case) -> bool:
    """Whether the case wrote nothing in their file but these lines."""
    edits = [edit for edit in _edits(lines[0], case).values() if edit.count]
    return bool(edits) and all(edit.is_only([line.text or "" for line in lines]) for edit in edits)


def _edits(step: Step, case: Case) -> dict[str, Passage]:
    """By today's path."""
    paths = files_of(step, case)
    return {one.path: _written(case.diff or "", one.was or one.path) for one in case.files if one.path in paths}


@lru_cache(maxsize=512)
def _written(diff: str, path: str) -> Passage:
    """Without the lines that only moved, or gained a comma."""
    changed = next((one for one in parse_diff(diff) if one.path == path), FileDiff(path))
    removed = set(map(squeezed, without_comments(path, changed.removed)))
    return Passage([line for line in without_comments(path, changed.added) if squeezed(line) not in removed])
