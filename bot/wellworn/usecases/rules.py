"""The core rules of a workspace, with or without a clone."""

from pydantic import TypeAdapter

from wellworn.model.rule import Rule
from wellworn.safety.redact import redact
from wellworn.sources.rules import read_rules
from wellworn.store import marks
from wellworn.usecases.workspace import Workspace

MARK = "rules"


def core_rules(workspace: Workspace) -> list[Rule]:
    """Highest priority first. A copy is stored, from which a server with no clone answers."""
    codec = TypeAdapter(list[Rule])
    stored = marks.get(workspace.store, MARK) or "[]"
    if workspace.clone is None:
        return codec.validate_json(stored)
    rules = read_rules(workspace.clone, workspace.settings.recall.rules)
    kept = [rule.but(text=redact(rule.text)) for rule in rules if not rule.instruction_file]
    if (copy := codec.dump_json(kept).decode()) != stored:
        marks.put(workspace.store, MARK, copy)
    return rules


def merged_rules(workspace: Workspace) -> list[Rule]:
    """Those on the default branch, which every machine sees alike."""
    git = workspace.clone
    return read_rules(git, workspace.settings.recall.rules, merged=True) if git else core_rules(workspace)
