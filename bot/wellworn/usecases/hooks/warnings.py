"""What `check` warns of in the work of an agent's turn."""

from pathlib import Path

from wellworn.checking.summary import described, shown
from wellworn.model.told import told_warnings
from wellworn.sources.git import Git
from wellworn.sources.hooks.notes import Marks
from wellworn.sources.pending import since_time
from wellworn.usecases.checks.check import Question, answer, tree_at
from wellworn.usecases.checks.rulebook import read_rulebook

MOST_WARNINGS = 10


def new_warnings(checkout: Path, began: float, marks: Marks) -> str:
    """Each is told once in a session. If `began` is 0, all uncommitted work counts."""
    git = Git(checkout).offline
    pending = since_time(git, began)
    if not pending.files.keys() - pending.inherited:
        return ""
    book = read_rulebook(git)
    found = answer(book, pending, tree_at(git, pending.before, book), Question()).findings
    # Of two hooks that have found the same, one says it all.
    if not (warnings := [one for one in found if one.is_warning]) or not marks.claim(f"checked {began} {warnings}"):
        return ""
    new = [one for one in warnings if marks.claim(f"{one.pattern} {one.path}")]
    few = shown(new)[:MOST_WARNINGS]
    return told_warnings(described(few), len(new) - len(few)) if new else ""
