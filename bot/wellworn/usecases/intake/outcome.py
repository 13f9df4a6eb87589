"""What a run of reading did."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Ingested:
    files: dict[str, int] = field(default_factory=dict)
    """How many files of each format were read."""
    unchanged_files: int = 0
    cases: int = 0
    successes: int = 0
    changed: int = 0
    """How many of the cases were new or different."""
    skipped: int = 0
    """How many records could not be read."""
    skipped_at: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __add__(self, other: "Ingested") -> "Ingested":
        added = {name: value + getattr(other, name) for name, value in vars(self).items() if name != "files"}
        return Ingested(dict(Counter(self.files) + Counter(other.files)), **added)
