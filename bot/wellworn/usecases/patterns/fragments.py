"""Gives a convention that asks for a changelog fragment one to copy. Releases delete them, so it is from history."""

import re
from collections.abc import Sequence

from wellworn.mining.ledger import Ledger, newest, rows
from wellworn.mining.thresholds import LATEST_CHANGES
from wellworn.model.file_roles import FRAGMENT
from wellworn.model.pattern import Example, Pattern
from wellworn.model.shapes import fitting
from wellworn.safety.loaders import unfit_for_a_skill
from wellworn.safety.risk import risk_of_text
from wellworn.safety.screen import screen
from wellworn.sources.blob_starts import read_starts
from wellworn.sources.git import Git

MAX_BYTES, MAX_PATH = 1000, 150
PLAIN_PATH = re.compile(rf"[\w./-]{{1,{MAX_PATH}}}", re.ASCII)


def with_fragments_to_copy(patterns: Sequence[Pattern], ledger: Ledger, git: Git) -> list[Pattern]:
    candidates = [_latest(pattern, ledger) for pattern in patterns]
    names = [f"{commit}:{path}" for own in candidates for commit, path in own]
    texts = read_starts(git, names, MAX_BYTES + 1) if names else {}
    chosen = (next((one for one in own if _is_fit(one[1], texts.get(":".join(one), b""))), None) for own in candidates)
    return [
        pattern.but(example=Example(commit=one[0], files=(one[1],))) if one else pattern
        for pattern, one in zip(patterns, chosen, strict=True)
    ]


def _latest(pattern: Pattern, ledger: Ledger) -> list[tuple[str, str]]:
    """Commits, each with a fragment that it added. Where the entry gives forms of name, the fragment has one."""
    step = pattern.steps[0] if pattern.is_convention and pattern.steps else None
    if not step or step.action != "add" or not FRAGMENT.search(step.path or ""):
        return []
    folder = (step.path or "").rpartition("/")[0]
    shapes = [f"{folder}/{name}" for name in step.named] or [step.path or ""]
    return [
        (ledger.cases[row].id, path)
        for row in rows(newest(ledger.changes_of(pattern.cases), LATEST_CHANGES))
        for shape in shapes
        for path in fitting(shape, [path for path, did in ledger.changes[row].files.items() if did == "add"])[:1]
        if PLAIN_PATH.fullmatch(path)
    ]


def _is_fit(path: str, content: bytes) -> bool:
    """To name it is to endorse it."""
    text = content.decode(errors="replace")
    if not text.strip() or len(content) > MAX_BYTES or unfit_for_a_skill(f"`{path}`"):
        return False
    return not screen(f"{path}\n{text}") and not any(map(risk_of_text, text.splitlines()))
