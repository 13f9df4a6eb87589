"""Reads proposals and skills as they are on GitHub now. It writes nothing."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from wellworn.errors import ProposeError
from wellworn.forge.answers import Pull
from wellworn.forge.branches import is_sealed
from wellworn.forge.forge import Forge
from wellworn.forge.marker import read_marker
from wellworn.forge.verdict import verdict
from wellworn.model.proposal import Proposal
from wellworn.skills.skill import SYMLINK, SkillFile
from wellworn.skills.snapshot import Snapshot, skill_file
from wellworn.sources.skill_files import Objects, read_snapshot
from wellworn.usecases.default_branch.copies import grant_of
from wellworn.usecases.default_branch.entries import known_snapshot
from wellworn.usecases.workspace import Workspace

LIST_LAG = timedelta(minutes=10)
"""GitHub's lists can trail its writes, so each sync reads a little of what the last one did."""
MOST_PUSHED_ON_TOP = 20


def changed_pulls(
    forge: Forge, known: Mapping[int | None, Proposal], since: datetime | None
) -> tuple[list[Pull], datetime | None]:
    """Those changed since then, and those that may still need work. With no time, every page is read."""
    listed, newest = forge.github.pulls_since(since and since - LIST_LAG)
    pulls = {pull.number: pull for pull in listed}
    for number, proposal in known.items():
        as_listed = pulls.get(number or 0)
        # A list that trails would otherwise undo a closing that was read from the pull request itself.
        is_in_doubt = as_listed.closed_at != proposal.closed_at if as_listed else not proposal.tidied
        needs_a_look = proposal.state == "open" or is_in_doubt
        if number and needs_a_look and (pull := forge.github.pull(number)):
            pulls[number] = pull
    return sorted(pulls.values(), key=lambda pull: pull.number), newest or since


def as_proposal(forge: Forge, pull: Pull, known: Proposal | None = None) -> Proposal | None:
    """None if it is not one of this repository's proposals. One that is known stays so, whatever its body says."""
    if known is None:
        marker = read_marker(pull.body)
        if not marker or marker.source not in (None, forge.source.info.id) or not forge.github.is_trusted(pull):
            return None
        known = Proposal(
            kind=marker.kind, subjects=marker.subjects, path=marker.subjects[0].path, branch="", base="", title=""
        )
    is_same_closing = pull.closed_at is not None and pull.closed_at == known.closed_at
    if not is_same_closing or bool(pull.merged_at) != (known.state == "merged"):
        state, closer = verdict(pull, forge.github.events(pull.number) if pull.state == "closed" else ())
        known = known.but(state=state, closed_by=closer, restored=False, restored_patterns=(), tidied=False)
    known = known.but(number=pull.number, url=pull.html_url, title=pull.title, draft=pull.draft)
    return known.but(branch=pull.head.ref, base=pull.base.ref, opened_at=pull.created_at, closed_at=pull.closed_at)


def current_snapshot(workspace: Workspace, forge: Forge) -> Snapshot:
    github = forge.github
    branch = github.info.default_branch
    if not (commit := github.tip(branch)):
        raise ProposeError(f"{github.name} has no commits on GitHub yet. Push {branch} first.")
    forge.branches.fetch(commit)
    is_kept_whole = (grant := grant_of(workspace.store)) and not grant.withheld
    if is_kept_whole and (kept := known_snapshot(workspace)) and kept.commit == commit:
        return replace(kept, branch=branch)
    return read_snapshot(_objects(workspace, forge, commit), branch, commit)


def proposed_files(workspace: Workspace, forge: Forge, proposal: Proposal, commit: str) -> dict[str, SkillFile]:
    """The files that a proposal changes, as this commit has them."""
    objects = _objects(workspace, forge, commit)
    tree = objects.tree(commit)
    wanted = {subject.path: tree[subject.path] for subject in proposal.subjects if subject.path in tree}
    blobs = objects.read_blobs(file.blob for file in wanted.values())
    return {path: skill_file(path, blobs.get(file.blob, b""), file.mode) for path, file in wanted.items()}


def proposed_links(workspace: Workspace, forge: Forge, head: str) -> list[SkillFile]:
    """The symlinks that wellworn's commit added, and that the branch still has after what people pushed on top."""
    own = forge.github.commit(head)
    for _ in range(MOST_PUSHED_ON_TOP):
        if is_sealed(own) or not own.parents:
            break
        own = forge.github.commit(own.parents[0].sha)
    if not is_sealed(own):
        return []
    objects = _objects(workspace, forge, head)
    links = {path: file for path, file in objects.tree(head).items() if file.mode == SYMLINK}
    if links:
        before, after = objects.tree(own.parents[0].sha), links if own.sha == head else objects.tree(own.sha)
        links = {path: file for path, file in links.items() if path in after and path not in before}
    targets = objects.read_blobs(file.blob for file in links.values())
    return [skill_file(path, targets.get(file.blob, b""), SYMLINK) for path, file in links.items()]


def _objects(workspace: Workspace, forge: Forge, commit: str) -> Objects:
    """The clone costs no requests, if it has the commit."""
    clone = workspace.clone
    return clone if clone and clone.find_commit(commit) else forge.github
