"""`task` triggers: somebody sets out to do a kind of task. Its pattern is a recipe."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from wellworn.cases.commits import mostly_commits
from wellworn.mining.claims import command, file
from wellworn.mining.pool import Pool
from wellworn.mining.thresholds import NEIGHBOURS, PASTED_FROM, RECENT
from wellworn.mining.triggers.kind import TriggerKind, Wording
from wellworn.mining.triggers.task_sessions import fault_of
from wellworn.mining.triggers.task_titles import Title, title_of
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.shapes import fixed_folder
from wellworn.model.trigger import TASK, Trigger
from wellworn.text.words import singular

IDENTIFIER = re.compile(r"\b[^\W_]+(?:_[^\W_]+)+|\b[a-z]+[A-Z]\w+")


def _gather(pool: Pool) -> Iterator[tuple[Trigger, list[Case]]]:
    from wellworn.mining.triggers.task_clusters import find_clusters

    for rows in find_clusters(pool.cases, pool.vectors, pool.min_cases, pool.distance):
        yield TASK, [pool.cases[row] for row in rows]


def _trials(pool: Pool, witnesses: Sequence[Case]) -> list[Case] | None:
    """Commits are clustered by their files, so any cluster shares some. A recipe's title alone foretells them."""
    if not mostly_commits(witnesses):
        return None
    own = [case.id for case in witnesses if case.id in pool.commits]
    seats = max(1, min(NEIGHBOURS, len(own) - 1))
    return [pool.commits[other] for one in own[:RECENT] for other in pool.titles.nearest(one, seats)]


def _word(_: Trigger, witnesses: Sequence[Case], steps: Sequence[Step]) -> Wording | None:
    title = title_of(witnesses, _unproved_words(witnesses, steps), _thing_made(steps))
    if mostly_commits(witnesses):
        return Wording(title.text, title.when, _names_no_task(title, steps)) if title else None
    by_steps = _named_by(steps)
    # A commit may speak for the session that made it.
    origins = Counter(case.origin for case in witnesses)
    from_sessions = origins["session"] > origins["file"]
    if by_steps and (title is None or _is_one_pasted_task(witnesses)):
        # Prompts with nothing in common name no task, whatever their sessions all did.
        fault = fault_of(None, steps) if title else "its prompts name no task in common"
        return by_steps._replace(fault=fault if from_sessions else None)
    return Wording(title.text, title.when, fault_of(title, steps) if from_sessions else None) if title else None


def _names_no_task(title: Title, steps: Sequence[Step]) -> str | None:
    """Commits titled "parser: …" share a place, and no way of doing something."""
    files = [step for step in file.KIND.of(steps) if not step.generated]
    if title.has_action or (files and all(step.action != "modify" for step in files)):
        return None
    return "its cases share a topic, but no action such as adding or releasing"


def _unproved_words(witnesses: Sequence[Case], steps: Sequence[Step]) -> set[str]:
    """One task text given to every witness is shared word for word, so a name from code in it must be proved too."""
    proved = " ".join(f"{step.path} {step.text}" for step in steps)
    return {name for case in witnesses for name in IDENTIFIER.findall(case.task[:600]) if name not in proved}


def _is_one_pasted_task(witnesses: Sequence[Case]) -> bool:
    starts = Counter(case.task[:PASTED_FROM] for case in witnesses if len(case.task) >= PASTED_FROM)
    return max(starts.values(), default=0) > len(witnesses) / 2


def _thing_made(steps: Sequence[Step]) -> str | None:
    """A "plugin", for steps that create or delete `plugins/<name>.py`."""
    made = (s.path or "" for s in file.KIND.of(steps) if s.action != "modify" and "<" in (s.path or ""))
    folder = fixed_folder(next(made, "")).rpartition("/")[2]
    return singular(folder) if folder.isalpha() and folder.islower() else None


def _named_by(steps: Sequence[Step]) -> Wording | None:
    """People word their prompts freely. Their tasks were alike in meaning, so the work itself can give the name."""
    commands, files = command.KIND.of(steps), file.KIND.of(steps)
    run = [step for step in commands if not step.verifies][-1:] or ([] if files else commands[:1])
    if run:
        return Wording(f"Run {run[0].text}", f"a task calls for `{run[0].text}`.")
    return Wording(f"Change {files[0].path}", f"a task touches `{files[0].path}`.") if files else None


KIND = TriggerKind("task", _gather, _word, read=lambda when: None, fires=lambda trigger, case: None, trials=_trials)
