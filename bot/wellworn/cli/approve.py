"""`wellworn approve`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, PatternId, emit, tell, workspace_of
from wellworn.errors import InputError

if TYPE_CHECKING:
    from wellworn.model.claim import Step
    from wellworn.model.pattern import Pattern


def approve_command(
    context: typer.Context,
    pattern_id: PatternId,
    claim: Annotated[
        str | None,
        typer.Argument(metavar="CLAIM", help="A claim's id. Leave it out to list them, or for a whole procedure."),
    ] = None,
    why: Annotated[str, typer.Option(help="A note for the receipt.")] = "",
    revoke: Annotated[bool, typer.Option("--revoke", help="Take an approval back.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask. Needed where there is no terminal.")] = False,
    as_json: Json = False,
) -> None:
    """Release a claim that the proof held, or a whole taught or imported procedure.

    The pull request marks it "approved by NAME, not reproduced", and `wellworn log` keeps the receipt.

    Example: wellworn approve 3f9a1c2e 7b01d4aa --why "The release needs this download"
    """
    from wellworn.skills.entry import unwrap
    from wellworn.usecases.patterns import approve

    workspace = workspace_of(context)
    if claim is None and not revoke and (whole := approve.awaiting_approval(workspace, pattern_id)):
        _confirm(f"{unwrap(whole.markdown)}\n\n{whole.origin.capitalize()} by {whole.author}.", workspace.actor, yes)
        emit(approve.approve_whole(workspace, pattern_id, why), as_json, _outcome)
    elif claim is None:
        if revoke or why or yes:
            raise InputError(f"Name the claim too. `wellworn approve {pattern_id}` lists them.")
        claims = approve.unproved_claims(workspace, pattern_id)
        listing = "\n".join(map(_describe, claims.values())) or "The pattern holds no claims back."
        emit([{"id": name, **step.model_dump()} for name, step in claims.items()], as_json, listing)
    elif revoke:
        pattern = approve.revoke(workspace, pattern_id, claim, why)
        emit(pattern, as_json, f"The claim is held again, and no longer a step of {pattern.id}.")
    else:
        _confirm(_describe(approve.releasable(workspace, pattern_id, claim)), workspace.actor, yes)
        emit(approve.approve(workspace, pattern_id, claim, why), as_json, _outcome)


def _confirm(text: str, actor: str, yes: bool) -> None:
    tell(text)
    if not yes and not sys.stdin.isatty():
        raise InputError("Approving is for a person to decide. Run this in a terminal, or add --yes.")
    if not yes and not typer.confirm(f"Publish it as approved by {actor}?", err=True):
        raise InputError("Nothing was approved.")


def _describe(step: "Step") -> str:
    from wellworn.mining.claims import describe

    state = f"approved by {step.approved_by}" if step.approved_by else getattr(step, "reason", "")
    risk = f"\n          High risk: it {step.risk}." if step.risk and step.risk not in state else ""
    return f"{step.digest}  {describe(step)}\n          {step.witnesses} of {step.of} witnesses; {state}.{risk}"


def _outcome(pattern: "Pattern") -> str:
    if pattern.lacks:
        return f"Approved. Pattern {pattern.id} cannot be proposed yet: {pattern.lacks}."
    return f"Approved. `wellworn propose {pattern.id} --dry-run` shows the pull request."
