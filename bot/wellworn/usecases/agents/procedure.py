"""One pattern's steps with the placeholders filled in. The agent runs them. wellworn never does."""

from collections.abc import Mapping
from dataclasses import dataclass

from wellworn.errors import InputError
from wellworn.model.pattern import Pattern
from wellworn.model.status import PROVED, UNREVIEWED, Status
from wellworn.recall.placeholders import fill
from wellworn.recall.query import ANYONE, Asker, Query
from wellworn.recall.recalled import whole_text
from wellworn.recall.trust import Standing
from wellworn.skills.entry import unwrap
from wellworn.store import deliveries
from wellworn.upkeep.canary import admits
from wellworn.usecases.agents.deliver import deliveries_of, find_anywhere, with_standing
from wellworn.usecases.workspace import Workspace


@dataclass(frozen=True)
class Procedure:
    id: str
    title: str
    status: Status
    revision: str
    text: str
    unfilled: tuple[str, ...]
    standing: Standing


def procedure(
    workspace: Workspace, pattern_id: str, values: Mapping[str, str], *, unreviewed: bool = False, asker: Asker = ANYONE
) -> Procedure:
    pattern = with_standing(workspace, [find_anywhere(workspace, pattern_id)])[0]
    if reason := _why_withheld(workspace, pattern, unreviewed, asker):
        raise InputError(f"Pattern {pattern.id} {reason}.")
    filled = fill(unwrap(pattern.markdown), values)
    text = whole_text(pattern.but(markdown=filled.text))
    if filled.unfilled:
        text += f"\nNot filled in: {', '.join(f'<{name}>' for name in filled.unfilled)}."
    deliveries.add(workspace.store, deliveries_of(workspace, asker, pattern.title, [(pattern, text)]))
    standing = Standing.model_validate(vars(pattern))
    return Procedure(pattern.id, pattern.title, pattern.status, pattern.text_hash, text, filled.unfilled, standing)


def _why_withheld(workspace: Workspace, pattern: Pattern, unreviewed: bool, asker: Asker) -> str | None:
    if pattern.status not in PROVED:
        return f"has the status {pattern.status}, so agents are not given it"
    if pattern.status in UNREVIEWED and not unreviewed:
        return "has not been reviewed. To have it all the same, ask with `unreviewed`"
    if not Query().keeps(pattern, asker.agent):
        return f"is only for {' and '.join(pattern.agents)}"
    if not admits(pattern, asker.session, workspace.settings.upkeep, workspace.clock()):
        return "is new, and is being tried in other sessions first"
    return None
