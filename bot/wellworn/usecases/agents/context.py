"""The context pack for a task."""

from wellworn.model.trigger import ALWAYS
from wellworn.recall.pack import Pack, pack
from wellworn.recall.query import ANYONE, Asker, Query
from wellworn.recall.ranking import Rank
from wellworn.recall.recalled import Recalled, whole_text
from wellworn.recall.trust import rated
from wellworn.store import deliveries
from wellworn.usecases.agents.catalogue import catalogue_of
from wellworn.usecases.agents.deliver import deliveries_of
from wellworn.usecases.agents.recall import allowed, best_first, fitting
from wellworn.usecases.rules import core_rules
from wellworn.usecases.workspace import Workspace


def context_pack(
    workspace: Workspace, task: str | Query = "", *, unreviewed: bool = False, asker: Asker = ANYONE
) -> Pack:
    """With no task, as at the start of a session, it holds the repository's best patterns."""
    query, limits = Query(task) if isinstance(task, str) else task, workspace.settings.recall
    # Agents load their instruction files by themselves.
    rules = [rule for rule in core_rules(workspace) if not rule.instruction_file and query.keeps(rule, asker.agent)]
    fit = [] if query.is_empty else fitting(workspace, [query], unreviewed, asker)[0]
    ids = {pattern.id for pattern in fit}
    others = [pattern for pattern in _for_any_task(workspace, query, unreviewed, asker) if pattern.id not in ids]
    made = pack(rules, [*fit, *others], limits.max_patterns, limits.max_tokens)
    if made.patterns or not query.is_empty:
        # A task that nothing fits is recorded as a miss, whatever else came with it.
        given = [(pattern, whole_text(pattern)) for pattern in made.patterns if fit or query.is_empty]
        deliveries.add(workspace.store, deliveries_of(workspace, asker, query.text, given))
    return made


def _for_any_task(workspace: Workspace, query: Query, unreviewed: bool, asker: Asker) -> list[Recalled]:
    """An agent asks once, before its task. So it is told then what to do before it commits."""
    catalogue, least = catalogue_of(workspace, team="team" in query.scopes), workspace.settings.upkeep.min_confidence
    rows = (row for row in catalogue.rows if query.scopes or not row.source)
    if not query.is_empty:
        rows = (row for row in rows if row.pattern.trigger.kind == ALWAYS and query.task.strip())
    ranked = ((Rank(0.0, rated(row.pattern, least).confidence), row) for row in rows)
    return best_first(workspace, ranked, allowed(workspace, catalogue, query, unreviewed, asker))
