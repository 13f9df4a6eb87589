"""`propose`, `sync`, `ignore` and `restore`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, PatternId, columns, emit, workspace_of
from wellworn.errors import InputError

if TYPE_CHECKING:
    from wellworn.model.proposal import Proposal
    from wellworn.usecases.proposals.pacing import Paced
    from wellworn.usecases.proposals.sync import Synced

DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the diff and the pull request. Needs no token.")]


def propose_command(
    context: typer.Context,
    pattern_id: Annotated[str | None, typer.Argument(metavar="ID", help="A pattern's id, or the start of it.")] = None,
    target_skill: Annotated[
        str | None, typer.Option(metavar="NAME", help="The skill to append to, by name or path. It is made if need be.")
    ] = None,
    alone: Annotated[bool, typer.Option("--alone", help="Propose a convention or a lesson by itself.")] = False,
    due: Annotated[bool, typer.Option("--due", help="Instead of one pattern, the best that the pace allows.")] = False,
    first: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="With --due --dry-run: the next N, whatever the pace.")
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Open a draft pull request that appends a pattern to a skill.

    A convention or a lesson brings the other detected ones with it, up to eight in all.

    Your checkout, index and branches stay as they are, and running it again opens nothing new. The token comes
    from GITHUB_TOKEN, GH_TOKEN or `gh auth token`. On GitHub Enterprise Server, set GH_ENTERPRISE_TOKEN.

    \b
    Examples:
      wellworn propose 3f9a1c2e --dry-run
      wellworn propose 3f9a --target-skill lexers
      wellworn propose --due
      wellworn propose --due --dry-run --first 3
    """
    from wellworn.usecases.proposals.pacing import preview_due, propose_due
    from wellworn.usecases.proposals.propose import propose

    if first and not (due and dry_run):
        raise InputError("--first only shows proposals, so it needs --due and --dry-run.")
    if pattern_id is not None and not due:
        proposal = propose(workspace_of(context), pattern_id, target_skill=target_skill, alone=alone, dry_run=dry_run)
        emit(proposal, as_json, describe_proposal)
    elif due and pattern_id is None and target_skill is None and not alone:
        workspace = workspace_of(context)
        paced = preview_due(workspace, first) if first else propose_due(workspace, dry_run=dry_run)
        emit(paced, as_json, _describe_paced)
    else:
        raise InputError(
            "Give either a pattern's ID, which `wellworn list` shows, or --due with no ID, skill or --alone."
        )


def sync_command(context: typer.Context, as_json: Json = False) -> None:
    """Read from GitHub which proposals were merged, closed or reopened.

    It also deletes closed proposals' branches and rebuilds those in conflict or on a former default branch, unless a
    person has pushed to them.

    \b
    Example:
      wellworn sync && wellworn list --status merged
    """
    from wellworn.usecases.proposals.sync import sync

    # It reads the default branch from GitHub, and tells what is new there.
    emit(sync(workspace_of(context, needs_patterns=False)), as_json, _describe_synced)


def ignore_command(
    context: typer.Context,
    pattern_id: PatternId,
    why: Annotated[str | None, typer.Option(metavar="TEXT", help="The reason, for `wellworn log`.")] = None,
    as_json: Json = False,
) -> None:
    """Reject a pattern in this store, however it drifts.

    \b
    Example:
      wellworn ignore 3f9a1c2e --why "The generator does this now"
    """
    from wellworn.usecases.proposals.ignore import ignore

    pattern = ignore(workspace_of(context), pattern_id, why)
    emit(pattern, as_json, lambda p: f"Ignored {p.id}: {p.title}. `wellworn restore {p.id}` undoes this.")


def restore_command(context: typer.Context, pattern_id: PatternId, as_json: Json = False) -> None:
    """Undo a rejection: an `ignore`, a closed pull request or a deleted entry.

    \b
    Example:
      wellworn restore 3f9a1c2e && wellworn propose 3f9a1c2e
    """
    from wellworn.usecases.proposals.ignore import restore

    emit(
        restore(workspace_of(context), pattern_id), as_json, lambda p: f"Restored {p.id}: {p.title}. It is {p.status}."
    )


def describe_proposal(proposal: "Proposal") -> str:
    if proposal.url:
        return f"{proposal.title}\n{'Draft' if proposal.draft else 'Open'} pull request: {proposal.url}"
    facts = [
        ("Title:", proposal.title),
        ("Branch:", f"{proposal.branch}, as a draft into {proposal.base}"),
        ("Labels:", ", ".join(proposal.labels)),
    ]
    return f"{columns(facts)}\n\n{proposal.diff}\n{proposal.body}"


def _describe_paced(paced: "Paced") -> str:
    lines = [describe_proposal(proposal) for proposal in paced.opened]
    if len(lines) > 1 and not paced.opened[0].url:
        lines = [f"===== Proposal {number} of {len(lines)} =====\n{text}\n" for number, text in enumerate(lines, 1)]
    lines += [f"Passed over {pattern_id}. {why}" for pattern_id, why in paced.refused.items()]
    if paced.waiting:
        lines.append(f"Nothing {'more ' if paced.opened else ''}to propose now: {paced.waiting}.")
    return "\n".join(lines)


def _describe_synced(synced: "Synced") -> str:
    if not synced.proposals:
        return "\n".join(["There are no proposals on GitHub yet.", *synced.changes])
    rows = [(f"#{p.number}", p.state, ",".join(p.patterns), p.title) for p in synced.proposals]
    return "\n".join([columns(rows), "", *(synced.changes or ["Nothing has changed."])])
