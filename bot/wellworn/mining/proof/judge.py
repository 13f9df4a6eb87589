"""The proof: each claim stands or falls alone, by the independent cases that reproduce it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wellworn.entries.render import describe
from wellworn.mining.claims import KINDS, ClaimKind
from wellworn.mining.claims.alignment import consensus_order
from wellworn.mining.proof.origins import origins
from wellworn.mining.revision import Revision
from wellworn.mining.thresholds import (
    HIGH_RISK_ACTORS,
    HIGH_RISK_WITNESSES,
    MIN_SHARE,
    MIN_WITNESSES,
    RECENT,
    quorum,
    recent,
)
from wellworn.model.case import Case
from wellworn.model.claim import Claim, Held, Step
from wellworn.model.templates import SLOT, fixed_folder
from wellworn.safety.loaders import loader_syntax
from wellworn.safety.redact import is_redacted
from wellworn.safety.risk import risk_of
from wellworn.safety.screen import screen

UNWRITABLE = re.compile("[<>\\x00-\\x1f\ufffd]")
ONE_ORIGIN, OUT_OF_DATE = "one origin", "out of date"


@dataclass(frozen=True)
class Proof:
    steps: list[Step]
    held: list[Held]


def prove(witnesses: Sequence[Case], revision: Revision, kinds: Iterable[ClaimKind] = KINDS) -> Proof:
    """`witnesses` are one cluster's successful, independent cases, newest first."""
    proof = Proof([], [])
    for kind in kinds:
        heard = [witnesses[index] for index in recent(witnesses, kind.records, lambda case: bool(case.shown))]
        claimed = kind.claims(heard) if heard else []
        made = {case.id: {claim.key for claim in own} for case, own in zip(heard, claimed, strict=True)}
        claims = {claim.key: claim for own in reversed(claimed) for claim in own}
        verdicts = {key: _judge(claim, heard, made, revision) for key, claim in claims.items()}
        proof.held.extend(verdict for verdict in verdicts.values() if isinstance(verdict, Held))
        proved = [[claim.key for claim in own if not isinstance(verdicts[claim.key], Held)] for own in claimed]
        proof.steps.extend(verdicts[key] for key in consensus_order(proved))
    return proof


def _judge(claim: Claim, heard: list[Case], made: Mapping[str, set[str]], revision: Revision) -> Step | Held:
    unprompted = [case for case in heard if not revision.had_seen(case, claim)][:RECENT]
    witnesses, of = [case for case in unprompted if claim.key in made[case.id]], len(unprompted)
    if reason := _too_few(len(witnesses), of):
        if not _too_few(sum(claim.key in keys for keys in made.values()), len(heard)) and len(heard) > of:
            reason = f"{ONE_ORIGIN}: its cases had been shown it"
        return Held(**_evidence(claim, witnesses, of), reason=reason)

    copied = origins(claim, witnesses)
    echoes = list(copied)[1:]  # All that could have copied it are, together, one witness.
    witnesses, of = [case for case in witnesses if case.id not in echoes], of - len(echoes)
    risk = risk_of(claim)
    if _too_few(len(witnesses), of):
        names = ", ".join(sorted(set(copied.values()))[:3])
        reason = f"{ONE_ORIGIN}: {len(copied)} of its witnesses had read it in {names}"
    evidence = _evidence(claim, witnesses, of) | {"risk": risk}
    reason = reason or _too_risky(risk, witnesses) or _no_longer_applies(claim, revision)
    reason = reason or _unfit_to_publish(Step(**evidence))
    return Held(**evidence, reason=reason) if reason else Step(**evidence)


def _too_few(witnesses: int, of: int) -> str | None:
    if witnesses < MIN_WITNESSES:
        return f"too few witnesses: it needs {MIN_WITNESSES}"
    if witnesses < quorum(of):
        return f"too rare: it needs {MIN_SHARE:.0%} of the recent cases"
    return None


def _too_risky(risk: str | None, witnesses: list[Case]) -> str | None:
    # Git and a session can know one person by two names, so actors are counted within one or the other.
    named = {(case.origin == "history", case.actor) for case in witnesses if case.actor}
    actors = max(Counter(in_git for in_git, _ in named).values(), default=0)
    if risk and (len(witnesses) < HIGH_RISK_WITNESSES or actors < HIGH_RISK_ACTORS):
        return f"high risk: it needs {HIGH_RISK_WITNESSES} witnesses from {HIGH_RISK_ACTORS} actors ({risk})"
    return None


def _no_longer_applies(claim: Claim, revision: Revision) -> str | None:
    if claim.path is None:
        return None
    if revision.is_excluded(claim.path):
        return "excluded: the settings leave this path out"
    if claim.action != "add" and not revision.has(claim.path):
        return f"{OUT_OF_DATE}: the file no longer exists"
    if fixed_folder(claim.path) not in revision.folders:
        return f"{OUT_OF_DATE}: its folder no longer exists"
    return None


def _unfit_to_publish(claim: Step) -> str | None:
    text = "\n".join(filter(None, (claim.path, claim.text, claim.trigger)))
    if claim.kind == "file" and UNWRITABLE.search(claim.key.replace(SLOT, "")):
        return "unfit to publish: a step cannot name such a path as it is"
    if is_redacted(claim):
        return "unfit to publish: it held a secret or personal data"
    return next((f"unfit to publish: {finding}" for finding in (*screen(text), *loader_syntax(describe(claim)))), None)


def _evidence(claim: Claim, witnesses: list[Case], of: int) -> dict[str, Any]:
    return {**vars(claim), "witnesses": len(witnesses), "of": of, "cases": tuple(case.id for case in witnesses)}
