"""The writes that keep a proposal in order on GitHub. Each can be repeated, so a crash between two heals."""

from collections.abc import Iterator, Mapping, Sequence

from wellworn.errors import ProposeError
from wellworn.forge.answers import Commit, Event, Pull
from wellworn.forge.branches import is_sealed, unsealed
from wellworn.forge.errors import AccessError, BranchMovedError, GitHubError
from wellworn.forge.forge import Forge
from wellworn.forge.marker import as_withdrawn, with_base, withdrawn_at
from wellworn.forge.verdict import base_was_chosen, branch_was_restored
from wellworn.model.proposal import LABELS, Proposal
from wellworn.skills.changes import apply_change, refuse_loader_syntax, with_change
from wellworn.skills.skill import SkillFile
from wellworn.skills.snapshot import Snapshot
from wellworn.text.markdown import code, plain
from wellworn.usecases.proposals.reading import proposed_files, proposed_links
from wellworn.usecases.workspace import Workspace
from wellworn.wording import listed

NO_LABELS = (
    "Pull request {number} has no labels, since GitHub does not let the token create them. "
    f"Create `{'` and `'.join(LABELS)}` in {{name}}, or give the token write access to issues. "
    "The next run then adds them."
)


def finish_opening(workspace: Workspace, forge: Forge, pull: Pull) -> bool:
    """Asks for reviews, and adds the labels last so that they show that all is done. Says whether it labelled."""
    if set(LABELS) <= {label.name.lower() for label in pull.labels}:
        return False
    events = forge.github.events(pull.number)
    if any(event.event == "unlabeled" for event in events):
        return False
    _ask_for_reviews(workspace, forge, pull, events)
    try:
        forge.github.add_labels(pull.number, LABELS)
    except AccessError as error:
        if "create labels" not in error.said:
            raise
        workspace.progress.warn(NO_LABELS.format(number=pull.number, name=forge.github.info.full_name))
        return False
    return True


def _ask_for_reviews(workspace: Workspace, forge: Forge, pull: Pull, events: Sequence[Event]) -> None:
    """Each once. Asking again would summon someone who has answered."""
    people = {event.requested_reviewer.login.lower() for event in events if event.requested_reviewer}
    teams = {event.requested_team.slug.lower() for event in events if event.requested_team}
    for reviewer in workspace.settings.proposals.reviewers:
        login, _, team = reviewer.removeprefix("@").lower().partition("/")
        if (team in teams) if team else (login in people):
            continue
        try:
            forge.github.ask_for_review(pull.number, reviewer.removeprefix("@"))
        except GitHubError as error:
            if error.status != 422:
                raise
            advice = " To ask a team, the token must be able to read the organisation's members." if team else ""
            workspace.progress.warn(f"Could not ask {reviewer} for a review: {error.said}{advice}")


def tend_open(
    workspace: Workspace, forge: Forge, proposal: Proposal, pull: Pull, snapshot: Snapshot, earlier: Sequence[Proposal]
) -> Iterator[str]:
    """Yields what it did. `earlier` are the open proposals that were opened before this one."""
    github = forge.github
    if finish_opening(workspace, forge, pull):
        yield "labelled"
    needless = _why_needless(proposal, snapshot, earlier)
    is_left_behind = pull.base.ref != snapshot.branch
    if not needless and is_left_behind and base_was_chosen(pull, github.events(pull.number)):
        return
    doubled = [] if needless else _doubled(workspace, forge, proposal, pull, snapshot)
    if not (needless or is_left_behind or doubled or github.conflicts(pull)):
        return
    head = github.commit(pull.head.sha)
    if not is_sealed(head) or withdrawn_at(pull.body):
        trouble = f"{snapshot.branch} has {listed(doubled)} already" if doubled else "it is in conflict"
        trouble = f"the default branch is now {snapshot.branch}" if is_left_behind else trouble
        yield f"left alone, since a person has taken it over, though {needless or trouble}"
        return
    if not needless and is_left_behind and not github.share_history(head.sha, snapshot.commit):
        needless = f"the default branch is now {snapshot.branch}, which has no history in common with it"
    if not needless:
        try:
            files = _redone(workspace, forge, proposal, head.sha, head.parents[0].sha, snapshot)
        except ProposeError as error:
            needless = f"it no longer applies ({str(error).rstrip('.')})"
        else:
            yield from _rebuild(workspace, forge, pull, head, files, snapshot, doubled)
            return
    closings = sum(event.event == "closed" for event in github.events(pull.number))
    github.edit(pull.number, state="closed", body=as_withdrawn(pull.body, plain(needless[:500]), closings + 1))
    yield f"withdrawn, since {needless}"


def _rebuild(
    workspace: Workspace,
    forge: Forge,
    pull: Pull,
    head: Commit,
    files: Sequence[SkillFile],
    snapshot: Snapshot,
    doubled: Sequence[str],
) -> Iterator[str]:
    """The branch comes first. Moved as it is, a pull request would bring the old base's commits with it."""
    if head.parents[0].sha != snapshot.commit:
        sign_off = workspace.settings.proposals.sign_off
        commit = forge.branches.commit(snapshot.commit, files, unsealed(head.message), sign_off=sign_off)
        try:
            forge.branches.point(pull.head.ref, commit, was=head.sha)
        except BranchMovedError:
            yield "left alone, since someone has just pushed to it"
            return
        yield f"rebuilt on {snapshot.branch}"
        if doubled:
            note = f"> [!NOTE]\n> This no longer adds {listed(doubled)}, which {code(snapshot.branch)} has already."
            pull = forge.github.edit(pull.number, body=f"{note}\n\n{pull.body or ''}")
    if pull.base.ref != snapshot.branch:
        forge.github.edit(pull.number, base=snapshot.branch, body=with_base(pull.body, snapshot.branch))
        yield f"moved to {snapshot.branch}"


def tidy_closed(forge: Forge, pull: Pull) -> Iterator[str]:
    """Deletes its branch, unless that holds a person's work or is wanted again."""
    github, branch = forge.github, pull.head.ref
    if github.tip(branch) != pull.head.sha or branch_was_restored(github.events(pull.number)):
        return
    if not is_sealed(github.commit(pull.head.sha)):
        yield "branch kept, since a person has pushed to it"
    elif not any(other.state == "open" and github.is_trusted(other) for other in github.pulls_from(branch)):
        try:
            forge.branches.point(branch, None, was=pull.head.sha)
            yield "branch deleted"
        except BranchMovedError:
            yield "branch kept, since someone has just changed it"


def _why_needless(proposal: Proposal, snapshot: Snapshot, earlier: Sequence[Proposal]) -> str | None:
    for other in earlier:
        if set(other.patterns) & set(proposal.patterns):
            return f"pull request {other.number} is open for the same pattern"
    entries = snapshot.entries()
    if proposal.kind == "append":
        what = "its entry is" if len(proposal.patterns) == 1 else "its entries are"
        return f"{what} on {snapshot.branch} already" if set(proposal.patterns) <= set(entries) else None
    if any(pattern_id not in entries or entries[pattern_id][1].edited for pattern_id in proposal.patterns):
        return "a person has edited or deleted the entry"
    return None


def _doubled(workspace: Workspace, forge: Forge, proposal: Proposal, pull: Pull, snapshot: Snapshot) -> list[str]:
    """The patterns whose entries it would add a second time, since somebody has added them by hand."""
    present = set(proposal.patterns) & set(snapshot.entries())
    if proposal.kind != "append" or not present:
        return []
    head = forge.github.commit(pull.head.sha)
    after = _entry_texts(proposed_files(workspace, forge, proposal, head.sha))
    before = _entry_texts(proposed_files(workspace, forge, proposal, head.parents[0].sha)) if head.parents else {}
    return sorted(present & after.keys() - before.keys())


def _redone(
    workspace: Workspace, forge: Forge, proposal: Proposal, head: str, parent: str, snapshot: Snapshot
) -> list[SkillFile]:
    """The same change on today's skills. Its text is frozen, so it is read from the branch."""
    proposed = proposed_files(workspace, forge, proposal, head)
    texts, present = _entry_texts(proposed), snapshot.entries() if proposal.kind == "append" else {}
    subjects = [subject for subject in proposal.subjects if subject.id not in present]
    if proposal.kind in ("append", "revise") and not (subjects := [one for one in subjects if one.id in texts]):
        raise ProposeError("its branch lacks the entry")
    links = [link for link in proposed_links(workspace, forge, head) if not snapshot.obstacle(link.path)]
    if proposal.kind == "append" and not snapshot.file(proposal.path):
        if proposed_files(workspace, forge, proposal, parent) or snapshot.obstacle(proposal.path):
            raise ProposeError("its skill has moved or gone")
        file = proposed[proposal.path]
        for pattern_id in texts.keys() & present.keys():
            file = with_change("retire", file, pattern_id)
        for subject in subjects:
            refuse_loader_syntax(file, subject.id)
        return [file, *links]
    return [*apply_change(proposal.kind, subjects, texts, snapshot, workspace.settings), *links]


def _entry_texts(files: Mapping[str, SkillFile]) -> dict[str, str]:
    return {entry.id: entry.markdown for file in files.values() for entry in file.entries}
