"""Shares of successes, with how sure one can be of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import hypot, sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
ENOUGH = 5
"""The fewest outcomes on each side for a comparison."""


@dataclass(frozen=True)
class Rate:
    count: int
    of: int
    share: float | None
    low: float
    high: float
    """Wilson's 95% interval."""

    def __str__(self) -> str:
        if self.share is None:
            return "not measured"
        return f"{self.count} of {self.of}, {self.share:.0%} ({self.low:.0%} to {self.high:.0%})"


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float
    """Newcombe's 95% interval."""

    def __str__(self) -> str:
        return f"{self.value:+.2f} ({self.low:+.2f} to {self.high:+.2f})"


def rate(results: Iterable[bool]) -> Rate:
    known = list(results)
    count, total = sum(known), len(known)
    if not total:
        return Rate(0, 0, None, 0.0, 1.0)
    return Rate(count, total, count / total, *wilson(count / total, total))


def wilson(share: float, cases: float, z: float = Z) -> tuple[float, float]:
    """The bounds of the true share. Cases may count in part."""
    count = share * cases
    centre = (count + z**2 / 2) / (cases + z**2)
    reach = z * sqrt(count * (1 - share) + z**2 / 4) / (cases + z**2)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def difference(first: Rate, second: Rate) -> Difference | None:
    """How much higher the first is. None with too few outcomes."""
    if first.share is None or second.share is None or min(first.of, second.of) < ENOUGH:
        return None
    value = first.share - second.share
    below = hypot(first.share - first.low, second.high - second.share)
    above = hypot(first.high - first.share, second.share - second.low)
    return Difference(value, value - below, value + above)
