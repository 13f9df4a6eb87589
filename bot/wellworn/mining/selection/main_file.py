"""Which of the files that a recipe creates is the thing itself. It is the first step, the model and the trigger."""

from collections.abc import Sequence
from posixpath import basename, dirname

from wellworn.mining.claims import file
from wellworn.model.claim import Step
from wellworn.model.file_roles import BUILT, DATA, FRAGMENT, MIGRATION, PROSE, TEST
from wellworn.model.shapes import covers, fixed_folder, is_open, unnamed
from wellworn.text.words import singular


def main_of(steps: Sequence[Step], anchor: str | None) -> Step | None:
    """`anchor` is the shape by which its cases were gathered."""
    created = [
        step
        for step in file.KIND.of(steps)
        if step.action == "add" and is_open(step.path or "") and not step.generated
        if not (TEST.search(step.path or "") or FRAGMENT.search(step.path or ""))
    ]
    anchored = [step for step in created if anchor and covers(anchor, step.path or "")]
    if not (first := max(anchored or created, key=lambda step: step.share, default=None)):
        return None
    return next((step for step in created if step.share >= first.share and _describes(first, step)), first)


def _describes(first: Step, other: Step) -> bool:
    """A provider's `.toml` and an operator's page go with the code of that name."""
    path, code = first.path or "", other.path or ""
    if MIGRATION.search(path) or DATA.search(code) or PROSE.search(code) or not is_open(basename(code)):
        return False
    if PROSE.search(path):
        return singular(basename(fixed_folder(path))) in basename(code) and not BUILT.search(code)
    return bool(DATA.search(path)) and dirname(path) == dirname(code)


def in_the_names_of(main: str, shape: str) -> str:
    """A folder that varies has one name in the whole recipe."""
    parts = shape.split("/")
    for depth, folder in enumerate(main.split("/")[: min(main.count("/"), shape.count("/"))]):
        if unnamed(folder) != unnamed(parts[depth]) or (folder != parts[depth] and is_open(folder) and folder in shape):
            break
        parts[depth] = folder
    return "/".join(parts)
