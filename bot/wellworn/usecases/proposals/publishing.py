"""Makes sure that a plan has its branch and its draft pull request, whatever an earlier run got done."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from wellworn.errors import ProposeError, WellwornError
from wellworn.forge.answers import Pull
from wellworn.forge.branches import is_sealed
from wellworn.forge.errors import BranchMovedError, GitHubError, UnavailableError
from wellworn.forge.forge import Forge
from wellworn.model.proposal import Proposal
from wellworn.skills.skill import SYMLINK, SkillFile
from wellworn.skills.target import refuse_unwritable
from wellworn.store import patterns, receipts
from wellworn.usecases.default_branch.copies import withheld_from
from wellworn.usecases.proposals.planning import Plan
from wellworn.usecases.proposals.reading import LIST_LAG, proposed_files, proposed_links
from wellworn.usecases.proposals.sharing import with_pins
from wellworn.usecases.proposals.sync import InStep, known_proposals, record, tend
from wellworn.usecases.proposals.tending import finish_opening
from wellworn.usecases.workspace import Workspace


def publish(workspace: Workspace, step: InStep, plan: Plan) -> Proposal:
    _refuse_unwelcome(workspace, step, plan)
    plan = _on_earlier_branch(workspace, step.forge, plan)
    forge, planned = step.forge, plan.proposal.but(links=_links(plan.files))
    earlier = _earlier(workspace, step, planned.branch)
    if earlier and earlier[0].state == "open":
        pull = earlier[1]
    elif earlier and earlier[0].stands_rejected:
        raise ProposeError(f"This was proposed and rejected in {earlier[0].url}. Reopen that to take it up again.")
    elif earlier and earlier[0].state != "merged" and earlier[0].base == planned.base:
        pull = _reopen(forge, earlier[1], planned)
    else:
        pull = _open(workspace, step, plan)
    finish_opening(workspace, forge, pull)
    seen, news = record(workspace, forge, [pull], step.snapshot)
    if not seen:
        raise ProposeError(f"{pull.html_url} is not recognised as wellworn's own. Its author needs write access.")
    if news:
        for pattern_id in planned.patterns:
            if patterns.find(workspace.store, pattern_id):
                receipts.add(
                    workspace.store, pattern_id, "proposed", who=workspace.actor, why=f"{planned.kind}: {pull.html_url}"
                )
    return _the_only_one(
        workspace, step, seen[0][0], pull, planned, is_new=not earlier or earlier[1].number != pull.number
    )


def as_it_stands(workspace: Workspace, forge: Forge, proposal: Proposal) -> Proposal:
    """An open proposal, with its body and its file as GitHub has them."""
    if not (pull := forge.github.pull(proposal.number or 0)):
        raise WellwornError(f"{proposal.url} is no longer on GitHub.")
    file = proposed_files(workspace, forge, proposal, pull.head.sha).get(proposal.path)
    links = _links(proposed_links(workspace, forge, pull.head.sha))
    return proposal.but(body=pull.body or "", content=file.text if file else "", links=links)


def _links(files: Sequence[SkillFile]) -> dict[str, str]:
    return {file.path: file.text for file in files if file.mode == SYMLINK}


def _refuse_unwelcome(workspace: Workspace, step: InStep, plan: Plan) -> None:
    github, planned = step.forge.github, plan.proposal
    if github.info.archived:
        raise ProposeError(f"{github.name} is archived, so it takes no pull requests.")
    if not github.info.has_pull_requests:
        raise ProposeError(f"Pull requests are switched off in {github.name}. Turn them on under Settings > General.")
    if planned.kind == "append" and (withheld := withheld_from(workspace.store).intersection(planned.patterns)):
        raise ProposeError(f"Pattern {min(withheld)} has an entry in {github.name} already.")
    for file in plan.files:
        if file.mode != SYMLINK:
            refuse_unwritable(file, step.snapshot, with_pins(workspace).settings)


def _on_earlier_branch(workspace: Workspace, forge: Forge, plan: Plan) -> Plan:
    """A new branch prefix must not get the same change a second pull request, or past its rejection."""
    same = [known for known in known_proposals(workspace, forge) if known.is_same_change(plan.proposal)]
    if not same or same[-1].state == "merged":
        return plan
    return replace(plan, proposal=plan.proposal.but(branch=same[-1].branch))


def _earlier(workspace: Workspace, step: InStep, branch: str) -> tuple[Proposal, Pull] | None:
    """The newest pull request from this branch, open or closed."""
    github = step.forge.github
    pulls = [pull for pull in github.pulls_from(branch) if github.is_trusted(pull)]
    seen, _ = record(workspace, step.forge, pulls, step.snapshot)
    if pulls and not seen:
        raise ProposeError(f"The same content was proposed in {pulls[0].html_url}, from another repository or by hand.")
    return max(seen, key=lambda pair: (pair[0].state == "open", pair[1].number), default=None)


def _open(workspace: Workspace, step: InStep, plan: Plan) -> Pull:
    forge, planned = step.forge, plan.proposal
    commit = _ensure_branch(workspace, step, plan)
    try:
        pull = forge.github.open_draft(planned.title, planned.body, planned.branch, planned.base)
    except ProposeError:
        with suppress(WellwornError):
            forge.branches.point(planned.branch, None, was=commit)
        raise
    if pull:
        return pull
    if (raced := _earlier(workspace, step, planned.branch)) and raced[0].state == "open":
        return raced[1]
    raise ProposeError(f"Someone else has a pull request open from {planned.branch}. Close it first.")


def _ensure_branch(workspace: Workspace, step: InStep, plan: Plan) -> str:
    """A branch that an earlier or a parallel run made is used as it is, if it holds the same change."""
    forge, branch = step.forge, plan.proposal.branch
    tip = forge.github.tip(branch)
    head = forge.github.commit(tip) if tip else None
    if head and not is_sealed(head):
        raise ProposeError(f"A person has pushed to {branch}, so it is left alone. Delete it to propose this again.")
    if head and head.parents[0].sha == step.snapshot.commit:
        files = proposed_files(workspace, forge, plan.proposal, head.sha)
        if {*files.values(), *proposed_links(workspace, forge, head.sha)} == set(plan.files):
            return head.sha
    sign_off = workspace.settings.proposals.sign_off
    commit = forge.branches.commit(step.snapshot.commit, plan.files, plan.message, sign_off=sign_off)
    try:
        forge.branches.point(branch, commit, was=tip)
    except UnavailableError:
        raise
    except (BranchMovedError, GitHubError) as error:
        now = forge.github.tip(branch)
        if isinstance(error, BranchMovedError) and now and is_sealed(forge.github.commit(now)):
            return now
        if other := next((str(name) for name in PurePosixPath(branch).parents[:-1] if forge.github.tip(str(name))), ""):
            raise ProposeError(
                f"The branch {other} is in the way of {branch}. Set `proposals.branch_prefix`."
            ) from None
        raise
    return commit


def _reopen(forge: Forge, pull: Pull, planned: Proposal) -> Pull:
    """The same content never gets a second pull request."""
    try:
        if not forge.github.tip(planned.branch):
            forge.branches.point(planned.branch, pull.head.sha, was=None)
        return forge.github.edit(pull.number, state="open", body=planned.body)
    except GitHubError as error:
        if error.status != 422:
            raise
        raise ProposeError(
            f"This was proposed in {pull.html_url}, which GitHub will not reopen: {error.said}"
        ) from None


def _the_only_one(
    workspace: Workspace, step: InStep, proposal: Proposal, pull: Pull, planned: Proposal, *, is_new: bool
) -> Proposal:
    """Another machine may have just proposed the same pattern for another skill. The first to open stays."""
    forge = step.forge
    recent, _ = forge.github.pulls_since(pull.created_at - LIST_LAG if is_new else pull.updated_at)
    record(workspace, forge, recent, step.snapshot)
    rivals = [
        p for p in known_proposals(workspace, forge) if p.state == "open" and set(p.patterns) & set(planned.patterns)
    ]
    first = min(rivals, key=lambda rival: rival.number or 0, default=proposal)
    if is_new and first.number == proposal.number and pull.body == planned.body:
        return first.but(content=planned.content, diff=planned.diff, links=planned.links, body=planned.body)
    tend(workspace, forge, [(proposal, forge.github.pull(pull.number) or pull)], step.snapshot)
    return as_it_stands(workspace, forge, first)
