"""Updates sessions' rewards with what came later: a merge, a revert, a failed review."""

from collections.abc import Sequence

from wellworn.cases.fate import Fates
from wellworn.model.case import Case
from wellworn.store import cases
from wellworn.usecases.workspace import Workspace


def update_rewards(workspace: Workspace, history: Sequence[Case]) -> int:
    """Returns how many cases changed. `history` is as `read_history` gives it."""
    store = workspace.store
    if not cases.count(store).get("session"):
        return 0
    with store.write():
        stored = cases.load(store, history=False)
        fates = Fates([*history, *(case for case in stored if case.origin == "pull_request")])
        sessions = (case for case in stored if case.origin == "session")
        return cases.save(store, [updated for case in sessions if (updated := fates.updated(case)) != case])
