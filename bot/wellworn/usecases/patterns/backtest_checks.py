"""The backtest of `check`: what the conventions of older history would have said of the newer changes."""

from collections.abc import Sequence

from wellworn.mining.claims import file
from wellworn.mining.conventions.trial import trial
from wellworn.mining.ledger import Ledger
from wellworn.model.base import Model
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern, Trial
from wellworn.model.tree import FileTree
from wellworn.usecases.patterns.conventions import changes_in
from wellworn.usecases.workspace import Workspace


class CheckScore(Model):
    title: str
    held: int
    of: int
    """The witnesses of its weakest step, in the older history."""
    trial: Trial


def backtest_checks(
    workspace: Workspace, found: Sequence[Pattern], later: Sequence[Case], commit: str
) -> tuple[Trial, list[CheckScore]]:
    """For all of them together, and for each convention and each recipe that checks."""
    changes, arrivals = changes_in(workspace, later, commit)
    ids = {case.id for case in later}
    own = [case for case in changes if arrivals.get(case.id, case.id) in ids]
    ledger = Ledger(own, FileTree(workspace.git.tree(commit).keys()), with_sweeps=True)
    checking = [pattern for pattern in found if pattern.is_convention or pattern.checked]
    scores = []
    for pattern in checking:
        weakest = min(file.KIND.of(pattern.steps), key=lambda step: step.share)
        result = trial([pattern], ledger, ledger.all)
        scores.append(CheckScore(title=pattern.title, held=weakest.witnesses, of=weakest.of, trial=result))
    return trial(checking, ledger, ledger.all), scores
