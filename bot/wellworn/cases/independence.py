"""Which cases are one witness. Sessions, pull requests and commits that carry the same work count once."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from wellworn.cases.diffs import patch_id
from wellworn.cases.overlaps import overlaps
from wellworn.cases.stints import stints
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.model.hashes import digest
from wellworn.model.pattern import Witness
from wellworn.wording import first_line

ONE_RUN = timedelta(days=1)
LONGEST_CHAIN = 5
"""The most sessions that are one witness though no one piece of work ties them all."""
MAX_WITNESS_TASK = 120

Group = list[Case]
"""The cases of one witness, newest first."""


class _Joins:
    """Union-find."""

    def __init__(self) -> None:
        self.parents: dict[Hashable, Hashable] = {}

    def root(self, item: Hashable) -> Hashable:
        while (parent := self.parents.get(item, item)) != item:
            self.parents[item] = self.parents.get(parent, parent)
            item = parent
        return item

    def join(self, first: Hashable, second: Hashable) -> None:
        self.parents[self.root(first)] = self.root(second)


def lineages(cases: Iterable[Case]) -> dict[str, Hashable]:
    """By case id, a label that is the same for all cases of one piece of work.

    A default branch with an unusual name must have been taken off the cases, as `gather` does.
    """
    joins, known = _Joins(), list(cases)
    stint_of = {case.id: ("stint", own[0].id) for own in stints(known) for case in own}
    work = {case.id: [*_work(case), *filter(None, [stint_of.get(case.id)])] for case in known}
    for case in known:
        for tie in _sessions(case) or work[case.id]:
            joins.join(case.id, tie)
    for earlier, later in overlaps(known):
        joins.join(earlier.id, later.id)
    tasks = (case for case in known if _sessions(case))
    _join_to_work(joins, [(joins.root(case.id), dict.fromkeys(map(joins.root, work[case.id]))) for case in tasks])
    return {case.id: joins.root(case.id) for case in known}


def _sessions(case: Case) -> list[Hashable]:
    ties: list[Hashable] = [("session", name) for name in (case.session, case.parent_session) if name]
    if not case.session and case.origin not in ("history", "pull_request"):
        ties.append(("no session", case.actor))  # Nothing shows that these are independent.
    return ties


def _work(case: Case) -> list[Hashable]:
    return [
        *([("pull request", case.pull_request)] if case.pull_request else []),
        *(("commit", commit[:7]) for commit in case.commits),
        *(("checkpoint", checkpoint) for checkpoint in case.checkpoints),
    ]


def _join_to_work(joins: _Joins, tasks: Sequence[tuple[Hashable, Iterable[Hashable]]]) -> None:
    """`tasks` has each task's session, and the pieces of work that it names.

    Long sessions wander from branch to branch, and would chain a team's whole month into one witness. So a session
    always joins the shared work that most of its tasks name, and any that no other session has. It joins the rest
    only while the witness stays small.
    """
    votes = Counter((session, piece) for session, pieces in tasks for piece in pieces)
    sharers = Counter(piece for _, piece in votes)
    ties = sorted(votes, key=lambda tie: (votes[tie], sharers[tie[1]]), reverse=True)
    main: dict[Hashable, Hashable] = {}
    for session, piece in ties:
        if sharers[piece] == 1 or main.setdefault(session, piece) == piece:
            joins.join(session, piece)
    sizes = Counter(map(joins.root, {session for session, _ in votes}))
    for session, piece in ties:
        one, other = joins.root(session), joins.root(piece)
        if one != other and (not sizes[other] or sizes[one] + sizes[other] <= LONGEST_CHAIN):
            joins.join(one, other)
            sizes[other] += sizes[one]


def group(cluster: Sequence[Case], lineage: Mapping[str, Hashable]) -> list[Group]:
    """A cluster's witnesses, newest first. One author's direct commits on this task within a day are one."""
    joins = _Joins()
    runs: dict[str | None, tuple[datetime, Hashable]] = {}
    oldest_first = sorted(cluster, key=recency)
    for case in oldest_first:
        if case.origin == "history" and not case.pull_request and case.time:
            started, first = runs.get(case.actor, (LONG_AGO - ONE_RUN, None))
            if case.time - started < ONE_RUN:
                joins.join(lineage[case.id], first)
            else:
                runs[case.actor] = (case.time, lineage[case.id])
    groups: dict[Hashable, Group] = defaultdict(list)
    for case in reversed(oldest_first):
        groups[joins.root(lineage[case.id])].append(case)
    return list(groups.values())


def join_same_patches(groups: Sequence[Group]) -> list[Group]:
    """A commit is one witness with any other case that has its patch, or with its author's session that has most of it.

    Two people's sessions can agree to the letter, though. Commits' diffs are read too late for `lineages`.
    """
    if not any(case.origin == "history" for cases in groups for case in cases):
        return list(groups)
    patches = [(n, case, patch_id(case.diff or "")) for n, cases in enumerate(groups) for case in cases]
    committed = {patch for _, case, patch in patches if patch and case.origin == "history"}
    joins = _Joins()
    for number, _, patch in patches:
        if patch in committed:
            joins.join(number, patch)
    numbers = {case.id: number for number, case, _ in patches}
    for earlier, later in overlaps(case for _, case, _ in patches):
        joins.join(numbers[earlier.id], numbers[later.id])
    joined: dict[Hashable, Group] = defaultdict(list)
    for number, cases in enumerate(groups):
        joined[joins.root(number)] += cases
    return list(joined.values())


def testimony(cases: Group) -> Case:
    """All that one witness did, as one case."""
    if len(cases) == 1:
        return cases[0]
    heard = cases[::-1]
    diffs = [case.diff for case in heard if case.diff is not None]
    added = {file.path for case in heard for file in case.files if file.action == "add"}
    files = {file: None for case in heard for file in case.files if file.action != "modify" or file.path not in added}
    return cases[0].but(
        diff="\n".join(dict.fromkeys(diffs)) if diffs else None,
        files=tuple(files),
        commits=tuple(dict.fromkeys(commit for case in cases for commit in case.commits)),
        asked=tuple(dict.fromkeys(prompt for case in heard for prompt in prompts(case))),
        commands=tuple(command for commands in dict.fromkeys(case.commands for case in heard) for command in commands),
        **{
            field: tuple(dict.fromkeys(item for case in heard for item in getattr(case, field)))
            for field in ("sources", "corrections", "follow_ups", "shown", "skills", "tools", "tags")
        },
    )


def prompts(case: Case) -> tuple[str, ...]:
    """What its author was told. A commit's title is written after the work, so it is no source of it."""
    return case.asked if case.origin in ("history", "pull_request") else (*case.asked, case.task)


def witness_of(case: Case) -> Witness:
    """Its digest is the same in every store: a commit is named by its id, however it was read."""
    commit = case.commits[0] if case.commits else None
    return Witness(
        case=case.id,
        digest=digest(commit or case.id, length=8),
        task=first_line(case.task, MAX_WITNESS_TASK),
        actor=case.actor,
        time=case.time,
        commit=commit,
        pull_request=case.pull_request,
        url=case.url,
    )


def recency(case: Case) -> tuple[datetime, str]:
    return case.time or LONG_AGO, case.id
