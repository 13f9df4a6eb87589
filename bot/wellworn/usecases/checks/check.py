"""What does this change lack?"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wellworn.checking.findings import Finding, findings
from wellworn.checking.summary import closing
from wellworn.checking.waivers import waivers_in
from wellworn.errors import InputError
from wellworn.model.duty import Change
from wellworn.model.tree import FileTree
from wellworn.sources.git import Git
from wellworn.sources.pending import Pending, read_message, since_fork, uncommitted
from wellworn.usecases.checks.rulebook import Rulebook, read_rulebook
from wellworn.wording import counted

if TYPE_CHECKING:
    from wellworn.usecases.workspace import Workspace


@dataclass(frozen=True)
class Question:
    staged: bool = False
    base: str | None = None
    head: str | None = None
    batch: Path | None = None
    title: str | None = None
    """Of its pull request, which counts in place of its commits' titles."""
    labels: Sequence[str] = ()
    message_file: Path | None = None
    rules_from: str | None = None
    unreviewed: bool = False

    def __post_init__(self) -> None:
        if self.staged + (self.base is not None) + (self.batch is not None) > 1:
            raise InputError("Give only one of --staged, --base and --batch.")
        if self.head is not None and self.base is None:
            raise InputError("--head needs --base, to compare it with.")
        if self.batch and (self.title or self.message_file):
            raise InputError("With --batch, each case's task is its title and message.")


class Answer(NamedTuple):
    findings: list[Finding]
    remark: str
    """One line: how many findings there are and how to waive one, or why there are none."""


def check(git: Git, question: Question, workspace: "Workspace | None" = None) -> Answer:
    if question.base is None:
        pending = uncommitted(git, staged=question.staged)
    else:
        pending = since_fork(git, question.base, question.head)
    if question.message_file:
        earlier = pending.messages if question.base else ()
        pending = pending._replace(messages=[*earlier, read_message(git, question.message_file)])
    book = rulebook_for(git, question, workspace)
    return answer(book, pending, tree_at(git, pending.before, book), question)


def check_batch(git: Git, question: Question, batch: Path) -> tuple[list[list[Finding]], str | None]:
    """Each case's findings, and what to say if there was nothing to hold them against."""
    from wellworn.sources.described import read_batch

    book = rulebook_for(git, question)
    tree = tree_at(git, git.find_commit("HEAD"), book)
    found = [answer(book, pending, tree, question).findings for pending in read_batch(batch)]
    return found, None if book.duties else book.if_empty


def rulebook_for(git: Git, question: Question, workspace: "Workspace | None" = None) -> Rulebook:
    return read_rulebook(
        git, rules_from=question.rules_from, base=question.base, unreviewed=question.unreviewed, workspace=workspace
    )


def tree_at(git: Git, commit: str | None, book: Rulebook) -> FileTree:
    if book.own and book.own.commit == commit:
        return FileTree(book.own.modes)
    return FileTree(git.tree(commit) if commit and book.duties else ())


def answer(book: Rulebook, pending: Pending, tree: FileTree, question: Question) -> Answer:
    if not book.duties:
        return Answer([], book.if_empty)
    texts = filter(None, map(str.strip, [question.title] if question.title else pending.messages))
    change = Change(pending.files, tuple(text.partition("\n")[0] for text in texts), pending.inherited)
    waivers = waivers_in(pending.messages, question.labels)
    if found := findings(book.duties, change, tree, waivers):
        return Answer(found, closing(found))
    if waivers and (waived := findings(book.duties, change, tree)):
        return Answer([], f"{counted(len(waived), 'finding')} waived. Nothing else is missing.")
    entries = counted(len({duty.pattern for duty in book.duties}), "entry", "entries")
    return Answer([], f"Nothing is missing: {counted(len(change.files), 'changed file')}, {entries}.")
