"""Measures a pattern against the gates, and quarantines the patterns that conflict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from wellworn.entries.chances import Chance
from wellworn.errors import ProposeError
from wellworn.gates import measures as gates
from wellworn.gates.conflicts import Conflict, find_ban, find_conflict
from wellworn.gates.conventions import checks_all_of
from wellworn.gates.duplicates import Repeat, find_repeat
from wellworn.gates.guides import calling_generated, find_guide
from wellworn.gates.lessons import causing, giving, is_in_a_tools_block, what_it_asks
from wellworn.gates.passages import Passage, passages
from wellworn.gates.remarks import find_remark
from wellworn.gates.statements import stated_in
from wellworn.gates.twins import covering, find_twin
from wellworn.model.case import Case
from wellworn.model.pattern import Gate, Pattern
from wellworn.model.rule import Rule
from wellworn.model.status import Status
from wellworn.skills.entry import blanking_entries, unwrap
from wellworn.sources.guides import Pages, is_for_everyone, read_guides
from wellworn.store import cases, patterns
from wellworn.usecases.default_branch.entries import read_skills
from wellworn.usecases.measures.similarity import similarity_in
from wellworn.usecases.rules import merged_rules
from wellworn.usecases.workspace import Workspace

WHO = "gates"


class Gates:
    """Reads the rules, the skills, the sessions and the merged patterns once, for any number of patterns."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._rules, self._merged = workspace, merged_rules(workspace), merged_patterns(workspace)
        self._skills = [Passage(skill.path, 1, skill.text) for skill in read_skills(workspace)]

    @cached_property
    def _sessions(self) -> list[Case]:
        return [case for case in cases.load(self._workspace.store, history=False) if case.origin != "pull_request"]

    @cached_property
    def _guides(self) -> list[Passage]:
        git = self._workspace.clone
        commit = git.default_tip() if git else None
        return [Passage(path, 1, text) for path, text in read_guides(git, commit).items()] if git and commit else []

    @cached_property
    def _pages(self) -> Pages | None:
        git = self._workspace.clone
        return Pages(git, commit) if git and (commit := git.default_tip()) else None

    def _pages_about(self, pattern: Pattern) -> Iterator[Passage]:
        for path, text in self._pages.about(pattern.title).items() if self._pages else ():
            yield Passage(path, 1, text)

    @cached_property
    def _for_any_task(self) -> list[Passage]:
        """What people wrote that is read whatever the task, with instruction files first."""
        rules = [_as_written(rule) for rule in self._rules if rule.holds_for(())]
        guides = [guide for guide in self._guides if is_for_everyone(guide.path)]
        files = {file.path: file for file in (*rules, *guides, *self._skills)}.values()
        return [replace(file, text=blanking_entries(file.text)) for file in files]

    def _guide_to(self, pattern: Pattern, written: Sequence[Passage]) -> Repeat | None:
        if any(other.id == pattern.id for other in self._merged):
            return None  # People chose to keep this entry beside their guide, so it may be revised.
        guides = list({file.path: file for file in (*written, *self._guides)}.values())
        guide = find_guide(pattern, guides) or find_remark(pattern, guides, self._pages_about(pattern))
        return Repeat(guide.passage, guide.figure) if guide else None

    def of(self, pattern: Pattern) -> tuple[Gate, ...]:
        workspace, settings, rules = self._workspace, self._workspace.settings.upkeep, _rules_for(pattern, self._rules)
        merged, written = [other for other in self._merged if other.id != pattern.id], [*self._skills, *rules]
        if pattern.is_convention:
            novelty = gates.unchecked_gate(_checking(pattern, merged), len(merged))
        elif pattern.is_lesson:
            twin = find_twin(pattern, merged, similarity_in(workspace))
            repeat = Repeat(as_passage(twin.pattern), twin.figure) if twin else None
            novelty = gates.novelty_gate(repeat, len(self._for_any_task), None if twin else self.statement_of(pattern))
        else:
            repeat = _repeat(workspace, pattern, written, merged) or self._guide_to(pattern, written)
            novelty = gates.novelty_gate(repeat, len({file.path for file in (*written, *self._guides)}))
        conflict = _conflict(pattern, rules, merged)
        if not conflict and (said := calling_generated(pattern, [*rules, *self._guides])):
            conflict = Conflict(f"Edit `{said[1]}`", said[0])
        return (
            gates.witnesses_gate(pattern),
            gates.confidence_gate(pattern, settings.min_confidence),
            gates.lift_gate(_session_chances(workspace, pattern, self._sessions), settings.min_lift),
            gates.conflict_gate(conflict, len(rules), len(merged)),
            novelty,
        )

    def passed(self, pattern: Pattern, what: str, beside: Sequence[Pattern] = (), *, asked: bool = True) -> Pattern:
        """The pattern with its gates, if it passes them and adds to those `beside` it. A refusal calls it `what`."""
        checked = self.of(pattern)
        if failed := [f"{gate.name}: {gate.figure}" for gate in checked if gate.passed is False]:
            raise ProposeError(f"{what} {pattern.id} does not pass the gates. {'; '.join(failed)}.")
        if same := next((other for other in beside if checks_all_of(other, pattern)), None):
            raise ProposeError(f"{what} {pattern.id} checks nothing that {same.id} does not.")
        if not asked and (aside := self.aside(pattern)):
            raise ProposeError(f"{what} {pattern.id} is proposed only if you ask, since {aside}.")
        return pattern.but(gates=checked)

    def aside(self, pattern: Pattern) -> str | None:
        """Why a lesson is proposed only when a person asks."""
        return _given_already(self.statement_of(pattern)) if pattern.is_lesson else None

    def cause_of(self, pattern: Pattern) -> Passage | None:
        """The line of a guide that causes a lesson's error."""
        return causing(pattern, self._for_any_task) if pattern.is_lesson else None

    def can_be_mended(self, cause: Passage) -> bool:
        return not is_in_a_tools_block(cause, self._for_any_task)

    def statement_of(self, pattern: Pattern) -> Passage | None:
        """Where a guide or a skill gives a convention or a lesson in prose."""
        if not pattern.is_convention:
            return giving(pattern, self._for_any_task) if pattern.is_lesson else None
        others = (guide for guide in self._guides if all(guide.path != rule.path for rule in self._rules))
        for file in (*_rules_for(pattern, self._rules), *self._skills, *others):
            if found := stated_in(pattern, passages(file.path, file.text)):
                return replace(found, line=file.line and found.line)
        return None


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


def set_aside_lessons(workspace: Workspace) -> None:
    """Marks each detected lesson that a guide gives, for as long as it does."""
    detected = patterns.load(workspace.store, [Status.DETECTED])
    if lessons := [one for one in detected if one.is_lesson and (one.given_in or not one.aside)]:
        reader = Gates(workspace)
        for lesson in lessons:
            stated = reader.statement_of(lesson)
            if (place := stated.place if stated else None) != lesson.given_in:
                patterns.change(workspace.store, lesson.id, aside=_given_already(stated), given_in=place)


def _given_already(stated: Passage | None) -> str | None:
    return f"it is given already in {stated.place}" if stated else None


def merged_patterns(workspace: Workspace) -> list[Pattern]:
    """Those with an entry on the default branch. A paused one still has it."""
    return [pattern for pattern in patterns.load(workspace.store, (Status.MERGED, Status.PAUSED)) if pattern.path]


def as_passage(pattern: Pattern) -> Passage:
    return Passage(f"pattern {pattern.id} in {pattern.path}", 0, _asked_by(pattern), pattern.id)


def _asked_by(pattern: Pattern) -> str:
    return what_it_asks(pattern) if pattern.is_lesson else unwrap(pattern.markdown)


def _rules_for(pattern: Pattern, rules: Sequence[Rule]) -> list[Passage]:
    """Those that hold for the files that the pattern names."""
    paths = list(filter(None, (pattern.trigger.path, *pattern.trigger.others, *(step.path for step in pattern.steps))))
    return [_as_written(rule) for rule in rules if rule.holds_for(paths)]


def _as_written(rule: Rule) -> Passage:
    # A rule file's text comes without its front matter, so its lines cannot be numbered.
    return Passage(rule.path, int(rule.instruction_file), rule.text)


def _conflict(pattern: Pattern, rules: Sequence[Passage], merged: Sequence[Pattern]) -> Conflict | None:
    others = [*rules, *map(as_passage, merged)]
    if pattern.is_convention:
        return find_ban(unwrap(pattern.markdown), others)
    return find_conflict(_asked_by(pattern), others)


def _checking(convention: Pattern, merged: Sequence[Pattern]) -> Passage | None:
    return next((as_passage(other) for other in merged if checks_all_of(other, convention)), None)


def _repeat(
    workspace: Workspace, pattern: Pattern, files: Sequence[Passage], merged: Sequence[Pattern]
) -> Repeat | None:
    similarity, merged = similarity_in(workspace), [other for other in merged if other.is_recipe]
    if twin := find_twin(pattern, merged, similarity):
        return Repeat(as_passage(twin.pattern), twin.figure)
    if namesake := next((other for other in merged if other.title.casefold() == pattern.title.casefold()), None):
        # Whatever their steps, an agent could not tell which of the two to follow.
        return Repeat(as_passage(namesake), "the same title")
    if general := covering(pattern, merged):
        return Repeat(as_passage(general), "a special case of it")
    parts = (part for file in files for part in passages(file.path, file.text) if part.entry != pattern.id)
    return find_repeat(unwrap(pattern.markdown), parts, similarity)


def _session_chances(workspace: Workspace, pattern: Pattern, sessions: Sequence[Case]) -> list[Chance]:
    # Whether a task succeeds says little of a lesson, which saves a few commands in it.
    if pattern.is_lesson or all(case.success for case in sessions):
        return []
    from wellworn.usecases.measures.chances import chances_for

    return chances_for(workspace, [pattern], sessions)[pattern.id]
