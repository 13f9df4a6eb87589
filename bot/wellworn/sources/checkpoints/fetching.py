"""Brings checkpoints into a clone of our own. A person's clone is only told how."""

from wellworn.sources.checkpoints.layout import BRANCH, REFS, is_checkpoint_ref
from wellworn.sources.git import Git
from wellworn.sources.partial_clone import FETCH_SECONDS

ENTIRES_SETTINGS = ".entire/settings.json"
# Unlike a name, a pattern may match nothing.
PATTERNS = (f"refs/heads/{BRANCH}*", f"{REFS}*")
BY_HAND = f"git fetch origin '+refs/heads/{BRANCH}*:refs/remotes/origin/{BRANCH}*' '+{REFS}*:{REFS}*'"


def uses_entire(git: Git) -> bool:
    return git.offline.maybe("rev-parse", "--verify", "--quiet", f"HEAD:{ENTIRES_SETTINGS}") is not None


def remote_tips(git: Git, url: str) -> dict[str, str]:
    """Each commit by its ref."""
    rows = git.run("ls-remote", "--refs", "--", url, *PATTERNS, timeout=FETCH_SECONDS).decode(errors="replace")
    listed = (row.partition("\t") for row in rows.split("\n"))
    return {ref: commit for commit, _, ref in listed if is_checkpoint_ref(ref)}


def fetch_checkpoints(git: Git, url: str) -> None:
    specs = (f"+{pattern}:{pattern}" for pattern in PATTERNS)
    git.run("fetch", "--quiet", "--no-tags", "--prune", "--", url, *specs, timeout=FETCH_SECONDS)
