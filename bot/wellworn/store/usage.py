"""The counts of the deliveries that were pruned, by day."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import groupby

from pydantic import Field

from wellworn.model.base import LONG_AGO, Model
from wellworn.model.delivery import Delivery
from wellworn.model.usage import Usage
from wellworn.store import marks
from wellworn.store.damage import read_mark
from wellworn.store.database import Store

MARK = "pruned deliveries"


class Days(Model):
    days: dict[date, Usage] = Field(default_factory=dict)


def add(store: Store, deliveries: Sequence[Delivery]) -> None:
    if deliveries:
        with store.write():
            days = _days(store)
            for day, own in groupby(deliveries, lambda one: one.time.date()):
                days[day] = days.get(day, Usage()) + Usage.of(list(own))
            marks.put(store, MARK, Days(days=days).model_dump_json())


def total(store: Store, since: datetime = LONG_AGO) -> Usage:
    return sum((usage for day, usage in _days(store).items() if day >= since.date()), Usage())


def _days(store: Store) -> dict[date, Usage]:
    return (read_mark(store, MARK, Days.model_validate_json) or Days()).days
