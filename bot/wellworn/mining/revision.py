"""What mining may ask of the repository at the revision mined."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from wellworn.model.case import Case
from wellworn.model.claim import Claim
from wellworn.model.templates import matcher


@dataclass(frozen=True)
class Revision:
    paths: Collection[str] = ()
    is_generated: Callable[[str], bool] = lambda path: False
    is_excluded: Callable[[str], bool] = lambda path: False
    in_full: Callable[[Sequence[Case]], list[Case]] = list
    """Gives cases from history their diffs, and the instruction files of their day."""
    claims_of: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The digests of each known pattern's claims, by its id."""

    def had_seen(self, case: Case, claim: Claim) -> bool:
        return any(claim.digest in self.claims_of.get(pattern_id, ()) for pattern_id in case.shown)

    def has(self, path: str) -> bool:
        """Whether the file exists, or any that its placeholders stand for."""
        return path in self.paths or ("<" in path and any(map(matcher(path).fullmatch, self.paths)))

    @cached_property
    def folders(self) -> set[str]:
        found = {""}
        for path in self.paths:
            while (path := path.rpartition("/")[0]) not in found:
                found.add(path)
        return found
