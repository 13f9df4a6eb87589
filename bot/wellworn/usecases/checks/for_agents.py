"""`check` for an agent, which may name its change, and may ask a server that has no clone."""

import posixpath
from collections.abc import Sequence

from wellworn.checking.summary import described, tally
from wellworn.errors import InputError
from wellworn.model.status import PROVED, Status
from wellworn.model.tree import FileTree
from wellworn.sources.described import files_in
from wellworn.sources.pending import Pending
from wellworn.usecases.checks.check import Answer, Question, answer, check, rulebook_for, tree_at
from wellworn.usecases.checks.rulebook import Rulebook
from wellworn.usecases.checks.stored import stored_duties
from wellworn.usecases.workspace import Workspace

MAX_PATHS = 10_000
NO_ENTRIES = "Nothing was checked: no entry says what a change needs. Carry on as usual."


def check_for_agent(
    workspace: Workspace, question: Question, files: Sequence[str] = (), added: Sequence[str] = (), diff: str = ""
) -> str:
    """With no paths and no diff, of the working tree."""
    if len(files) + len(added) > MAX_PATHS:
        raise InputError(f"Give at most {MAX_PATHS:,} paths.")
    if not (files or added or diff.strip()):
        if workspace.clone is None:
            raise InputError("This server cannot see your working tree. Give `files` and `added`, or `diff`.")
        return _as_text(check(workspace.clone, question, workspace))
    if git := workspace.clone:
        book = rulebook_for(git, question, workspace)
        tree = tree_at(git, git.find_commit("HEAD"), book)
    else:
        statuses = PROVED if question.unreviewed else [Status.MERGED]
        book, tree = Rulebook(stored_duties(workspace, statuses), NO_ENTRIES), FileTree()
    changed = {path: _action(workspace, path, tree) for path in (_from_top(workspace, path) for path in files)}
    changed |= {_from_top(workspace, path): "add" for path in added} | files_in(diff)
    return _as_text(answer(book, Pending(None, changed), tree, question))


def _from_top(workspace: Workspace, given: str) -> str:
    path = posixpath.normpath(given.strip().replace("\\", "/"))
    if workspace.clone:
        path = path.removeprefix(f"{workspace.clone.path.as_posix()}/")
    if path.startswith(("/", "../")) or path[1:3] == ":/":
        raise InputError(f"Give paths from the top of the repository, not '{given[:200]}'.")
    return path


def _action(workspace: Workspace, path: str, tree: FileTree) -> str:
    return "add" if workspace.clone and path not in tree.files else "modify"


def _as_text(found: Answer) -> str:
    """It is not told how to waive a rule: that is for a person to decide."""
    return f"{described(found.findings)}\n{tally(found.findings)}." if found.findings else found.remark
