"""Joins what is known of one piece of work from several places."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from wellworn.cases.diffs import patch_id
from wellworn.cases.independence import prompts, recency
from wellworn.cases.stints import off_default_branch
from wellworn.model.case import Case, Source

EARLIER_PROMPTS = 50


def gather(
    history: Sequence[Case],
    stored: Sequence[Case],
    shown_to: Mapping[str, Collection[str]],
    default_branch: str | None = None,
) -> list[Case]:
    """The cases to mine. A pull request speaks through its commit, and a session with all that it was shown."""
    pulls = {commit: case for case in stored if case.origin == "pull_request" for commit in case.commits}
    others = off_default_branch((case for case in stored if case.origin != "pull_request"), default_branch)
    ingested = {case.id for case in others}
    commits = [_with_pull_request(case, pulls.get(case.id)) for case in history if case.id not in ingested]
    # GitHub knows a person by login and git by name. Under both, one person would be two actors.
    logins = {case.actor: pulls[case.id].actor for case in history if case.id in pulls and pulls[case.id].actor}
    commits = [case.but(actor=logins[case.actor]) if case.actor in logins else case for case in commits]
    return [*commits, *(_with_deliveries(case, shown_to) for case in _with_earlier_tasks(others))]


class Sessions:
    """A commit does not record what its author was told or had read. The session that made it does."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self.cases = [case for case in cases if case.origin != "history"]

    @cached_property
    def _by_work(self) -> dict[str, list[Case]]:
        found = defaultdict(list)
        for case in self.cases:
            for name in _names_of_work(case):
                found[name].append(case)
        return dict(found)

    def behind(self, case: Case) -> Case:
        """A commit, with what the sessions that made it were asked, read and were shown."""
        if case.origin != "history" or not self.cases:
            return case
        made_by = {one.id: one for name in _names_of_work(case) for one in self._by_work.get(name, ())}.values()
        return case.but(
            asked=tuple(prompt for session in made_by for prompt in prompts(session)),
            shown=tuple(pattern for session in made_by for pattern in session.shown),
            sources=tuple(
                dict.fromkeys([*case.sources, *(source for session in made_by for source in _all_read(session))])
            ),
        )


def _names_of_work(case: Case) -> list[str]:
    names = [*(commit[:7] for commit in case.commits), *(f"checkpoint {name}" for name in case.checkpoints)]
    return [*names, patch] if (patch := patch_id(case.diff or "")) else names


def _all_read(session: Case) -> list[Source]:
    """Tools' output too, up to the first edit. After that it may only echo the work."""
    read = list(session.sources)
    for command in session.commands:
        if command.edited:
            break
        if command.output and not command.run.startswith("git "):
            read.append(Source(name=f"the output of `{command.run[:60]}`", text=command.output))
    return read


def _with_earlier_tasks(cases: Sequence[Case]) -> list[Case]:
    """What a session was asked and read for one task is still before it in the next."""
    read: dict[str | None, dict[Source, None]] = {}
    asked: dict[str | None, tuple[str, ...]] = {}
    known = {}
    mentions = Counter(name for case in cases for name in (case.session, case.parent_session) if name)
    in_company = (case for case in cases if case.session and (case.parent_session or mentions[case.session] > 1))
    for case in sorted(in_company, key=recency):
        if case.session not in read:
            read[case.session] = dict(read.get(case.parent_session, {}))
        read[case.session].update(dict.fromkeys(case.sources))
        earlier = asked.get(case.session) or asked.get(case.parent_session, ())
        asked[case.session] = (*earlier[-EARLIER_PROMPTS:], case.task)
        known[case.id] = case.but(sources=tuple(read[case.session]), asked=earlier) if earlier else case
    return [known.get(case.id, case) for case in cases]


def _with_pull_request(commit: Case, pull: Case | None) -> Case:
    if pull is None:
        return commit
    return commit.but(
        success=commit.success and pull.success,
        reward=min(commit.reward, pull.reward),
        signals=(*pull.signals, *commit.signals),
        actor=pull.actor or commit.actor,
        pull_request=pull.pull_request,
        url=pull.url,
        commits=tuple(dict.fromkeys([*commit.commits, *pull.commits])),
    )


def _with_deliveries(case: Case, shown_to: Mapping[str, Collection[str]]) -> Case:
    given = {pattern for session in (case.session, case.parent_session) for pattern in shown_to.get(session or "", ())}
    return case.but(shown=tuple(sorted({*case.shown, *given}))) if given else case
