"""The real pipeline on a small generated repository, from its history to a branch and a pull request's text."""

import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from wellworn.errors import WellwornError
from wellworn.model.pattern import Pattern
from wellworn.model.proposal import Proposal
from wellworn.sources.demo_history import write_history
from wellworn.store.database import Database
from wellworn.usecases.opening import open_workspace
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.workspace import Progress


@dataclass(frozen=True)
class Demo:
    path: Path
    cases: int
    patterns: list[Pattern]
    proposal: Proposal
    diff: str
    """From the default branch to the proposal's branch."""


def demo(progress: Progress | None = None, keep: Path | None = None) -> Demo:
    """Touches neither the user's store nor the network, but to download the model once."""
    with tempfile.TemporaryDirectory(prefix="wellworn-demo-") as folder:
        git = write_history(keep or Path(folder) / "tables")
        with closing(Database(f"sqlite:///{folder}/wellworn.db")) as database:
            workspace = open_workspace(git.path, database, progress)
            detection = detect(workspace)
            if not detection.patterns:
                raise WellwornError("The demo found no pattern. `wellworn doctor` checks the model.")
            proposal = propose(workspace, detection.patterns[0].id, dry_run=True)
        git.run("switch", "--quiet", "--create", proposal.branch)
        (git.path / proposal.path).write_bytes(proposal.content.encode())
        git.run("commit", "--quiet", "--all", "--message", proposal.title)
        git.run("switch", "--quiet", proposal.base)
        diff = git.text("diff", "--no-color", "--no-ext-diff", proposal.base, proposal.branch)
    return Demo(git.path, detection.cases, detection.patterns, proposal, diff)
