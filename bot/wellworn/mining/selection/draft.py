"""Makes a trigger's pattern from its proof: steps, wording, evidence, and what it lacks if it falls short."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean

from wellworn.cases.commits import mostly_commits
from wellworn.cases.independence import witness_of
from wellworn.mining.claims import arrange, file
from wellworn.mining.claims.kind import Proved
from wellworn.mining.proof.hearing import Hearing
from wellworn.mining.proof.judge import Proof, Today
from wellworn.mining.selection.example import example_of
from wellworn.mining.selection.within import with_places
from wellworn.mining.selection.worth import following
from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.mining.triggers import trigger_kind
from wellworn.model.case import Case
from wellworn.model.claim import Held, Step
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status

MAX_HELD = 40
MAX_WITNESSES = 40
EXAMPLES = 3


def examples(proof: Proof, witnesses: Sequence[Case]) -> list[tuple[str, str]]:
    """A few of the files that each proved path stands for, each with that path."""
    found = {s.path or "": [path for c in witnesses for path in file.touched(s, c)] for s in file.KIND.of(proof.steps)}
    return [(path, template) for template, paths in found.items() for path in paths[:EXAMPLES]]


def draft(hearing: Hearing, proof: Proof, generated: Collection[str], today: Today) -> Pattern | None:
    """Still without id, text and rank. `generated` are those `examples` that a tool writes. None if it has no name."""
    gathering, witnesses = hearing
    by_hand = {template for path, template in examples(proof, witnesses) if path not in generated}
    by_tool = {step.path or "" for step in file.KIND.of(proof.steps)} - by_hand
    steps = arrange(Proved(proof.steps, witnesses, by_tool))
    steps = with_places(steps, witnesses) if mostly_commits(witnesses) else steps
    if not (wording := trigger_kind(gathering.trigger).word(gathering.trigger, witnesses, steps)):
        return None
    followed = following(steps, gathering.groups)
    followers = [case for cases in followed for case in cases]
    heard = {case.id for case in witnesses}
    earlier = [
        own[0] for own, all_of in zip(followed, gathering.groups, strict=True) if own and all_of[0].id not in heard
    ]
    held = sorted(proof.held, key=lambda claim: -claim.witnesses)
    lacks = _unproved(steps, held, len(witnesses)) or wording.fault
    alone = {cases[0].id for cases in gathering.groups if len(cases) == 1 and cases[0].origin == "history"}
    commits = [case for case in witnesses if case.id in alone]
    pattern = Pattern(
        id="",
        markdown="",
        trigger=trigger_kind(gathering.trigger).becomes or gathering.trigger,
        title=wording.title,
        when=wording.when,
        status=Status.CANDIDATE if lacks else Status.DETECTED,
        lacks=lacks,
        steps=tuple(steps),
        example=None if lacks else example_of(steps, commits, today, gathering.trigger.path),
        held=tuple(held[:MAX_HELD]),
        held_unlisted=len(held[MAX_HELD:]),
    )
    return with_evidence(pattern, witnesses, followers, earlier)


def with_evidence(
    pattern: Pattern, witnesses: Sequence[Case], followers: Sequence[Case], earlier: Sequence[Case] = ()
) -> Pattern:
    """`earlier` are witnesses too old to be heard, by which the pattern is still known."""
    steps = pattern.steps
    return pattern.but(
        cases=tuple(case.id for case in followers),
        witnesses=tuple(map(witness_of, [*witnesses, *earlier][:MAX_WITNESSES])),
        confidence=round(fmean(step.share for step in steps), 3) if steps else 0.0,
        last_seen=max((case.time for case in followers if case.time), default=None),
        agents=_most_used([[case.agent] if case.agent else [] for case in witnesses], 1),
        skills=_most_used([case.skills for case in witnesses], 2),
        tools=_most_used([case.tools for case in witnesses], MIN_WITNESSES),
        tags=_most_used([case.tags for case in witnesses], MIN_WITNESSES),
    )


def _unproved(steps: Sequence[Step], held: Sequence[Held], witnesses: int) -> str | None:
    if witnesses < MIN_WITNESSES:
        return f"only {witnesses} of its cases can be shown to be independent, and a pattern needs {MIN_WITNESSES}"
    if steps:
        return None
    if not held:
        return "its cases record no file, line or command"
    return f"its most common step was left out: {held[0].because}"


def _most_used(used: Sequence[Iterable[str]], least: int) -> tuple[str, ...]:
    counts = Counter(name for names in used for name in dict.fromkeys(names))
    return tuple(name for name, count in counts.most_common() if count >= least)
