"""Puts a convention through the proof, and makes its pattern."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import or_
from posixpath import basename

from wellworn.cases.independence import Group, group, testimony
from wellworn.mining.claims import file
from wellworn.mining.conventions.joining import Convention
from wellworn.mining.conventions.rule import Rule
from wellworn.mining.conventions.sense import Kind
from wellworn.mining.conventions.titles import title_of
from wellworn.mining.conventions.weighed import Weighed
from wellworn.mining.ledger import Changes, Ledger, rows
from wellworn.mining.proof.judge import Bar, Today, judge
from wellworn.mining.selection.draft import with_evidence
from wellworn.mining.thresholds import (
    ALWAYS,
    CLEARLY_NEW,
    HIGH_RISK_WITNESSES,
    MIN_SHARE,
    PROPOSED_FROM,
    RECENT,
    SURE_Z,
    USUALLY,
)
from wellworn.model.case import Action
from wellworn.model.claim import Claim, Held, Step
from wellworn.model.duty import When
from wellworn.model.file_roles import INDEX
from wellworn.model.pattern import Pattern
from wellworn.model.rates import wilson
from wellworn.model.shapes import is_open
from wellworn.model.status import Status
from wellworn.model.trigger import Trigger
from wellworn.text.conditions import condition

FEW_CASES = "too few cases show it to rule out chance"
PLAIN = "anyone who works on these files would see it"
EXCEPTIONS = "some changes did without it, and wellworn cannot say when it applies"
TOGETHER = "these files often change together, but nothing shows that one needs the other"
A_PART = "it is one step of a larger task, and would pass for the whole"


@dataclass(frozen=True)
class Court:
    ledger: Ledger
    today: Today
    lineage: Mapping[str, Hashable]

    def witnesses(self, changes: Changes) -> list[Group]:
        """Whoever makes a branch can make up its commits and their authors, so a few merges count as themselves."""
        cases = [self.ledger.cases[row] for row in rows(changes)]
        merges = {case.id: self.ledger.arrivals.get(case.id, self.lineage[case.id]) for case in cases}
        return group(cases, merges if len(set(merges.values())) < HIGH_RISK_WITNESSES else self.lineage)

    def verdict(self, claim: Claim, rule: Rule, share: float = USUALLY.share) -> Step | Held:
        kept = {self.ledger.cases[row].id for row in rows(rule.kept)}
        keeping = {cases[0].id: cases for cases in self.witnesses(rule.kept)}
        groups = [*keeping.values(), *self.witnesses(rule.tried ^ rule.kept)]
        claimed = [[claim] if cases[0].id in kept else [] for cases in groups]
        return judge(claimed, list(map(testimony, groups)), self.today, Bar(share, len(groups)))[claim.key]


def proved(convention: Convention, court: Court) -> Pattern | None:
    """Still without id and text. None if it has no step, or a trigger that cannot be published."""
    whens, steps, held, worth = convention.whens, [], [], 0.0
    for one in convention.rules:
        verdict = court.verdict(claim_of(one.rule, court.ledger), one.rule)
        if isinstance(verdict, Held):
            held.append(verdict)
            continue
        is_sure = one.always_holds and wilson(verdict.share, verdict.of, SURE_Z)[0] >= ALWAYS.sure
        steps.append(
            (
                one,
                verdict.but(
                    usually=not is_sure,
                    always_for=one.always_for,
                    generated=one.kind is Kind.GENERATED,
                    registers=one.registers,
                ),
            )
        )
        worth = max(worth, one.worth)
    if not steps:
        return None
    best, surest = max(steps, key=lambda pair: pair[1].share) if convention.is_mutual else steps[0]

    def is_fit(when: When) -> bool:
        return not any(isinstance(court.verdict(file_claim(p), best.rule), Held) for p in (when.path, *when.excepting))

    whens = tuple(filter(is_fit, whens))
    if len(whens) < (len(convention.whens) if convention.is_mutual else 1):
        return None
    groups = court.witnesses(reduce(or_, (one.rule.kept for one, _ in steps)))
    pattern = Pattern(
        id="",
        markdown="",
        status=Status.DETECTED,
        trigger=Trigger.of(*whens),
        title=title_of(whens, best.kind, best.rule.need.path, convention.is_mutual),
        when=condition(*whens),
        steps=tuple(sorted((step for _, step in steps), key=lambda step: (step.generated, step.usually))),
        held=tuple(held),
        aside=_why_aside(best, surest, convention.is_mutual),
        rank=round(worth, 3),
    )
    return with_evidence(pattern, list(map(testimony, groups)), [case for cases in groups for case in cases])


def _why_aside(best: Weighed, step: Step, is_mutual: bool) -> str | None:
    """Where tests go and what an index exports are plain to see. A rule with exceptions needs a person's words."""
    unsure = EXCEPTIONS if step.witnesses < step.of else FEW_CASES
    if best.kind is Kind.COMPANION:
        is_far = best.trigger.path.partition("/")[0] != (step.path or "").partition("/")[0]
        if not is_far or is_open(best.trigger.path):
            return TOGETHER
        return unsure if step.usually else FEW_CASES if step.witnesses < RECENT else None
    if best.kind is Kind.TWIN and best.trigger.adds and not is_mutual:
        return A_PART
    if best.kind in (Kind.COUPLING, Kind.ATTENDANT):
        return TOGETHER
    if best.kind.value <= 1 or (best.kind is Kind.REGISTRATION and INDEX.match(basename(step.path or ""))):
        return PLAIN
    if step.witnesses < PROPOSED_FROM:
        return FEW_CASES
    is_usual = step.share >= CLEARLY_NEW and (is_mutual or best.kind is Kind.REGISTRATION)
    return unsure if step.usually and not is_usual and not step.always_for else None


def claim_of(rule: Rule, ledger: Ledger) -> Claim:
    """It says to create a file where that is what most changes did."""
    files, changes = ledger.files_of(rule.need.path), [ledger.changes[row].files for row in rows(rule.kept)]
    adding = sum(any(action == "add" and path in files for path, action in own.items()) for own in changes)
    is_new = is_open(rule.need.path) and not rule.need.every and adding >= MIN_SHARE * len(changes)
    return file_claim(rule.need.path, "add" if is_new else "modify", every=rule.need.every)


def file_claim(path: str, action: Action = "modify", *, every: bool = False) -> Claim:
    claim = Claim(kind=file.KIND.name, action=action, path=path, every=every, key="")
    return claim.but(key=file.key(claim))
