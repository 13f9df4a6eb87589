"""What goes with a file, a command or an error. A server with no clone can answer too."""

from wellworn.cases.evidence import gather
from wellworn.errors import InputError
from wellworn.graph.atlas import Atlas
from wellworn.graph.related import Related, related_to
from wellworn.graph.traces import files_left_by
from wellworn.mining.proof.judge import Today
from wellworn.model.status import PROVED
from wellworn.model.tree import FileTree
from wellworn.safety.redact import redact
from wellworn.store import cases, patterns
from wellworn.usecases.patterns.detect import claims_shown, shown_to
from wellworn.usecases.workspace import Workspace

MAX_LENGTH = 20_000


def related(workspace: Workspace, entity: str) -> Related:
    """`entity` is a path, a command, an error or the output that holds it, or part of any of them."""
    wanted = entity_text(workspace, entity)
    return related_to(atlas_of(workspace), wanted)


def atlas_of(workspace: Workspace) -> Atlas:
    git, settings, proved = workspace.clone, workspace.settings.mining, patterns.load(workspace.store, PROVED)
    stored = cases.load(workspace.store)
    history, others = [c for c in stored if c.origin == "history"], [c for c in stored if c.origin != "history"]
    gathered = gather(history, others, shown_to(workspace), git.default_branch() if git else None)
    files = git.tree(head).keys() if git and (head := git.find_commit("HEAD")) else files_left_by(gathered)
    today = Today(FileTree(files), settings.exclude, claims_shown(workspace.store, gathered))
    return Atlas(gathered, proved, today, settings.min_reward)


def entity_text(workspace: Workspace, entity: str) -> str:
    """The text as a stored case would have it."""
    if not entity.strip():
        raise InputError("Name a file, a command or an error, such as `src/app.py` or `pytest -q`.")
    if len(entity) > MAX_LENGTH:
        raise InputError(f"That is longer than {MAX_LENGTH:,} characters. Give the line that holds the error.")
    if workspace.clone:
        entity = entity.replace(f"{workspace.clone.path}/", "")
    return redact(entity.strip())
