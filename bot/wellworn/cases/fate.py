"""What became of a session's work: whether history took it in, and whether it stayed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import chain

from wellworn.cases.commits import SQUASHED
from wellworn.cases.reward import LATER, signal, with_signals
from wellworn.model.case import Case

LONGEST_REVIEW = timedelta(days=60)


class Fates:
    """Changes from history, and pull requests, by each name that a session could know them by."""

    def __init__(self, changes: Iterable[Case]) -> None:
        self.by_name: dict[str, list[Case]] = defaultdict(list)
        for change in changes:
            subject = [f"subject {SQUASHED.sub('', change.task).strip()}"]
            for name in (*_names(change), *_checkpoints(change), *subject):
                self.by_name[name].append(change)

    def updated(self, case: Case) -> Case:
        """With nothing found it stays as it is: the commit may only be older than the history that was read."""
        changes = self._carrying(case)
        commit = next((change for change in changes if change.origin == "history"), None)
        refused = next((change for change in changes if change.origin == "pull_request" and not change.success), None)
        if commit and not commit.success:
            later = signal("reverted", commit.id[:12])
        elif refused:
            later = signal("review failed", f"#{refused.pull_request}")
        elif commit:
            later = signal("merged", commit.id[:12])
        else:
            return case
        case = case.but(commits=tuple(dict.fromkeys([*case.commits, *(commit.commits[:1] if commit else ())])))
        return with_signals(case, [*(one for one in case.signals if one.kind not in LATER), later])

    def _carrying(self, case: Case) -> Sequence[Case]:
        named = [change for name in _names(case) for change in self.by_name.get(name, ())]
        # A squash or a rebase gives the commit a new id, and leaves its subject.
        subjects = (f"subject {one.detail}" for one in case.signals if one.kind == "committed" and one.detail)
        alike = [change for name in subjects for change in self.by_name.get(name, ()) if _could_carry(change, case)]
        return named + sorted(alike, key=lambda change: str(change.time)) + self._by_trailer(case)

    def _by_trailer(self, case: Case) -> list[Case]:
        """A checkpoint holds a whole session. Each task went into the next commit that has its files, or the next."""
        found = [self.by_name.get(name, []) for name in _checkpoints(case)]
        changes = sorted(chain(*found), key=lambda change: (not _shares_a_file(change, case), str(change.time)))
        later = [change for change in changes if not (change.time and case.time and change.time < case.time)]
        # A task that came after them all may be in a checkpoint that was never merged.
        return later or (changes if all(found) else [])


def _names(case: Case) -> list[str]:
    return [
        *(f"commit {commit[:7]}" for commit in case.commits),
        *([f"#{case.pull_request}"] * bool(case.pull_request)),
    ]


def _checkpoints(case: Case) -> list[str]:
    return [f"checkpoint {name}" for name in case.checkpoints]


def _could_carry(change: Case, case: Case) -> bool:
    soon_after = change.time and case.time and timedelta() <= change.time - case.time <= LONGEST_REVIEW
    return bool(soon_after) and _shares_a_file(change, case)


def _shares_a_file(change: Case, case: Case) -> bool:
    return bool({file.path for file in case.files} & {file.was or file.path for file in change.files})
