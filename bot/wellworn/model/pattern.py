"""A pattern: a trigger, and the claims of its cases that passed the proof. And how one is known again."""

from collections.abc import Collection, Iterable, Set
from typing import Literal

from wellworn.model.base import Model, Time
from wellworn.model.claim import Citation, Held, Step
from wellworn.model.hashes import digest
from wellworn.model.status import Status
from wellworn.model.trigger import LESSONS, PATH, TASK, Trigger

SAME_PATTERN_SHARE = 0.6
Scope = Literal["global", "team", "repository", "agent"]


class Witness(Model):
    """An independent case, with what a reviewer needs to look it up."""

    case: str
    digest: str
    task: str
    actor: str | None = None
    time: Time | None = None
    commit: str | None = None
    pull_request: int | None = None
    url: str | None = None


class Fingerprint(Model):
    """Hashes by which a pattern is known again after it drifts. Markers carry them."""

    claims: tuple[str, ...] = ()
    witnesses: tuple[str, ...] = ()
    trigger: Trigger = TASK

    def overlap(self, other: "Fingerprint", routine: Set[str] = frozenset()) -> float:
        """`routine` claims are left out, unless there are no others."""
        if self.trigger.kind in LESSONS or other.trigger.kind in LESSONS:
            # The same sessions teach many lessons, and an error's words drift, so only the steps tell them apart.
            is_reworded = TASK in (self.trigger, other.trigger) and set(self.claims) == set(other.claims)
            return _shared(self.claims, other.claims) * (self.trigger.kind == other.trigger.kind or is_reworded)
        if not self.trigger.is_kin_of(other.trigger):
            # Where files always change together, any of them may be taken for the trigger.
            are_alike = self.trigger.kind == other.trigger.kind == PATH and self.claims == other.claims
            return _shared(self.witnesses, other.witnesses) * are_alike
        if self.trigger.kind == PATH:
            # Two conventions about one folder have the same witnesses, and only their steps tell them apart.
            is_same = self.trigger.is_spelt_like(other.trigger)
            return max(_shared(self.claims, other.claims), _shared(self.witnesses, other.witnesses) * is_same)
        own, others = set(self.claims), set(other.claims)
        if (own | others) - routine:
            own, others = own - routine, others - routine
        is_telling = len(own & others) > 1 or own == others  # Unlike tasks often have one step in common.
        return max(_shared(own, others) * is_telling, _shared(self.witnesses, other.witnesses))

    def telling(self, routine: Set[str]) -> set[str]:
        """The hashes of which another must have one, to overlap with it at all."""
        return (set(self.claims) - routine or set(self.claims)) | set(self.witnesses)


def _shared(first: Collection[str], second: Collection[str]) -> float:
    return len(set(first) & set(second)) / min(len(first), len(second)) if first and second else 0.0


class Gate(Model):
    name: str
    passed: bool | None
    """None when it could not be measured, which does not block."""
    figure: str


class Trial(Model):
    """What `check` would have said of the newest changes, had it known the pattern."""

    later: int
    """How many changes were looked at."""
    applied: int
    """How many of them set the trigger off."""
    warned: int
    noted: int
    """Those with a note and no warning."""


class Example(Model):
    """A typical change to copy from. It is no part of a pattern's hash or identity."""

    commit: str | None
    """None if each such change also did something else, so that only its file is named."""
    files: tuple[str, ...]
    """Those of its files that still exist, with the one to copy first. A changelog fragment may be gone."""
    is_merge: bool = False


class Fact(Model):
    """A sentence that a lesson takes from the repository. It is no part of a pattern's hash or identity."""

    text: str
    cited: Citation


class Pattern(Model):
    id: str
    title: str
    status: Status
    trigger: Trigger = TASK
    when: str = ""
    """The trigger, in words."""
    checked: Trigger | None = None
    """For a recipe: the change to one of its files that implies the rest, so that `check` can ask for them."""
    markdown: str
    """The exact text to append. Once merged, the entry as people have edited it."""
    steps: tuple[Step, ...] = ()
    often: tuple[Step, ...] = ()
    """Files that many of its cases changed too, but too few for a step."""
    example: Example | None = None
    facts: tuple[Fact, ...] = ()
    held: tuple[Held, ...] = ()
    held_unlisted: int = 0
    """How many more claims were held, all for too few witnesses, than `held` lists."""
    cases: tuple[str, ...] = ()
    """The cases that followed it, newest first."""
    witnesses: tuple[Witness, ...] = ()
    confidence: float = 0.0
    rank: float = 0.0
    """Higher is better: how much a newcomer would have missed, and how often it comes up."""
    lacks: str | None = None
    """Why it is only a candidate, or why it is quarantined."""
    aside: str | None = None
    """Why it is proposed only when a person asks: it is a chore, or too slight to be worth their review."""
    given_in: str | None = None
    """Where a guide gives this lesson, if that is why it is aside."""
    trial: Trial | None = None
    gates: tuple[Gate, ...] = ()
    origin: Literal["mined", "taught", "imported", "entry"] = "mined"
    """`entry` is one known only from a marker in a skill or a pull request."""
    author: str | None = None
    scope: Scope = "repository"
    tags: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    """The skills that its cases used, most used first."""
    tools: tuple[str, ...] = ()
    last_seen: Time | None = None
    lineage: tuple[Fingerprint, ...] = ()
    """Its other selves: as it was proposed, and as it has drifted since."""
    path: str | None = None
    """The skill file that holds its entry, once merged."""
    merged_at: Time | None = None
    edited: bool = False
    """Whether a person has changed the merged entry."""
    pinned: bool = False
    revised: "Pattern | None" = None
    """What the cases show today, where that differs from the merged entry."""

    @property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(
            claims=tuple(sorted({step.digest for step in self.steps})),
            witnesses=tuple(sorted({witness.digest for witness in self.witnesses})),
            trigger=self.trigger,
        )

    @property
    def is_recipe(self) -> bool:
        return self.trigger.family == "recipe"

    @property
    def is_convention(self) -> bool:
        return self.trigger.kind == PATH

    @property
    def is_lesson(self) -> bool:
        return self.trigger.kind in LESSONS

    @property
    def is_one_persons(self) -> bool:
        """Whether no second person is known to have met it, so that it may be about one machine."""
        return len({witness.actor for witness in self.witnesses}) == 1

    @property
    def counted_cases(self) -> set[str]:
        """The ids of the witnesses of its steps and of its held claims."""
        return {case for step in (*self.steps, *self.held) for case in step.cases}

    @property
    def routine(self) -> frozenset[str]:
        return frozenset(step.digest for step in self.steps if step.routine)

    @property
    def selves(self) -> tuple[Fingerprint, ...]:
        """All that it is, and has been."""
        return (self.fingerprint, *self.lineage)

    @property
    def content_hash(self) -> str:
        """Covers the sorted, normalised claims, and any trigger but a task. It names the branch."""
        trigger = [] if self.trigger == TASK else [self.trigger.kind, self.trigger.path or "", self.trigger.text or ""]
        trigger += ["adds"] * self.trigger.adds + [*self.trigger.titled, *self.trigger.others]
        trigger += sorted({step.made_with for step in self.steps if step.made_with and self.is_convention})
        return digest("v1", *trigger, *sorted({f"{step.kind} {step.key}" for step in self.steps}), length=8)

    @property
    def text_hash(self) -> str:
        """Names the text as an agent would get it. JSON and the store call it `revision`."""
        return digest(self.markdown, length=8)


class Known:
    """The one answer to "is this the same pattern?", for rejections, proposals, imports and mining alike."""

    def __init__(self, patterns: Iterable[Pattern] = ()) -> None:
        self._rows: list[tuple[Pattern, tuple[Fingerprint, ...]]] = []
        self._rows_by_hash: dict[str, set[int]] = {}
        for pattern in patterns:
            self.add(pattern, *pattern.selves)

    def add(self, pattern: Pattern, *selves: Fingerprint) -> None:
        for mark in (mark for own in selves for mark in (*own.claims, *own.witnesses)):
            self._rows_by_hash.setdefault(mark, set()).add(len(self._rows))
        self._rows.append((pattern, selves))

    def same_as(self, other: Fingerprint, routine: Set[str] | None = None) -> list[Pattern]:
        """Closest first, then in the order added. With no `routine` claims given, each pattern's own are left out."""
        near = {row for mark in other.telling(routine or set()) for row in self._rows_by_hash.get(mark, ())}
        shares = (
            (max(own.overlap(other, pattern.routine if routine is None else routine) for own in selves), pattern)
            for pattern, selves in (self._rows[row] for row in sorted(near))
        )
        return [pattern for share, pattern in sorted(shares, key=lambda one: -one[0]) if share >= SAME_PATTERN_SHARE]


def mostly_shared(claims: Set[str], others: Set[str]) -> bool:
    """Stricter than being the same pattern: an entry is no duplicate of a larger one that holds its few steps."""
    return bool(claims) and len(claims & others) >= SAME_PATTERN_SHARE * len(claims | others)
