"""A repository's history as the use cases may know it, and what it shows of the stored sessions."""

from collections.abc import Sequence
from itertools import chain

from wellworn.cases.fate import Fates
from wellworn.model.case import Case
from wellworn.sources.history import read_branch_work, read_history
from wellworn.store import cases, forgotten
from wellworn.usecases.workspace import Workspace


def history_cases(workspace: Workspace, commit: str) -> list[Case]:
    """The changes up to this commit, newest first, without those that were forgotten."""
    return forgotten.without(
        workspace.store, read_history(workspace.git, commit, workspace.settings.mining.max_changes)
    )


def branch_cases(workspace: Workspace, commit: str) -> dict[str, list[Case]]:
    """By each merge of a long-lived branch, the changes in it. Those of a forgotten merge are forgotten with it."""
    behind = read_branch_work(workspace.git, commit, workspace.settings.mining.max_changes)
    merges = [Case(id=merge, task="", success=True, reward=1) for merge in behind]
    kept = {case.id for case in forgotten.without(workspace.store, chain(merges, *behind.values()))}
    return {merge: [case for case in own if {merge, case.id} <= kept] for merge, own in behind.items()}


def update_rewards(workspace: Workspace, history: Sequence[Case]) -> int:
    """Gives sessions what came later: a merge, a revert, a failed review. Returns how many changed."""
    store = workspace.store
    if not cases.count(store).get("session"):
        return 0
    # The merge of a long-lived branch does not name the commits in it, which are many pieces of work.
    on_branches = chain(*branch_cases(workspace, history[0].id).values()) if history else ()
    with store.write():
        stored = cases.load(store, history=False)
        fates = Fates([*history, *on_branches, *(case for case in stored if case.origin == "pull_request")])
        sessions = (case for case in stored if case.origin == "session")
        return cases.save(store, [updated for case in sessions if (updated := fates.updated(case)) != case])
