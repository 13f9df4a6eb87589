"""`file` claims: the case added, changed or deleted a path."""

from collections.abc import Sequence

from wellworn.mining.claims.layout import lay_out
from wellworn.model.case import Case
from wellworn.model.claim import Claim


def records(case: Case) -> bool:
    return bool(case.files) or case.diff is not None


def claims(cases: Sequence[Case]) -> list[list[Claim]]:
    return [
        [Claim(kind="file", action=at.action, path=at.path, key=f"{at.action} {at.key}") for at in places.values()]
        for places in lay_out(cases)
    ]
