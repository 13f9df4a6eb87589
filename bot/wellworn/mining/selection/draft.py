"""Makes one cluster's pattern from its proof: steps, wording, evidence, and what it lacks if it falls short."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

from wellworn.cases.commits import mostly_commits
from wellworn.cases.independence import Group, witness_of
from wellworn.mining.proof.judge import Proof
from wellworn.mining.revision import Revision
from wellworn.mining.selection.procedure import arrange, worth
from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.mining.triggers.task_titles import Wording, word
from wellworn.model.case import Case
from wellworn.model.claim import Held, Step
from wellworn.model.file_roles import PROSE
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.model.templates import fixed_folder
from wellworn.stats.scoring import precision, predicted_files

MAX_HELD = 40
MAX_WITNESSES = 40
FOLLOWS = 0.6
"""A case follows a pattern if it takes this share of its file steps."""
PASTED_FROM = 80
IDENTIFIER = re.compile(r"\b[^\W_]+(?:_[^\W_]+)+|\b[a-z]+[A-Z]\w+")


def draft(proof: Proof, witnesses: Sequence[Case], groups: Sequence[Group], revision: Revision) -> Pattern | None:
    """Still without id and text. `witnesses` are those heard, of the cluster's `groups`. None if it has no name."""
    steps = arrange(proof.steps, witnesses, revision)
    own_words = word(witnesses, _unproved_words(witnesses, steps), _thing_made(steps))
    by_steps = _named_by(steps, witnesses)
    wording = by_steps if by_steps and _is_one_pasted_task(witnesses) else own_words or by_steps
    if wording is None:
        return None
    files = predicted_files(steps)
    followed = [
        [c for c in cases if not (files and c.files) or precision(files, c.files) >= FOLLOWS] for cases in groups
    ]
    followers = [case for cases in followed for case in cases]
    heard = {case.id for case in witnesses}
    earlier = [own[0] for own, cases in zip(followed, groups, strict=True) if own and cases[0].id not in heard]
    held = sorted(proof.held, key=lambda claim: -claim.witnesses)
    lacks = _unproved(steps, held, len(witnesses)) or _names_no_task(wording, steps, witnesses)
    return Pattern(
        id="",
        markdown="",
        title=wording.title,
        when=wording.when,
        status=Status.CANDIDATE if lacks else Status.DETECTED,
        lacks=lacks,
        steps=tuple(steps),
        held=tuple(held[:MAX_HELD]),
        held_unlisted=len(held[MAX_HELD:]),
        cases=tuple(case.id for case in followers),
        witnesses=tuple(map(witness_of, [*witnesses, *earlier][:MAX_WITNESSES])),
        confidence=round(fmean(step.share for step in steps), 3) if steps else 0.0,
        rank=round(worth(steps, len(witnesses) + len(earlier)) * wording.agreement, 3),
        last_seen=max((case.time for case in followers if case.time), default=None),
        agents=_most_used([[case.agent] if case.agent else [] for case in witnesses], 1),
        skills=_most_used([case.skills for case in witnesses], 2),
        tools=_most_used([case.tools for case in witnesses], MIN_WITNESSES),
        tags=_most_used([case.tags for case in witnesses], MIN_WITNESSES),
    )


def _unproved(steps: Sequence[Step], held: Sequence[Held], witnesses: int) -> str | None:
    if witnesses < MIN_WITNESSES:
        return f"only {witnesses} of its cases can be shown to be independent, and the proof needs {MIN_WITNESSES}"
    if steps:
        return None
    if not held:
        return "its cases record no file, line or command"
    return f"no claim passed, and the best, in {held[0].witnesses} of {held[0].of} cases, is held as {held[0].reason}"


def _names_no_task(wording: Wording, steps: Sequence[Step], witnesses: Sequence[Case]) -> str | None:
    """Commits titled "parser: …" share a place, and no way of doing something."""
    if not mostly_commits(witnesses):
        return None
    files = [step for step in steps if step.kind == "file" and not step.generated]
    edits_fixed_code = any("<" not in (step.path or "") and not PROSE.search(step.path or "") for step in files)
    if wording.title.startswith("Fix ") and edits_fixed_code:
        return "its cases fix different faults in one place"
    if wording.has_action or (files and all(step.action != "modify" for step in files)):
        return None
    return "its cases share a topic, but no action such as adding or releasing"


def _unproved_words(witnesses: Sequence[Case], steps: Sequence[Step]) -> set[str]:
    """One task text given to every witness is shared word for word, so a name from code in it must be proved too."""
    proved = " ".join(f"{step.path} {step.text}" for step in steps)
    return {name for case in witnesses for name in IDENTIFIER.findall(case.task[:600]) if name not in proved}


def _is_one_pasted_task(witnesses: Sequence[Case]) -> bool:
    """Several people may type one short request. A long one that they all have came from one place."""
    starts = Counter(case.task[:PASTED_FROM] for case in witnesses if len(case.task) >= PASTED_FROM)
    return max(starts.values(), default=0) > len(witnesses) / 2


def _thing_made(steps: Sequence[Step]) -> str | None:
    """A "plugin", for steps that create or delete `plugins/<name>.py`."""
    made = (s.path or "" for s in steps if s.kind == "file" and s.action != "modify" and "<" in (s.path or ""))
    folder = fixed_folder(next(made, "")).rpartition("/")[2]
    return re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", folder)) if folder.isalpha() and folder.islower() else None


def _named_by(steps: Sequence[Step], witnesses: Sequence[Case]) -> Wording | None:
    """People word their prompts freely. Their tasks were alike in meaning, so the work itself can give the name."""
    main = next((step for step in reversed(steps) if step.kind == "command" and not step.verifies), None)
    main = main or next((step for step in steps if step.kind in ("file", "command")), None)
    if main is None or mostly_commits(witnesses):
        return None
    if main.kind == "command":
        return Wording(f"Run {main.text}", f"a task calls for `{main.text}`.", 0.5, has_action=True)
    return Wording(f"Change {main.path}", f"a task touches `{main.path}`.", 0.5, has_action=True)


def _most_used(used: Sequence[Iterable[str]], least: int) -> tuple[str, ...]:
    counts = Counter(name for names in used for name in dict.fromkeys(names))
    return tuple(name for name, count in counts.most_common() if count >= least)
