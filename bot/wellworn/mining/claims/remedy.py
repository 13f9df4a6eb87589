"""`remedy` claims: a set-up step, or a linter's own fixer, after which the command that failed works."""

from wellworn.mining.claims.command import key_of_text, wording
from wellworn.mining.claims.kind import ClaimKind
from wellworn.model.claim import Claim
from wellworn.text.forms import Form
from wellworn.text.shared_words import GAP


def claim_of(command: str) -> Claim:
    claim = Claim(kind=KIND.name, text=command, key="")
    return claim.but(key=KIND.key(claim))


KIND = ClaimKind(
    "remedy",
    [Form("Run {text:command}, then try again")],
    # Its claims are found together with their error, in `mining/lessons/`.
    records=lambda case: False,
    claims=lambda cases: [[] for _ in cases],
    key=lambda claim: key_of_text((claim.text or "").removesuffix(f" {GAP}")),
    wording=wording,
    is_note=True,
)
