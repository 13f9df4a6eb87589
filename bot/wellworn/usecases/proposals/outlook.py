"""What `propose` would do with each pattern, worked out with no token or network."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from wellworn.errors import ProposeError
from wellworn.forge.evidence import UNVERIFIED
from wellworn.forge.lesson_body import cure, one_persons
from wellworn.gates.conventions import checks_all_of
from wellworn.gates.measures import NOVELTY
from wellworn.model.pattern import Pattern
from wellworn.model.status import WITHDRAWN, Status
from wellworn.report.findings import Findings, Outlook, Reading, Standing
from wellworn.report.sentences import why_failed, why_withdrawn
from wellworn.skills.snapshot import Snapshot
from wellworn.store import cases, patterns, proposals
from wellworn.text.markdown import one_line
from wellworn.usecases.default_branch.copies import withheld_from
from wellworn.usecases.default_branch.entries import known_snapshot
from wellworn.usecases.measures.gates import Gates
from wellworn.usecases.proposals.bundling import carrier
from wellworn.usecases.proposals.planning import placed
from wellworn.usecases.proposals.sharing import with_pins
from wellworn.usecases.proposals.welcome import why_unwelcome
from wellworn.usecases.workspace import Workspace

if TYPE_CHECKING:
    from wellworn.usecases.patterns.detect import Detection


def findings_of(workspace: Workspace, detection: "Detection", forecast: "Forecast | None" = None) -> Findings:
    """Of every stored pattern, so those that were merged, taught or imported are told of too."""
    git, changes = workspace.git, cases.count(workspace.store).get("history", 0)
    reading = Reading(
        commit=detection.commit,
        time=datetime.fromtimestamp(git.commit_time(detection.commit), UTC),
        changes=changes,
        tasks=max(0, detection.cases - changes),
        cut_at=detection.cut_at,
        is_shallow=not detection.cut_at and git.is_shallow(),
    )
    forecast, found = forecast or Forecast(workspace), list[Outlook]()
    for pattern in patterns.load(workspace.store):
        found.append(forecast.of(pattern, [one.pattern for one in found if one.standing is Standing.READY]))
    found.sort(key=lambda one: list(Standing).index(one.standing))
    return Findings(workspace.name, reading, detection.smallest_cluster, found)


class Forecast:
    """Reads the skills, the guides and the proposals once, for any number of patterns."""

    def __init__(self, workspace: Workspace, gates: Gates | None = None) -> None:
        self._workspace, self._proposals = with_pins(workspace), proposals.load(workspace.store)
        self._given_gates = gates

    @cached_property
    def _gates(self) -> Gates:
        return self._given_gates or Gates(self._workspace)

    @cached_property
    def _snapshot(self) -> Snapshot | None:
        return known_snapshot(self._workspace)

    @cached_property
    def _unwelcome(self) -> str | None:
        return why_unwelcome(self._workspace)

    def of(self, pattern: Pattern, ready: Sequence[Pattern] = ()) -> Outlook:
        """`ready` are the better ones that would be proposed."""
        if pattern.status is Status.CANDIDATE:
            return Outlook(pattern, Standing.SHORT, pattern.lacks or "too few cases reproduce it")
        if pattern.status in WITHDRAWN:
            return Outlook(pattern, Standing.BARRED, why_withdrawn(pattern), pattern.path)
        if pattern.status is Status.MERGED:
            return Outlook(pattern, Standing.MERGED, path=pattern.path)
        if pattern.status is Status.PROPOSED:
            pending = carrier(pattern, [one for one in self._proposals if one.state == "open"])
            return Outlook(pattern, Standing.OPEN, path=pending.path if pending else None, proposal=pending)
        return self._of_detected(pattern, ready)

    def _of_detected(self, pattern: Pattern, ready: Sequence[Pattern]) -> Outlook:
        if failed := [gate for gate in self._gates.of(pattern) if gate.passed is False]:
            is_written = failed[0].name == NOVELTY
            return Outlook(pattern, Standing.WRITTEN if is_written else Standing.BARRED, why_failed(failed[0]))
        why = self._why_not_unasked(pattern, ready)
        outlook = Outlook(pattern, Standing.ASKED if why else Standing.READY, why)
        if not self._snapshot:
            return outlook  # A skill repository's files are unknown until the first `sync`.
        try:
            pattern, target = placed(self._workspace, pattern, self._snapshot)
        except ProposeError as error:
            return Outlook(pattern, Standing.BARRED, str(error).replace(f"Pattern {pattern.id} ", "it ", 1))
        return replace(outlook, pattern=pattern, path=target.file.path, is_new_file=target.is_new)

    def _why_not_unasked(self, pattern: Pattern, ready: Sequence[Pattern]) -> str:
        if earlier := carrier(pattern, self._proposals):
            return f"it was proposed before, in {earlier.url or earlier.branch}"
        if pattern.id in withheld_from(self._workspace.store):
            return "it has an entry already, in skills that this repository may not read"
        if aside := pattern.aside or self._gates.aside(pattern) or self._unwelcome:
            return aside
        if pattern.is_convention and any(one.is_convention and checks_all_of(one, pattern) for one in ready):
            return "a better convention asks for the same files"
        return "" if self._workspace.settings.proposals.enabled else "`proposals.enabled` is off in the settings"

    def cautions(self, pattern: Pattern) -> list[str]:
        """What to know before merging it."""
        witnessed = cases.find(self._workspace.store, [witness.case for witness in pattern.witnesses])
        cause = self._gates.cause_of(pattern)
        advice = cure(can_mend=self._gates.can_be_mended(cause)) if cause else ""
        found = [
            f"{cause.place} causes this error: “{one_line(cause.text)}” {advice}" if cause else "",
            one_persons(pattern),
            UNVERIFIED * any(case.unverified for case in witnessed.values()),
        ]
        return list(filter(None, found))
