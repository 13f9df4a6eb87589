"""Gets a repository's checkpoints into the App's clone, for `detect` to read."""

from wellworn.sources.checkpoints.fetching import fetch_checkpoints, remote_tips
from wellworn.sources.checkpoints.listing import checkpoint_tips
from wellworn.sources.git import GitError
from wellworn.usecases.intake.checkpoints import were_read
from wellworn.usecases.workspace import Workspace


def fetch_new_checkpoints(workspace: Workspace, url: str) -> None:
    """Clones are often deleted between visits, and checkpoints can be far larger than the code."""
    if not workspace.settings.mining.checkpoints:
        return
    git = workspace.git
    try:
        theirs, ours = remote_tips(git, url), {tip.ref: tip.commit for tip in checkpoint_tips(git)}
        if theirs != ours and (ours or not were_read(workspace.store, theirs)):
            fetch_checkpoints(git, url)
    except GitError as error:
        workspace.progress.warn(f"Entire's checkpoints could not be fetched, so new sessions are not read. {error}")
