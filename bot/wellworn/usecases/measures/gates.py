"""Measures a pattern against the gates, and quarantines the patterns that conflict."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from wellworn.entries.chances import Chance
from wellworn.errors import ProposeError
from wellworn.gates import measures as gates
from wellworn.gates.conflicts import Conflict, find_ban, find_conflict
from wellworn.gates.conventions import checks_all_of
from wellworn.gates.duplicates import Repeat, find_repeat
from wellworn.gates.guides import calling_generated, find_guide
from wellworn.gates.passages import Passage, passages
from wellworn.gates.statements import stated_in
from wellworn.gates.twins import covering, find_twin
from wellworn.model.pattern import Gate, Pattern
from wellworn.model.rule import Rule
from wellworn.model.status import Status
from wellworn.skills.entry import unwrap
from wellworn.sources.guides import read_guides
from wellworn.store import cases, patterns
from wellworn.usecases.default_branch.entries import read_skills
from wellworn.usecases.measures.similarity import similarity_in
from wellworn.usecases.rules import merged_rules
from wellworn.usecases.workspace import Workspace

WHO = "gates"


class Gates:
    """Reads the rules, the skills and the merged patterns once, for any number of patterns."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._rules, self._merged = workspace, merged_rules(workspace), merged_patterns(workspace)
        self._skills = [Passage(skill.path, 1, skill.text) for skill in read_skills(workspace)]

    @cached_property
    def _guides(self) -> list[Passage]:
        git = self._workspace.clone
        commit = git.default_tip() if git else None
        return [Passage(path, 1, text) for path, text in read_guides(git, commit).items()] if git and commit else []

    def _guide_to(self, pattern: Pattern, written: Sequence[Passage]) -> Repeat | None:
        if any(other.id == pattern.id for other in self._merged):
            return None  # People chose to keep this entry beside their guide, so it may be revised.
        guide = find_guide(pattern, {file.path: file for file in (*written, *self._guides)}.values())
        return Repeat(guide.passage, guide.figure) if guide else None

    def of(self, pattern: Pattern) -> tuple[Gate, ...]:
        workspace, settings, rules = self._workspace, self._workspace.settings.upkeep, _rules_for(pattern, self._rules)
        merged, written = [other for other in self._merged if other.id != pattern.id], [*self._skills, *rules]
        if pattern.is_convention:
            novelty = gates.unchecked_gate(_checking(pattern, merged), len(merged))
        else:
            repeat = _repeat(workspace, pattern, written, merged) or self._guide_to(pattern, written)
            novelty = gates.novelty_gate(repeat, len({file.path for file in (*written, *self._guides)}))
        conflict = _conflict(pattern, rules, merged)
        if not conflict and (said := calling_generated(pattern, [*rules, *self._guides])):
            conflict = Conflict(f"Edit `{said[1]}`", said[0])
        return (
            gates.witnesses_gate(pattern),
            gates.confidence_gate(pattern, settings.min_confidence),
            gates.lift_gate(_session_chances(workspace, pattern), settings.min_lift),
            gates.conflict_gate(conflict, len(rules), len(merged)),
            novelty,
        )

    def passed(self, pattern: Pattern, what: str, beside: Sequence[Pattern] = ()) -> Pattern:
        """The pattern with its gates, if it passes them and adds to those `beside` it. A refusal calls it `what`."""
        checked = self.of(pattern)
        if failed := [f"{gate.name}: {gate.figure}" for gate in checked if gate.passed is False]:
            raise ProposeError(f"{what} {pattern.id} does not pass the gates. {'; '.join(failed)}.")
        if same := next((other for other in beside if checks_all_of(other, pattern)), None):
            raise ProposeError(f"{what} {pattern.id} checks nothing that {same.id} does not.")
        return pattern.but(gates=checked)

    def statement_of(self, convention: Pattern) -> Passage | None:
        """Where a guide or a skill says it in prose."""
        others = (guide for guide in self._guides if all(guide.path != rule.path for rule in self._rules))
        for file in (*_rules_for(convention, self._rules), *self._skills, *others):
            if found := stated_in(convention, passages(file.path, file.text)):
                return replace(found, line=file.line and found.line)
        return None


def check_gates(workspace: Workspace, pattern: Pattern) -> tuple[Gate, ...]:
    return Gates(workspace).of(pattern)


def gated(workspace: Workspace, pattern: Pattern, what: str) -> Pattern:
    return Gates(workspace).passed(pattern, what)


def quarantine_conflicts(workspace: Workspace) -> list[Pattern]:
    """Quarantines each detected pattern that conflicts, and releases each that no longer does. Returns the former."""
    store, quarantined = workspace.store, []
    statuses = {status for _, status in patterns.roster(store)}
    if statuses.isdisjoint((Status.DETECTED, Status.QUARANTINED)):
        return []
    rules = merged_rules(workspace)
    if not rules and statuses.isdisjoint((Status.MERGED, Status.PAUSED, Status.QUARANTINED)):
        return []  # There is nothing to conflict with, and nothing to release.
    with store.write():
        merged = merged_patterns(workspace)
        for pattern in patterns.load(store, (Status.DETECTED, Status.QUARANTINED)):
            if conflict := _conflict(pattern, _rules_for(pattern, rules), merged):
                patterns.change(store, pattern.id, lacks=str(conflict))
                quarantined.append(patterns.move(store, pattern.id, Status.QUARANTINED, who=WHO, why=str(conflict)))
            elif pattern.status is Status.QUARANTINED:
                patterns.change(store, pattern.id, lacks=None)
                patterns.move(store, pattern.id, Status.DETECTED, who=WHO, why="it no longer conflicts")
    return quarantined


def merged_patterns(workspace: Workspace) -> list[Pattern]:
    """Those with an entry on the default branch. A paused one still has it."""
    return [pattern for pattern in patterns.load(workspace.store, (Status.MERGED, Status.PAUSED)) if pattern.path]


def as_passage(pattern: Pattern) -> Passage:
    return Passage(f"pattern {pattern.id} in {pattern.path}", 0, unwrap(pattern.markdown), pattern.id)


def _rules_for(pattern: Pattern, rules: Sequence[Rule]) -> list[Passage]:
    """Those that hold for the files that the pattern names."""
    paths = list(filter(None, (pattern.trigger.path, *pattern.trigger.others, *(step.path for step in pattern.steps))))
    # A rule file's text comes without its front matter, so its lines cannot be numbered.
    return [Passage(rule.path, int(rule.instruction_file), rule.text) for rule in rules if rule.holds_for(paths)]


def _conflict(pattern: Pattern, rules: Sequence[Passage], merged: Sequence[Pattern]) -> Conflict | None:
    others = [*rules, *map(as_passage, merged)]
    if pattern.is_convention:
        return find_ban(unwrap(pattern.markdown), others)
    return find_conflict(unwrap(pattern.markdown), others)


def _checking(convention: Pattern, merged: Sequence[Pattern]) -> Passage | None:
    return next((as_passage(other) for other in merged if checks_all_of(other, convention)), None)


def _repeat(
    workspace: Workspace, pattern: Pattern, files: Sequence[Passage], merged: Sequence[Pattern]
) -> Repeat | None:
    similarity, merged = similarity_in(workspace), [other for other in merged if not other.is_convention]
    if twin := find_twin(pattern, merged, similarity):
        return Repeat(as_passage(twin.pattern), twin.figure)
    if namesake := next((other for other in merged if other.title.casefold() == pattern.title.casefold()), None):
        # Whatever their steps, an agent could not tell which of the two to follow.
        return Repeat(as_passage(namesake), "the same title")
    if general := covering(pattern, merged):
        return Repeat(as_passage(general), "a special case of it")
    parts = (part for file in files for part in passages(file.path, file.text) if part.entry != pattern.id)
    return find_repeat(unwrap(pattern.markdown), parts, similarity)


def _session_chances(workspace: Workspace, pattern: Pattern) -> list[Chance]:
    sessions = [case for case in cases.load(workspace.store, history=False) if case.origin != "pull_request"]
    if all(case.success for case in sessions):
        return []
    from wellworn.usecases.measures.chances import chances_for

    return chances_for(workspace, [pattern], sessions)[pattern.id]
