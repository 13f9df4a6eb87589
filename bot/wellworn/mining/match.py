"""Whether a piece of work followed a pattern. Mining, recall, the backtest and the audit all ask here."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wellworn.mining.claims import file, kind_of
from wellworn.mining.thresholds import FOLLOWED
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.shapes import is_open, matcher


@dataclass(frozen=True)
class Match:
    done: tuple[Step, ...]
    missed: tuple[Step, ...]

    @property
    def share(self) -> float | None:
        """None if the work's source records nothing that the pattern asks for."""
        return len(self.done) / (len(self.done) + len(self.missed)) if self.done or self.missed else None

    @property
    def followed(self) -> bool | None:
        return None if self.share is None else self.share >= FOLLOWED


def match(steps: Iterable[Step], *cases: Case) -> Match:
    """The cases are one piece of work, and between them may do all the steps."""
    seen = [(step, {made_by(step, case) for case in cases}) for step in steps if not step.optional]
    done = tuple(step for step, answers in seen if True in answers)
    return Match(done, tuple(step for step, answers in seen if False in answers and True not in answers))


def made_by(step: Step, case: Case) -> bool | None:
    kind = kind_of(step)
    if kind.is_note:
        return None
    if kind.made_by:
        return kind.made_by(step, case)
    return any(claim.key == step.key for claim in kind.claims([case])[0]) if kind.records(case) else None


def covered(steps: Sequence[Step], case: Case) -> float:
    """The share of the case's files that the steps name."""
    return len({path for step in file.KIND.of(steps) for path in file.touched(step, case)}) / max(len(case.files), 1)


class Touches:
    """Which of many cases did a file step, without asking each."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self._by_path: dict[str | None, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._found: dict[tuple[str | None, str], set[str]] = {}
        for case in cases:
            for changed in case.files:
                for path in filter(None, (changed.path, changed.was)):
                    self._by_path[changed.action][path].add(case.id)

    def of(self, step: Step) -> set[str]:
        """The ids of those cases."""
        paths, path = self._by_path[step.action], step.path or ""
        if not is_open(path):
            return paths.get(path, set())
        if (step.action, path) not in self._found:
            self._found[step.action, path] = {i for fit in filter(matcher(path).fullmatch, paths) for i in paths[fit]}
        return self._found[step.action, path]
