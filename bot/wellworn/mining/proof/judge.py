"""The proof: each claim stands or falls alone, by the independent cases that reproduce it."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from wellworn.mining.claims import KINDS, describe, risk_of
from wellworn.mining.claims.alignment import consensus_order
from wellworn.mining.proof.hearing import recent
from wellworn.mining.proof.origins import origins
from wellworn.mining.thresholds import HIGH_RISK_ACTORS, HIGH_RISK_WITNESSES, MIN_SHARE, MIN_WITNESSES, RECENT
from wellworn.model.case import Case
from wellworn.model.claim import Cause, Claim, Held, Step, hold
from wellworn.model.shapes import PLACEHOLDER
from wellworn.model.templates import SLOT
from wellworn.model.tree import FileTree
from wellworn.safety.loaders import loader_syntax
from wellworn.safety.redact import is_redacted
from wellworn.safety.screen import screen
from wellworn.text.words import Similarity

UNWRITABLE = re.compile("[<>\\x00-\\x1f\ufffd]")
Objection = tuple[Cause, str] | None


@dataclass(frozen=True)
class Today:
    """What is true at the revision mined."""

    tree: FileTree
    exclude: Sequence[str] = ()
    claims_of: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The digests of the claims of each pattern that a case was shown, by its id."""
    similarity: Similarity | None = None
    """Without it, a source is a claim's origin only if it spells the claim out."""

    def excludes(self, path: str) -> bool:
        globs = {form for glob in self.exclude for form in (glob.strip("/"), glob.strip("/").removeprefix("**/"))}
        return any(fnmatchcase(path, glob + rest) for glob in globs for rest in ("", "/*"))


@dataclass(frozen=True)
class Proof:
    steps: list[Step]
    held: list[Held]


class Bar(NamedTuple):
    """How usual a claim must be, among how many of the newest witnesses. No bar lowers the fewest witnesses."""

    share: float = MIN_SHARE
    recent: int = RECENT


def prove(witnesses: Sequence[Case], today: Today) -> Proof:
    """`witnesses` are one trigger's successful, independent cases, newest first."""
    proof = Proof([], [])
    for kind in KINDS:
        heard = [witnesses[index] for index in recent(witnesses, kind.records, lambda case: bool(case.shown))]
        claimed = kind.claims(heard) if heard else []
        verdicts = judge(claimed, heard, today, Bar())
        proof.held.extend(verdict for verdict in verdicts.values() if isinstance(verdict, Held))
        proved = [[claim.key for claim in own if not isinstance(verdicts[claim.key], Held)] for own in claimed]
        proof.steps.extend(verdicts[key] for key in consensus_order(proved))
    return proof


def judge(claimed: Sequence[Sequence[Claim]], heard: list[Case], today: Today, bar: Bar) -> dict[str, Step | Held]:
    """The verdict on each claim, by its key. `claimed` has each heard case's claims of one kind."""
    made = {case.id: {claim.key for claim in own} for case, own in zip(heard, claimed, strict=True)}
    claims = {claim.key: claim for own in reversed(claimed) for claim in own}
    return {key: _verdict(claim, heard, made, today, bar) for key, claim in claims.items()}


def _verdict(claim: Claim, heard: list[Case], made: Mapping[str, set[str]], today: Today, bar: Bar) -> Step | Held:
    unprompted = [case for case in heard if not _had_seen(case, claim, today)][: bar.recent]
    witnesses, of = [case for case in unprompted if claim.key in made[case.id]], len(unprompted)
    if objection := _too_few(len(witnesses), of, bar):
        if not _too_few(sum(claim.key in keys for keys in made.values()), len(heard), bar) and len(heard) > of:
            objection = Cause.ONE_ORIGIN, "its cases had been shown it"
        return hold(_step(claim, witnesses, of), *objection)

    copied = origins(claim, witnesses, today.similarity)
    echoes = list(copied)[1:]  # All that could have copied it are, together, one witness.
    witnesses, of = [case for case in witnesses if case.id not in echoes], of - len(echoes)
    if _too_few(len(witnesses), of, bar):
        names = ", ".join(sorted(set(copied.values()))[:3])
        objection = Cause.ONE_ORIGIN, f"{len(copied)} of its witnesses had read it in {names}"
    step = _step(claim, witnesses, of).but(risk=risk_of(claim))
    objection = objection or _too_risky(step.risk, witnesses) or _no_longer_applies(step, today) or _unfit(step)
    return hold(step, *objection) if objection else step


def _had_seen(case: Case, claim: Claim, today: Today) -> bool:
    return any(claim.digest in today.claims_of.get(pattern_id, ()) for pattern_id in case.shown)


def _too_few(witnesses: int, of: int, bar: Bar) -> Objection:
    if witnesses < MIN_WITNESSES:
        return Cause.TOO_FEW, f"it needs {MIN_WITNESSES}"
    return (Cause.TOO_RARE, f"it needs {bar.share:.0%} of the recent cases") if witnesses / of < bar.share else None


def _too_risky(risk: str | None, witnesses: list[Case]) -> Objection:
    if risk and (len(witnesses) < HIGH_RISK_WITNESSES or _actors(witnesses) < HIGH_RISK_ACTORS):
        return Cause.HIGH_RISK, f"it needs {HIGH_RISK_WITNESSES} witnesses from {HIGH_RISK_ACTORS} actors ({risk})"
    return None


def _actors(witnesses: list[Case]) -> int:
    """Git and a session can know one person by two names, so actors are counted within one or the other.

    Any one of them could have forged all the unverified cases, so those are an actor only where there is no other.
    """
    named = {(case.origin == "history", case.actor) for case in witnesses if case.actor and not case.unverified}
    return max(Counter(in_git for in_git, _ in named).values(), default=1)


def _no_longer_applies(claim: Claim, today: Today) -> Objection:
    if claim.path is None:
        return None
    if today.excludes(claim.path):
        return Cause.EXCLUDED, "the settings leave this path out"
    if gone := today.tree.gone(claim.path, is_new=claim.action == "add"):
        return Cause.OUT_OF_DATE, f"{'the file' if gone == claim.path else 'its folder'} no longer exists"
    return None


def _unfit(step: Step) -> Objection:
    # A placeholder leaves a slot in the key. Brackets that were in the path itself are still there.
    path = PLACEHOLDER.sub(lambda found: found[0] if found[0] in step.key else "", step.path or "")
    if UNWRITABLE.search(path.replace(SLOT, "")):
        return Cause.UNFIT, "a step cannot name such a path as it is"
    if is_redacted(step):
        return Cause.UNFIT, "it held a secret or personal data"
    findings = (*screen(step.whole_text), *loader_syntax(describe(step)))
    return (Cause.UNFIT, findings[0]) if findings else None


def _step(claim: Claim, witnesses: list[Case], of: int) -> Step:
    return Step(**vars(claim), witnesses=len(witnesses), of=of, cases=tuple(case.id for case in witnesses))
