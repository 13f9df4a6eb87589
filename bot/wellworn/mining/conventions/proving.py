"""Puts a convention through the proof, and makes its pattern."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from posixpath import basename

from wellworn.cases.independence import Group, group, testimony
from wellworn.mining.claims import file
from wellworn.mining.conventions.doubts import why_aside
from wellworn.mining.conventions.fragments import fragment_shapes
from wellworn.mining.conventions.joining import Convention
from wellworn.mining.conventions.pages import listed_among, mostly
from wellworn.mining.conventions.reach import lists_nearly_all, lists_pages, pages_of, redrawn
from wellworn.mining.conventions.rule import Rule
from wellworn.mining.conventions.sense import Kind
from wellworn.mining.conventions.titles import title_of
from wellworn.mining.conventions.weighed import Weighed
from wellworn.mining.ledger import Changes, Ledger, rows
from wellworn.mining.proof.judge import Bar, Today, judge
from wellworn.mining.selection.draft import with_evidence
from wellworn.mining.selection.keys import keys_that_hold
from wellworn.mining.thresholds import (
    ALWAYS,
    HIGH_RISK_WITNESSES,
    MIN_SHARE,
    SURE_Z,
    USUALLY,
)
from wellworn.model.case import Action
from wellworn.model.claim import Claim, Held, Step
from wellworn.model.duty import When
from wellworn.model.file_roles import FRAGMENT
from wellworn.model.pattern import Pattern
from wellworn.model.rates import wilson
from wellworn.model.shapes import fixed_folder, is_open
from wellworn.model.status import Status
from wellworn.model.trigger import Trigger
from wellworn.text.conditions import condition


@dataclass(frozen=True)
class Court:
    ledger: Ledger
    today: Today
    lineage: Mapping[str, Hashable]
    texts: Mapping[str, str] = field(default_factory=dict)
    """Of the files that may list new ones."""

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
    worth = max(one.worth for one in convention.rules)
    convention = redrawn(convention, court.ledger, court.texts)
    whens, steps, held = convention.whens, [], []
    for one in convention.rules:
        verdict = court.verdict(claim_of(one.rule, court.ledger), one.rule)
        if isinstance(verdict, Held):
            held.append(verdict)
            continue
        is_sure = one.always_holds and wilson(verdict.share, verdict.of, SURE_Z)[0] >= ALWAYS.sure
        is_generated = one.kind is Kind.GENERATED
        step = verdict.but(usually=not is_sure, always_for=one.always_for, generated=is_generated)
        steps.append((one, _with_details(step.but(registers=one.registers), one, convention, court)))
    if not steps:
        return None
    best, surest = max(steps, key=lambda pair: pair[1].share) if convention.is_mutual else steps[0]
    if convention.is_mutual and any(step.usually for _, step in steps):
        steps = [(one, step.but(usually=True)) for one, step in steps]  # None of them is needed more than the others.

    def is_fit(when: When) -> bool:
        return not any(isinstance(court.verdict(file_claim(p), best.rule), Held) for p in (when.path, *when.excepting))

    whens = tuple(filter(is_fit, whens))
    if len(whens) < (len(convention.whens) if convention.is_mutual else 1):
        return None
    groups = court.witnesses(reduce(or_, (one.rule.kept for one, _ in steps)))
    outputs = [step.path or "" for _, step in steps if step.generated]
    pattern = Pattern(
        id="",
        markdown="",
        status=Status.DETECTED,
        trigger=Trigger.of(*whens),
        title=title_of(whens, best.kind, best.rule.need.path, convention.is_mutual, outputs),
        when=condition(*whens),
        steps=tuple(sorted((step for _, step in steps), key=lambda step: (step.generated, step.usually))),
        held=tuple(held),
        aside=why_aside(convention, best, surest, court.ledger),
        rank=round(worth, 3),
    )
    return with_evidence(pattern, list(map(testimony, groups)), [case for cases in groups for case in cases])


def _with_details(step: Step, one: Weighed, convention: Convention, court: Court) -> Step:
    """What a newcomer needs besides the path: how a fragment is named, and where a page is listed."""
    when, need = convention.whens[0], one.rule.need.path
    if one.kind is Kind.CHANGELOG and step.action == "add":
        shapes = fragment_shapes(one.rule, court.ledger).items()
        verdicts = (court.verdict(file_claim(shape, "add"), replace(one.rule, kept=kept), 0) for shape, kept in shapes)
        return step.but(named=tuple({basename(own.path or ""): None for own in verdicts if not isinstance(own, Held)}))
    if lists_pages(convention) and one is convention.rules[0]:
        pages, root = pages_of(when, court.ledger), fixed_folder(when.path)
        keys = keys_that_hold(
            need, court.texts.get(need, ""), lambda own: mostly(listed_among(pages, root, own), pages)
        )
        usually = step.usually and not lists_nearly_all(convention, court.ledger, court.texts)
        return step.but(within=keys, usually=usually, lists=not step.registers)
    return step


def claim_of(rule: Rule, ledger: Ledger) -> Claim:
    """It says to create a file where that is what most changes did."""
    files, changes = ledger.files_of(rule.need.path), [ledger.changes[row].files for row in rows(rule.kept)]
    adding = sum(any(action == "add" and path in files for path, action in own.items()) for own in changes)
    # Others edit a fragment that is there, or a release deletes them all. Notes for each version are mostly edited.
    is_made = adding >= (0.5 if FRAGMENT.search(rule.need.path) else MIN_SHARE) * len(changes)
    is_new = is_open(rule.need.path) and not rule.need.every and is_made
    return file_claim(rule.need.path, "add" if is_new else "modify", every=rule.need.every)


def file_claim(path: str, action: Action = "modify", *, every: bool = False) -> Claim:
    claim = Claim(kind=file.KIND.name, action=action, path=path, every=every, key="")
    return claim.but(key=file.key(claim))
