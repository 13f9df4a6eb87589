"""Follows every proposal through its life, from GitHub's present state alone. Running it twice changes nothing."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from wellworn.forge.answers import Pull
from wellworn.forge.errors import GitHubError, UnavailableError
from wellworn.forge.forge import Forge
from wellworn.forge.remote import user_forge
from wellworn.model.proposal import Proposal, Subject
from wellworn.skills.entry import Entry
from wellworn.skills.snapshot import Snapshot
from wellworn.store import marks, proposals
from wellworn.usecases.default_branch.copies import PULLS, withheld_from
from wellworn.usecases.default_branch.entries import apply_snapshot
from wellworn.usecases.proposals.reading import as_proposal, changed_pulls, current_snapshot, proposed_files
from wellworn.usecases.proposals.sharing import admit, with_pins
from wellworn.usecases.proposals.statuses import meet, settle
from wellworn.usecases.proposals.tending import tend_open, tidy_closed
from wellworn.usecases.proposals.withholding import withhold
from wellworn.usecases.workspace import Workspace

Seen = Sequence[tuple[Proposal, Pull]]


@dataclass(frozen=True)
class Synced:
    proposals: list[Proposal]
    """All of them, oldest first."""
    changes: list[str]
    """What was news, and what was done about it."""


@dataclass(frozen=True)
class InStep:
    """A store that agrees with GitHub, which is what any new proposal starts from."""

    forge: Forge
    snapshot: Snapshot
    changes: list[str]


def sync(workspace: Workspace, forge: Forge | None = None) -> Synced:
    with in_step(workspace, forge) as step:
        return Synced(known_proposals(workspace, step.forge), step.changes)


@contextmanager
def in_step(workspace: Workspace, forge: Forge | None) -> Iterator[InStep]:
    forge = forge or user_forge(workspace.git, workspace.settings.proposals)
    with forge.branches.exclusive():
        admit(workspace, forge)
        known = {proposal.number: proposal for proposal in known_proposals(workspace, forge)}
        mark = PULLS + _place(forge)
        since = marks.get(workspace.store, mark)
        pulls, newest = changed_pulls(forge, known, datetime.fromisoformat(since) if since else None)
        # The branch is read second, so that it holds the entry of each pull request that was read as merged.
        snapshot = current_snapshot(workspace, forge)
        withhold(workspace.store, forge, snapshot)
        seen, changes = record(workspace, forge, pulls, snapshot)
        if newest:
            marks.put(workspace.store, mark, newest.isoformat())
        yield InStep(forge, snapshot, changes + tend(workspace, forge, seen, snapshot))


def known_proposals(workspace: Workspace, forge: Forge) -> list[Proposal]:
    return proposals.load(workspace.store, place=_place(forge))


def record(workspace: Workspace, forge: Forge, pulls: Sequence[Pull], snapshot: Snapshot) -> tuple[Seen, list[str]]:
    """Stores those that are proposals, and moves their patterns. Returns them, and the news."""
    store, withheld = workspace.store, withheld_from(workspace.store)
    known = {proposal.number: proposal for proposal in known_proposals(workspace, forge)}
    seen = [(proposal, pull) for pull in pulls if (proposal := as_proposal(forge, pull, known.get(pull.number)))]
    seen = [(proposals.as_restored(store, proposal), pull) for proposal, pull in seen]
    news = [(proposal, pull) for proposal, pull in seen if _is_news(proposal, known)]
    appends = [
        (proposal, subject, entry)
        for proposal, pull in news
        if proposal.kind == "append"
        for subject, entry in _under_review(workspace, forge, proposal, pull)
        if subject.id not in withheld
    ]
    every = (*known.values(), *(proposal for proposal, _ in seen))
    ids = {*snapshot.entries(), *(pattern_id for proposal in every for pattern_id in proposal.patterns)}
    with store.write():
        for proposal, _ in seen:
            if proposal != known.get(proposal.number):
                proposals.save(store, proposal, _place(forge))
        for proposal, subject, entry in appends:
            meet(store, proposal, subject, entry, ids, snapshot.branch)
        moved = apply_snapshot(workspace, snapshot)
        for proposal, subject, _ in appends:
            settle(store, proposal, subject.id, snapshot.branch)
    explained = {pattern_id for proposal, _ in news for pattern_id in proposal.patterns}
    by_hand = [what for pattern_id, what in moved.items() if pattern_id not in explained]
    return seen, [*(f"#{proposal.number} is {proposal.state}" for proposal, _ in news), *by_hand]


def tend(workspace: Workspace, forge: Forge, seen: Seen, snapshot: Snapshot) -> list[str]:
    """A refusal, such as a ruleset's of deleting a branch, may stand for good. So it must hold up nothing else."""
    done: list[str] = []
    for proposal, pull in () if forge.github.info.archived else seen:
        try:
            done += _tend_one(workspace, forge, proposal, pull, snapshot)
        except UnavailableError:
            raise
        except GitHubError as error:
            workspace.progress.warn(f"Pull request {pull.number} could not be tended. {error}")
    return done


def _tend_one(workspace: Workspace, forge: Forge, proposal: Proposal, pull: Pull, snapshot: Snapshot) -> Iterator[str]:
    if proposal.state == "open":
        others = known_proposals(workspace, forge)
        earlier = [other for other in others if other.state == "open" and (other.number or 0) < pull.number]
        steps = list(tend_open(with_pins(workspace), forge, proposal, pull, snapshot, earlier))
        yield from (f"#{pull.number}: {step}" for step in steps)
        if steps and (changed := forge.github.pull(pull.number)) and changed != pull:
            seen, _ = record(workspace, forge, [changed], snapshot)
            yield from tend(workspace, forge, seen if changed.state != "open" else (), snapshot)
    elif not proposal.tidied:
        yield from (f"#{pull.number}: {step}" for step in tidy_closed(forge, pull))
        proposals.save(workspace.store, proposal.but(tidied=True), _place(forge))


def _under_review(
    workspace: Workspace, forge: Forge, proposal: Proposal, pull: Pull
) -> list[tuple[Subject, Entry | None]]:
    files = proposed_files(workspace, forge, proposal, pull.head.sha) if proposal.state == "open" else {}
    entries = {entry.id: entry for file in files.values() for entry in reversed(file.entries)}
    return [(subject, entries.get(subject.id)) for subject in proposal.subjects]


def _is_news(proposal: Proposal, known: Mapping[int | None, Proposal]) -> bool:
    before = known.get(proposal.number)
    return before is None or (before.state, before.closed_at) != (proposal.state, proposal.closed_at)


def _place(forge: Forge) -> str:
    return str(forge.github.info.id)
