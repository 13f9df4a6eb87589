"""`rewrite` claims: a command fails as it is usually typed, and works when it is typed another way."""

import re
from collections.abc import Iterator

from wellworn.cases.shell.calls import Call, calls
from wellworn.cases.shell.respelling import Part, Respelling, instead, retries
from wellworn.mining.claims.command import STAND_IN
from wellworn.mining.claims.kind import ClaimKind
from wellworn.model.claim import NAMED_PLACEHOLDER, Claim
from wellworn.safety.risk import CHECK_OFF, risk_of_action
from wellworn.text.forms import Form
from wellworn.text.shared_words import GAP

SAFEGUARDS = frozenset("--check --dry-run --frozen --frozen-lockfile --immutable --locked --strict".split())


def claim_of(working: str, failing: str) -> Claim:
    claim = Claim(kind=KIND.name, text=working, trigger=failing, key="")
    change = respelling_of(claim)
    return claim.but(key=_key(claim), every=bool(change and change.part is Part.ARGUMENTS))


def respelling_of(claim: Claim) -> Respelling | None:
    """What its two commands differ in. None for another kind of claim, or if either is not one command."""
    if claim.kind != KIND.name:
        return None
    failing, working = (list(_calls(text or "")) for text in (claim.trigger, claim.text))
    if len(failing) != 1 or len(working) != 1:
        return None
    return next(retries(*failing, *working), instead(*failing, *working)).respelling


def _calls(text: str) -> Iterator[Call]:
    def restored(words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(re.sub(rf"{STAND_IN}_([\w-]+)", r"<\1>", word) for word in words)

    for call in calls(NAMED_PLACEHOLDER.sub(rf"{STAND_IN}_\1", text)):
        yield Call(restored(call.words), restored(call.variables), call.folder)


def _key(claim: Claim) -> str:
    """Only the difference, since later witnesses may have less of the command in common."""
    respelling = respelling_of(claim)
    return respelling.key if respelling else " ".join(f"{claim.trigger} => {claim.text}".split())


def _risk(claim: Claim) -> str | None:
    dropped = set((claim.trigger or "").split()) - set((claim.text or "").split())
    return risk_of_action(claim.text or "") or (CHECK_OFF if dropped & SAFEGUARDS else None)


KIND = ClaimKind(
    "rewrite",
    [
        Form("Run {text:command} once for each name, instead of {trigger:command}", every=True),
        Form("Run {text:command} instead of {trigger:command}"),
    ],
    # Its claims are found together with their error, in `mining/lessons/`.
    records=lambda case: False,
    claims=lambda cases: [[] for _ in cases],
    key=_key,
    risk=_risk,
    wording=lambda claim: NAMED_PLACEHOLDER.split((claim.text or "").removesuffix(GAP))[::2],
    is_note=True,
)
