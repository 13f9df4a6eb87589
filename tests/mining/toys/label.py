"""A toy kind of claim: the work was given a label."""

from wellworn.mining.claims.kind import ClaimKind
from wellworn.model.claim import Claim
from wellworn.text.forms import Form

KIND = ClaimKind(
    "label",
    [Form("Label it {text}")],
    records=lambda case: case.origin != "history",
    claims=lambda cases: [[Claim(kind="label", text=tag, key=tag) for tag in case.tags] for case in cases],
    key=lambda claim: claim.text,
)
