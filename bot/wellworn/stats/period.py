"""Reads the start of a period, as `--since` gives it."""

import re
from datetime import datetime, timedelta

from wellworn.errors import InputError
from wellworn.model.base import LONG_AGO, as_utc

LENGTH = re.compile(r"(\d{1,5}) ?(h|hour|d|day|w|week|m|month|y|year)s?(?: ago)?", re.ASCII)
DAYS = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}


def start_of(period: str, now: datetime) -> datetime:
    """A length such as `7d`, or a date. A time with no zone is UTC."""
    text = period.strip()
    if length := LENGTH.fullmatch(text.lower()):
        return now - min(timedelta(days=int(length[1]) * DAYS[length[2][0]]), now - LONG_AGO)
    try:
        start = as_utc(datetime.fromisoformat(text.upper().replace("/", "-")))
    except (ValueError, OverflowError):
        raise InputError(
            f"'{period}' is not a period. Give a length such as 7d, 2w or 3m, or a date: 2026-01-31."
        ) from None
    if start > now:
        raise InputError(f"'{period}' is in the future.")
    return max(start, LONG_AGO)
