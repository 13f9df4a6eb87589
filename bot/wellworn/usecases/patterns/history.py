"""A repository's history as the use cases may know it."""

from wellworn.model.case import Case
from wellworn.sources.history import read_history
from wellworn.store import forgotten
from wellworn.usecases.workspace import Workspace


def history_cases(workspace: Workspace, commit: str) -> list[Case]:
    """The changes up to this commit, newest first, without those that were forgotten."""
    return forgotten.without(
        workspace.store, read_history(workspace.git, commit, workspace.settings.mining.max_changes)
    )
