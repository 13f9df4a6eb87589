"""The change that a recipe points to. Naming a commit endorses all of it, so it must hold nothing odd."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from posixpath import dirname, splitext

from wellworn.cases.diffs import parse_diff
from wellworn.mining.claims import file, line
from wellworn.mining.proof.judge import Today
from wellworn.mining.selection.main_file import main_of
from wellworn.mining.selection.nouns import adds_something
from wellworn.mining.thresholds import HIGH_RISK_WITNESSES, MIN_WITNESSES, MOST_MADE
from wellworn.model.case import Case, FileChange
from wellworn.model.claim import Step
from wellworn.model.file_roles import FRAGMENT, TEST
from wellworn.model.pattern import Example
from wellworn.model.shapes import covers, is_open, values_in
from wellworn.safety.loaders import unfit_for_a_skill
from wellworn.safety.risk import RULES, has_risk, risk_of_file, risk_of_text
from wellworn.safety.screen import OVERRIDE
from wellworn.text.conditions import as_shape
from wellworn.text.subjects import action_of
from wellworn.text.words import word_key

MAX_FILES, MAX_LINE = 20, 400


def example_of(steps: Sequence[Step], witnesses: Sequence[Case], today: Today, anchor: str | None) -> Example | None:
    """The newest of those that took the most steps. `witnesses` are single commits with their diffs, newest first."""
    files = [step for step in file.KIND.of(steps) if not step.generated]
    things = (step for step in files if is_open(step.path or "") and not FRAGMENT.search(step.path or ""))
    created = [step for step in things if step.action == "add" and today.tree.has(step.path or "")]
    main = [step for step in files if not (FRAGMENT.search(step.path or "") or TEST.search(step.path or ""))]
    main.sort(key=lambda step: not (anchor and covers(anchor, step.path or "")))
    thing = main_of(steps, anchor)
    first = sorted((step for step in main if step in created), key=lambda step: step != thing) or main or files
    kinds = Counter(kind for case in witnesses for kind in set(map(_kind_of, case.files)))
    fallback = None
    lines = [step for step in line.KIND.of(steps) if first and step.path == first[0].path]

    def taken(case: Case) -> tuple[int, bool, int]:
        """A model makes few things at once, and has the lines that are to be written in it."""
        is_small = not thing or len(file.touched(thing, case)) <= MOST_MADE
        written = sum(case.id in step.cases for step in lines)
        return sum(bool(file.touched(step, case)) for step in files), is_small, written

    is_for_a_list = anchor is not None and not is_open(anchor)
    models = [case for case in witnesses if not is_for_a_list or _adds_to(anchor or "", case)]
    for case in sorted(models, key=taken, reverse=True):
        own = {step: _playing(step, files, case) for step in (*first, *files)}
        named = [path for paths in own.values() for path in paths if _can_be_named(path, today)]
        if not (first and own[first[0]] and set(own[first[0]]) <= set(named)):
            continue
        is_typical = all(own.values()) and not any(_is_stray(one, named, kinds) for one in case.files)
        is_typical = is_typical and not any(_is_gone(one, today) for one in case.files)
        if (fallback and not is_typical) or _has_own_risk(case, witnesses):
            continue
        example = Example(commit=case.id, files=tuple(dict.fromkeys(named))[:MAX_FILES], is_merge=len(case.commits) > 1)
        if is_typical:
            return example
        fallback = Example(commit=None, files=example.files[:1])
    return fallback


def _adds_to(path: str, case: Case) -> bool:
    """Much work on a list of options only alters one that was there."""
    grows = any(len(one.added) > len(one.removed) for one in parse_diff(case.diff or "") if one.path == path)
    return grows and (adds_something(case.task) or action_of(case.task) == word_key("deprecate"))


def _playing(step: Step, files: Sequence[Step], case: Case) -> list[str]:
    """The best fit first: `<name>/<name>.go` is named after its folder, and `<name>.js` is not `<name>.css.js`."""
    others = {path for other in files if other != step for path in file.touched(other, case)}
    return sorted(file.touched(step, case), key=lambda path: (values_in(step.path or "", path) is None, path in others))


def _is_gone(changed: FileChange, today: Today) -> bool:
    """Whoever reads the commit would look for that file to edit it."""
    return changed.action == "modify" and changed.path not in today.tree.files


def _kind_of(changed: FileChange) -> tuple[str, str]:
    """A new file is like the other new ones in its folder, and an edit only like edits of that file."""
    if changed.action == "modify":
        return changed.action, changed.path
    return changed.action, f"{dirname(changed.path)}/{splitext(changed.path)[1]}"


def _is_stray(changed: FileChange, named: Sequence[str], kinds: Counter[tuple[str, str]]) -> bool:
    return changed.path not in named and kinds[_kind_of(changed)] < MIN_WITNESSES


def _can_be_named(path: str, today: Today) -> bool:
    if path not in today.tree.files or today.excludes(path):
        return False
    return as_shape(path) == path and not is_open(path) and not unfit_for_a_skill(f"`{path}`")


def _has_own_risk(case: Case, witnesses: Sequence[Case]) -> bool:
    """A risk that many cases take is part of the work, like a notifier's call to its service."""
    if case.diff is None:
        return True
    return not all(_is_common(risk, witnesses) for risk in _risks(case))


def _is_common(risk: str, witnesses: Sequence[Case]) -> bool:
    """Reading a diff for risks is slow, so the shortest come first, and none is read once the answer is known."""
    taking, left = 0, len(witnesses)
    for case in sorted(witnesses, key=lambda case: len(case.diff or "")):
        if taking >= HIGH_RISK_WITNESSES or taking + left < HIGH_RISK_WITNESSES:
            break
        taking, left = taking + _takes(case, risk), left - 1
    return taking >= HIGH_RISK_WITNESSES


def _takes(case: Case, risk: str) -> bool:
    if risk not in RULES:
        return risk in _risks(case)
    return risk in _risks_of_files(case) or any(has_risk(text, risk) for text in _added(case.diff or ""))


def _risks(case: Case) -> set[str]:
    return {*_risks_in(case.diff or ""), *_risks_of_files(case)}


def _risks_of_files(case: Case) -> set[str]:
    return set(filter(None, (risk_of_file(one.path, one.action) for one in case.files)))


def _added(diff: str) -> set[str]:
    return {" ".join(line[:MAX_LINE].split()) for one in parse_diff(diff) for line in one.added}


@lru_cache(maxsize=256)
def _risks_in(diff: str) -> frozenset[str]:
    lines = _added(diff)
    ordering = (f"orders: {line}" for line in lines if OVERRIDE.search(line.lower()))
    return frozenset([*filter(None, map(risk_of_text, lines)), *ordering])
