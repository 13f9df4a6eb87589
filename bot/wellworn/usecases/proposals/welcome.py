"""A project that refuses work by AI has no use for an agent's skill, unless someone there chose wellworn."""

from wellworn.gates.passages import Passage
from wellworn.gates.policy import refusing_ai
from wellworn.model.settings import SETTINGS_PATH
from wellworn.sources.guides import read_policies
from wellworn.usecases.workspace import Workspace


def why_unwelcome(workspace: Workspace) -> str | None:
    git = workspace.clone
    if not git or not (commit := git.default_tip()):
        return None
    if (git.path / SETTINGS_PATH).is_file() or git.read(commit, SETTINGS_PATH) is not None:
        return None
    refusal = refusing_ai([Passage(path, 1, text) for path, text in read_policies(git, commit).items()])
    return f"{refusal.place}, refuses work by AI, and there is no `{SETTINGS_PATH}` to opt in" if refusal else None
