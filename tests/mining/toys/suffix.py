"""A toy kind of claim that a commit can make: its title ends in a tag."""

from wellworn.mining.claims.kind import ClaimKind
from wellworn.model.claim import Claim
from wellworn.text.forms import Form


def _claims_of(case):
    return [Claim(kind="suffix", text=word, key=word) for word in case.task.split()[-1:] if word.startswith("[")]


KIND = ClaimKind(
    "suffix",
    [Form("End the title with {text}")],
    records=lambda case: True,
    claims=lambda cases: list(map(_claims_of, cases)),
    key=lambda claim: claim.text,
)
