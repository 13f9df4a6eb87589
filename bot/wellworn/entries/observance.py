"""A convention's chances: the changes that set off its trigger, each held against its entry as `check` would."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from wellworn.cases.independence import group, lineages, testimony
from wellworn.entries.chances import Chance, chance_of
from wellworn.entries.duties import duties_of
from wellworn.mining.claims import file, written_step
from wellworn.mining.ledger import Ledger
from wellworn.mining.match import Match
from wellworn.mining.obligation import Existing, asked, causes, for_its_type, is_titled_for, unmet
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.duty import Change, Duty, Need
from wellworn.model.pattern import Pattern
from wellworn.model.tree import FileTree


@dataclass(frozen=True)
class Observance(Match):
    @property
    def followed(self) -> bool | None:
        """False only where `check` would have warned. To leave out a usual step says nothing either way."""
        return False if any(not step.usually for step in self.missed) else bool(self.done) or None


def observed(conventions: Sequence[Pattern], cases: Sequence[Case], tree: FileTree) -> dict[str, list[Chance]]:
    """By pattern id, oldest first. Like mining, it takes no notice of a change that touches everything."""
    ledger, lineage = Ledger(cases, tree), lineages(cases)
    row_of = {case.id: row for row, case in enumerate(ledger.cases)}
    kin: dict[Hashable, list[Case]] = defaultdict(list)
    for case in ledger.cases:
        kin[lineage[case.id]].append(case)
    found = {}
    for pattern in conventions:
        duties = duties_of(pattern.id, pattern.title, pattern.markdown)
        changes = zip(ledger.cases, ledger.changes, strict=True)
        firing = {lineage[case.id] for case, change in changes if any(_causes(duty, change) for duty in duties)}
        # Another commit of the same pull request or session may bring what the first one lacked.
        witnesses = group([case for label in firing for case in kin[label]], lineage)
        seen = (chance_of(one, _observance(duties, one, ledger.before(row_of[one[-1].id]))) for one in witnesses)
        found[pattern.id] = sorted(seen, key=lambda chance: (chance.time, chance.case))
    return found


def _causes(duty: Duty, change: Change) -> list[str]:
    return causes(duty.when, change) if is_titled_for(duty.when, change) else []


def _observance(duties: Sequence[Duty], cases: list[Case], existing: Existing) -> Observance:
    change = Change(testimony(cases).change.files, tuple(case.task for case in cases))
    is_met: dict[Need, bool] = {}
    for duty in duties:
        caused = _causes(duty, change)
        for need in for_its_type(duty.needs, change):
            shapes = asked(duty.when, need, change, caused, existing)
            if any(existing(shape) or not need.every for shape in shapes):
                is_met[need] = is_met.get(need, True) and not any(unmet(need, shapes, change, existing))
    done, missed = (tuple(_step(need) for need, met in is_met.items() if met is side) for side in (True, False))
    return Observance(done, missed)


def _step(need: Need) -> Step:
    return written_step(kind=file.KIND.name, action="add" if need.adds else "modify", **need._asdict())
