"""How much recall was used, as counts that outlive the deliveries."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

from pydantic import Field

from wellworn.model.base import Model
from wellworn.model.delivery import Delivery


class Usage(Model):
    requests: int = 0
    answered: int = 0
    times: Counter[str] = Field(default_factory=Counter)
    """How often each pattern was given."""
    tokens: Counter[str] = Field(default_factory=Counter)

    @classmethod
    def of(cls, deliveries: Sequence[Delivery]) -> Self:
        times, tokens = Counter[str](), Counter[str]()
        for one in deliveries:
            if one.pattern:
                times[one.pattern] += 1
                tokens[one.pattern] += one.tokens
        requests, answered = {one.request for one in deliveries}, {one.request for one in deliveries if one.pattern}
        return cls(requests=len(requests), answered=len(answered), times=times, tokens=tokens)

    def __add__(self, other: Self) -> Self:
        return self.but(**{name: value + getattr(other, name) for name, value in self})
