"""What goes with a file, a command or an error. It answers from the store alone."""

from wellworn.errors import InputError
from wellworn.graph.index import Index
from wellworn.graph.related import Related, related_to
from wellworn.graph.sequences import successions
from wellworn.model.pattern import Pattern
from wellworn.model.status import PROVED
from wellworn.safety.redact import redact
from wellworn.store import cases, patterns
from wellworn.usecases.default_branch.entries import refresh_entries
from wellworn.usecases.workspace import Workspace

MAX_LENGTH = 20_000


def related(workspace: Workspace, entity: str) -> Related:
    """`entity` is a path, a command, an error or the output that holds it, or part of any of them."""
    wanted, stored, proved = entity_text(workspace, entity), cases.load(workspace.store), proved_patterns(workspace)
    return related_to(Index(stored), proved, successions(stored, proved), wanted)


def proved_patterns(workspace: Workspace) -> list[Pattern]:
    refresh_entries(workspace)
    return patterns.load(workspace.store, PROVED)


def entity_text(workspace: Workspace, entity: str) -> str:
    """The text as a stored case would have it."""
    if not entity.strip():
        raise InputError("Name a file, a command or an error, such as `src/app.py` or `pytest -q`.")
    if len(entity) > MAX_LENGTH:
        raise InputError(f"That is longer than {MAX_LENGTH:,} characters. Give the line that holds the error.")
    if workspace.clone:
        entity = entity.replace(f"{workspace.clone.path}/", "")
    return redact(entity.strip())
