"""How many witnesses a claim needs. No flag or setting lowers these."""

MIN_WITNESSES = 3
MIN_SHARE = 0.7
RECENT = 12
HIGH_RISK_WITNESSES = 5
HIGH_RISK_ACTORS = 2
LINES_PER_FIX = 16
LINES_PER_RECIPE_FILE = 2
OPTIONAL_BELOW = 0.8
FOLLOWED = 0.6
NEIGHBOURS = 7
LEAST_WORTH = 0.6
FILE_NEWS = 0.5
HOPED_LINES = 2
SURE_Z = 1.28
HALF_LIFE_DAYS = 730
NEAR_MISSES = 10
PASTED_FROM = 80


def quorum(cases: int) -> int:
    """The fewest of this many independent cases that prove a claim."""
    return max(MIN_WITNESSES, -(-round(MIN_SHARE * 100) * cases // 100))
