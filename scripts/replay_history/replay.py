"""One repository's replay: each month a detection and an audit, and each week whatever the pace allows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from scripts.replay_history import checks
from scripts.replay_history.timeline import Timeline
from tests.support.github import TOKEN
from wellworn.forge.api import Api
from wellworn.forge.forge import api_forge
from wellworn.model.settings import Settings
from wellworn.model.settings.upkeep import UpkeepSettings
from wellworn.store.database import Database
from wellworn.usecases.measures.gates import merged_patterns
from wellworn.usecases.opening import open_workspace
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.pacing import propose_due
from wellworn.usecases.proposals.sync import sync
from wellworn.usecases.upkeep.audit import audit
from wellworn.usecases.upkeep.consolidate import consolidate
from wellworn.usecases.upkeep.revise import propose_upkeep

MONTH = timedelta(days=365.25 / 12)
WEEKS = 4
FIRST_MONTHS = 3


@dataclass
class Figures:
    months: int = 0
    first_proposals: int = 0
    later_proposals: Counter[str] = field(default_factory=Counter)
    """By kind."""
    entries: int = 0
    duplicates: set[tuple[str, str]] = field(default_factory=set)
    gone: set[str] = field(default_factory=set)
    unflagged: set[str] = field(default_factory=set)
    """Those that the first audit after their path went did not report."""
    recipes: set[str] = field(default_factory=set)

    @property
    def pace(self) -> float:
        return self.later_proposals.total() / max(1, self.months - FIRST_MONTHS)

    @property
    def passed(self) -> bool:
        return not self.duplicates and not self.unflagged and self.pace <= 1


def replay(
    timeline: Timeline,
    recipes: Mapping[str, Sequence[str]],
    months: int,
    database: Database,
    say: Callable[[str], None],
) -> Figures:
    github, figures = timeline.github, Figures()
    settings = Settings(upkeep=UpkeepSettings(propose_changes=True))
    workspace = replace(open_workspace(timeline.git.path, database), settings=settings, clock=lambda: github.time)
    forge = api_forge(Api(TOKEN, github.url), timeline.hosted.name, settings.proposals)
    for remaining in reversed(range(months)):
        start = github.time = timeline.end - remaining * MONTH
        if not (commit := timeline.move_to(start)):
            continue
        figures.months += 1
        detect(workspace, commit)
        consolidate(workspace)
        flagged = {finding.pattern for finding in audit(workspace).findings if finding.kind == "gone"}
        paths = timeline.git.tree(commit)
        for entry in merged_patterns(workspace):
            if checks.has_gone_path(entry, paths):
                figures.gone.add(entry.id)
                figures.unflagged |= {entry.id} - flagged
                say(f"{start:%Y-%m} gone {entry.id} {entry.title}: {'flagged' if entry.id in flagged else 'MISSED'}")
        for week in range(WEEKS):
            github.time = start + week * MONTH / WEEKS
            if not (opened := propose_upkeep(workspace, forge) or propose_due(workspace, forge).opened):
                break
            for proposal in opened:
                timeline.hosted.merge(proposal.number)
                timeline.skills.add(proposal.path)
                figures.first_proposals += figures.months <= FIRST_MONTHS
                figures.later_proposals[proposal.kind] += figures.months > FIRST_MONTHS
                say(f"{start:%Y-%m} {proposal.kind} {proposal.patterns[0]} {proposal.subjects[0].title}")
            sync(workspace, forge)
        entries = merged_patterns(workspace)
        for first, second in checks.duplicates(entries, recipes):
            if (pair := (min(first.id, second.id), max(first.id, second.id))) not in figures.duplicates:
                figures.duplicates.add(pair)
                say(f"{start:%Y-%m} DUPLICATE {first.id} {first.title} / {second.id} {second.title}")
        figures.entries = len(entries)
        figures.recipes |= {name for name, files in recipes.items() if any(checks.is_recipe(e, files) for e in entries)}
    return figures
