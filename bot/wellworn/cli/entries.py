"""`revise`, `retire`, `rollback`, `pause`, `resume` and `pin`."""

from typing import Annotated

import typer

from wellworn.cli.proposals import DryRun, describe_proposal
from wellworn.cli.terminal import Json, PatternId, emit, workspace_of
from wellworn.errors import InputError

Why = Annotated[
    str, typer.Option(metavar="TEXT", help="The reason, for whoever reads of it later.", show_default=False)
]


def revise_command(
    context: typer.Context, pattern_id: PatternId, dry_run: DryRun = False, as_json: Json = False
) -> None:
    """Open a draft pull request that updates an entry to what recent cases do.

    An entry that a person has edited is never changed.

    Example: wellworn detect && wellworn revise 3f9a1c2e --dry-run
    """
    from wellworn.usecases.upkeep.revise import revise

    emit(revise(workspace_of(context), pattern_id, dry_run=dry_run), as_json, describe_proposal)


def retire_command(
    context: typer.Context, pattern_id: PatternId, why: Why = "", dry_run: DryRun = False, as_json: Json = False
) -> None:
    """Open a draft pull request that removes an entry which is out of date.

    An entry that a person has edited is never removed.

    Example: wellworn retire 3f9a1c2e --why "A generator does this now"
    """
    from wellworn.usecases.upkeep.revise import retire

    emit(retire(workspace_of(context), pattern_id, why=why, dry_run=dry_run), as_json, describe_proposal)


def rollback_command(
    context: typer.Context,
    pattern_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A pattern's id, or the start of it.")
    ] = None,
    last: Annotated[int | None, typer.Option(metavar="N", help="Instead of one entry, the N last merged.")] = None,
    why: Why = "",
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Open a draft pull request that takes back entries which should not have been merged.

    Merging it rejects their patterns. Entries that are pinned, or that a person has edited, stay.

    Example: wellworn rollback --last 3 --dry-run
    """
    from wellworn.usecases.upkeep.revise import rollback

    given = [which for which in (pattern_id, last) if which is not None]
    if len(given) != 1:
        raise InputError("Give either a pattern's ID or --last N.")
    emit(rollback(workspace_of(context), given[0], why=why, dry_run=dry_run), as_json, describe_proposal)


def pause_command(context: typer.Context, pattern_id: PatternId, why: Why = "", as_json: Json = False) -> None:
    """Keep a pattern out of recall and out of proposals, until it is resumed. Its entry stays in the skill.

    Example: wellworn pause 3f9a1c2e --why "Wrong until the migration is over"
    """
    from wellworn.usecases.upkeep.pause import pause

    pattern = pause(workspace_of(context), pattern_id, why)
    emit(pattern, as_json, lambda p: f"Paused {p.id}: {p.title}. `wellworn resume {p.id}` undoes this.")


def resume_command(context: typer.Context, pattern_id: PatternId, as_json: Json = False) -> None:
    """Undo a pause, yours or one by `consolidate`.

    Example: wellworn resume 3f9a1c2e
    """
    from wellworn.usecases.upkeep.pause import resume

    emit(resume(workspace_of(context), pattern_id), as_json, lambda p: f"Resumed {p.id}: {p.title}. It is {p.status}.")


def pin_command(
    context: typer.Context,
    pattern_id: PatternId,
    undo: Annotated[bool, typer.Option("--undo", help="Unpin it.")] = False,
    as_json: Json = False,
) -> None:
    """Shield a merged pattern from upkeep: it does not decay, and is not paused, revised or retired.

    Example: wellworn pin 3f9a1c2e
    """
    from wellworn.usecases.upkeep.pause import pin

    pattern = pin(workspace_of(context), pattern_id, pinned=not undo)
    emit(pattern, as_json, lambda p: f"{'Pinned' if p.pinned else 'Unpinned'} {p.id}: {p.title}.")
